"""Work Queue, TaskVine and Hadoop scheduler records in; tables, verdicts and charts out.

    w = queuescope.read("vine-run-info")  # Or queuescope.open("warehouse"), for what a build published.
    print(w.explain())
    w.sql("from runs")

Whatever a caller can mend, such as a missing file or a wrong query, raises `queuescope.Error`.
"""

# The program cannot catch a Ctrl-C until this file has run. So it imports nothing, not even typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from queuescope.api import Warehouse, build, open, read
    from queuescope.errors import UserError as Error
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'queuescope' has no attribute {name!r}")
        from queuescope import api

        return api.UserError if name == "Error" else getattr(api, name)

    def __dir__():
        return [*__all__, "__version__"]


__all__ = ["Error", "Warehouse", "build", "open", "read"]
__version__ = "0.2.0"

"""Work Queue, TaskVine and Hadoop scheduler records in; tables, verdicts and charts out.

    w = queuescope.read("vine-run-info")  # Or queuescope.open("warehouse"), for what a build published.
    print(w.explain())
    w.sql("from runs")

Whatever a caller can mend, such as a missing file or a wrong query, raises `queuescope.Error`.
"""

from queuescope.api import Warehouse, build, open, read
from queuescope.errors import UserError as Error

__all__ = ["Error", "Warehouse", "build", "open", "read"]
__version__ = "0.2.0"

"""How a simulation joins the graph of models."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class PythonModel:
    """A table that a function makes from other tables. It is internal: a SQL model on top describes it for users."""

    name: str
    # "module:function", imported only when it runs. It gets a polars frame for each input, by name, and returns one.
    function: str
    inputs: Mapping[str, str]  # A select for each of the function's parameters.
    columns: Mapping[str, str]  # The SQL type of each column of the result.
    # Both as in a SQL model's header. The function is also not called when its first input has no rows.
    incremental: str | None = None
    requires: tuple[str, ...] = ()

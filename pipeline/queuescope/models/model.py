"""One node of the graph: a table, view, macro or audit, and what its file declares."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from queuescope.models.parsing import Outline
from queuescope.models.schema import INTERNAL
from queuescope.quoting import quote_name
from queuescope.replay.model import PythonModel

Kind = Literal["table", "view", "macro", "audit"]


@dataclass(frozen=True)
class Model:
    name: str
    kind: Kind
    sql: str  # A select, or for a macro the statement that creates it.
    outline: Outline = field(default_factory=Outline)
    path: Path | None = None  # None for one that is generated.
    description: str = ""
    is_internal: bool = False
    is_ours: bool = True
    incremental: str | None = None  # The column by which its rows are replaced: run_id or part.
    requires: tuple[str, ...] = ()  # It has no rows while one of these tables has none.
    python: PythonModel | None = None
    is_computed_once: bool = False  # A view whose rows all its readers within one model share.

    @property
    def is_described(self) -> bool:
        return self.kind in ("table", "view") and not self.is_internal and not self.name.startswith("stg_")

    @property
    def target(self) -> str:
        """Its full name in the database."""
        return f"{INTERNAL if self.is_internal else 'main'}.{quote_name(self.name)}"

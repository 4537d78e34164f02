"""The kinds of page. Each template whose name has no leading underscore is one, and describes itself in its header."""

import functools
import hashlib
import re
import tomllib
from dataclasses import dataclass, replace

from queuescope.errors import UserError
from queuescope.resources import TEMPLATES_DIR

_HEADER = re.compile(r"\{#-? page\n(.*?)#\}", re.S)


@dataclass(frozen=True)
class Page:
    """reports/templates/KIND.html, filled from the queries in sql/report/KIND/."""

    kind: str
    key: str | None = None  # One page for each value of this column in the query KIND.sql.
    chosen_by: str | None = None  # One page, whose single file holds only the rows with the chosen values of this.
    digits: int | None = None  # Keyed by run: one file for the ids that start with the same digits, at most so many.
    queries: str | None = None  # The kind whose queries it shares.
    file: str | None = None  # Its place in the site, with {} for the key. By default KIND.html, or KINDs/{}.html.
    nav: str | None = None  # Its label in the navigation.
    place: int = 50  # Orders the navigation.
    under: str | None = None  # The kind whose label is marked as current, if it has none of its own.
    requires: str | None = None  # A table without whose rows the site has no such page.

    def address(self, key: object = None) -> str:
        """Where the site has the page of this key, as the site shows it. A name never becomes a file name."""
        if self.key is None:
            return self.file or f"{self.kind}.html"
        name = hashlib.sha256(str(key).encode()).hexdigest()[:16] if self.is_keyed_by_name else key
        return self.pattern.format(name)

    def fitted(self, runs: int) -> "Page":
        """With no more digits than keep a file to about 16 runs, since each file costs more than a run's rows do."""
        if not self.digits:
            return self
        return replace(self, digits=next((few for few in range(1, self.digits) if runs <= 16 * 16**few), self.digits))

    @property
    def pattern(self) -> str:
        return self.file or f"{self.kind}s/{{}}.html"

    @property
    def is_keyed_by_name(self) -> bool:
        return self.key is not None and self.key != "year" and not self.key.endswith("_id")


@functools.cache
def pages() -> dict[str, Page]:
    found = []
    for file in sorted(TEMPLATES_DIR.glob("[!_]*.html")):
        header = _HEADER.match(file.read_text(encoding="utf-8"))
        try:
            found.append(Page(file.stem, **tomllib.loads(header[1] if header else "")))
        except (tomllib.TOMLDecodeError, TypeError) as error:
            raise UserError(f"The header of {file} is wrong: {error}") from None
    return {page.kind: page for page in sorted(found, key=lambda page: page.place)}

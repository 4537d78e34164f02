"""Whom to contact, what changed and what is missing, in the period that ends with the archive."""

import dataclasses
import json
from collections.abc import Iterable
from datetime import datetime

from duckdb import DuckDBPyConnection

from queuescope.answers import digest_text
from queuescope.answers.explain import name_hosts
from queuescope.answers.layout import Row
from queuescope.answers.letter import Block, render
from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.files import write_whole
from queuescope.report.privacy import Mask
from queuescope.report.secrets import secret
from queuescope.resources import SQL_DIR

WEEK_S = 7 * 86_400
TOLD_FILE = "digest.json"  # In the warehouse: what the nightly digest has told already.

_LONGEST_PERIOD_S = 200 * 365 * 86_400
_SECTIONS = ("contacts", "totals", "changes", "worker_losses", "gaps")


class Digest:
    """Print it for text, or leave it at the end of a notebook's cell."""

    def __init__(self, rows: Iterable[Row], blocks: Iterable[Block]) -> None:
        self.rows = [{name: value for name, value in row.items() if name != "identity"} for row in rows]
        """One dictionary for each fact, as `--format json` gives them. Each says its `kind`."""
        self._blocks = list(blocks)

    def to_json(self) -> str:
        return json.dumps(self.rows, indent=2, default=datetime.isoformat)

    def to_markdown(self) -> str:
        return render(self._blocks, markdown=True)

    def __repr__(self) -> str:
        return render(self._blocks, markdown=False)

    _repr_markdown_ = to_markdown


def digest(con: DuckDBPyConnection, settings: Settings, period_s: int = WEEK_S, owner: str | None = None) -> Digest:
    """The facilitator's digest, or with `owner` a message to that person that names nobody else."""
    period = _Period(con, settings, period_s)
    if owner is None:
        return period.for_facilitator(news=[])
    owner = period.owner_named(owner)
    [about], troubles = period.rows("owner", owner=owner), period.rows("troubles", owner=owner)
    return Digest([about, *troubles], digest_text.to_owner(period.archive, about, troubles))


@dataclasses.dataclass(frozen=True)
class News:
    """The week's digest, if it has a finding or a gap that was not told before, or a finding that got worse."""

    digest: Digest | None
    _settings: Settings
    _known: dict[str, int]

    def remember(self) -> None:
        """To be called once the digest is out, so that one that was lost is told again."""
        write_whole(self._settings.warehouse / TOLD_FILE, json.dumps(self._known))


def news(con: DuckDBPyConnection, settings: Settings) -> News:
    try:
        told = dict(json.loads((settings.warehouse / TOLD_FILE).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        told = {}
    period = _Period(con, settings, WEEK_S)
    facts = {row["identity"]: row for row in period.rows("troubles", owner=None)}
    facts |= {f"gap until {row['gap_end_at']}": row for row in period.rows("gaps")}
    known = {identity: row.get("severity_rank", 1) for identity, row in facts.items()}
    fresh = [row for identity, row in facts.items() if told.get(identity) not in range(known[identity], 4)]
    return News(period.for_facilitator(fresh) if fresh else None, settings, known)


class _Period:
    def __init__(self, con: DuckDBPyConnection, settings: Settings, period_s: int) -> None:
        self._con, self._period_s = con, min(period_s, _LONGEST_PERIOD_S)
        self._mask = Mask(con, secret(settings))
        self._is_anonymized = bool(settings.anonymize)
        [self.archive] = self.rows("archive")

    def rows(self, name: str, **parameters: object) -> list[Row]:
        query = (SQL_DIR / "report" / "digest" / f"{name}.sql").read_text(encoding="utf-8")
        found = self._mask.query(query, {"period_s": self._period_s, **parameters})
        rows = found.to_dicts()
        if "evidence" in found.columns and not self._is_anonymized:
            self._name_hosts(rows)
        return rows

    def for_facilitator(self, news: list[Row]) -> Digest:
        sections = {name: self.rows(name) for name in _SECTIONS}
        rows = [row for section in sections.values() for row in section]
        return Digest(rows, digest_text.to_facilitator(self.archive, news, **sections))

    def owner_named(self, wanted: str) -> str:
        """The owner of this name or pseudonym, or else the only one whose name differs from it just in case."""
        query = f"select owner, {self._mask.value('owner', 'owner')} from owner_summaries"
        owners: list[tuple[str, str]] = self._con.execute(query).fetchall()
        found = [owner for owner, shown in owners if wanted in (owner, shown)]
        found = found or [owner for owner, _ in owners if owner.casefold() == wanted.casefold()]
        if len(found) != 1:
            raise UserError(f"There is no owner named {wanted!r}. To list them: queuescope sql 'from owner_summaries'")
        return found[0]

    def _name_hosts(self, findings: list[Row]) -> None:
        """Advice to block a host needs its address, which the findings leave out for the site's sake."""
        query = (
            "select run_id, map(list(host_label), list(host)) from hosts where run_id in (select unnest(?)) group by 1"
        )
        addresses = dict(self._con.execute(query, [[row["run_id"] for row in findings] or [""]]).fetchall())
        for row in findings:
            name_hosts({"addresses": addresses.get(row["run_id"])}, [row])

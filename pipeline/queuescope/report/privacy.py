"""What a page may show. Every result passes through here, and is masked by the names of its columns."""

import os
import re

from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.files import write_whole
from queuescope.quoting import quote_name, quote_text

SECRET_FILE = "anonymize.key"

# The first word of each pseudonym, by column.
_NAMES = {
    "owner": "owner",
    "project": "project",
    "host": "host",
    "category": "category",
    "path": "file",
    "member": "file",
    "trace": "file",
    "user": "user",
    "queue": "queue",
    "job_id": "job",
    "job_name": "job",
}
_FILES = ("path", "member", "trace")
_PROSE = ("evidence", "advice", "verdict", "title")
_QUOTED = """(?s)["“](.*)["”]"""  # A name in prose. It may hold quotes itself, so the match runs from first to last.
_ADDRESS = r"\b\d{1,3}(\.\d{1,3}){3}\b|(?i:([0-9a-f]{1,4}:){5,7}[0-9a-f]{1,4}|[0-9a-f:]+::[0-9a-f:]*|::[0-9a-f]+\b)"
_ABSOLUTE_PATH = r"""(^|[\s'"(=])/[^/'"\s]([^'"]*/)?"""


def secret(settings: Settings) -> str:
    """The key to the pseudonyms, or "" when names are shown. It stays with the warehouse, away from the site."""
    if not settings.anonymize:
        return ""
    path = settings.warehouse / SECRET_FILE
    if not path.exists():
        write_whole(path, os.urandom(32).hex(), mode=0o600)
    if not re.fullmatch("[0-9a-f]{64}", key := path.read_text(errors="replace").strip()):
        raise UserError(f"{path} is damaged. Remove it to get new pseudonyms.")
    return key


class Mask:
    def __init__(self, raw_folders: list[str], secret: str) -> None:
        self._raw_folders = sorted(raw_folders, key=len)
        self._secret = secret

    def __call__(self, name: str) -> str:
        """The SQL that shows this column."""
        column = quote_name(name)
        return self._anonymous(name, column) if self._secret else self._discreet(name, column)

    def _discreet(self, name: str, column: str) -> str:
        if name == "member":
            return f"case when starts_with({column}, '/') then parse_filename({column}) else {column} end"
        if name in _FILES:
            inside = "|".join(re.escape(folder.rstrip("/")) for folder in self._raw_folders)
            return f"regexp_replace({column}, {quote_text(f'(?s)^(({inside})/|/.*/)' if inside else '(?s)^/.*/')}, '')"
        if name == "message":
            column = f"regexp_replace({column}, {quote_text(_ABSOLUTE_PATH)}, '\\1…/', 'g')"
        if name in ("message", "host"):  # A host with no name in DNS goes by its address.
            return f"regexp_replace({column}, {quote_text(_ADDRESS)}, '[address]', 'g')"
        return column

    def _anonymous(self, name: str, column: str) -> str:
        if name in _NAMES:
            return self._pseudonym(_NAMES[name], column)
        if name.endswith(("run_id", "trace_id")):  # Plain hashes of an address or a path, which a guess could confirm.
            return self._keyed_hash("id", column, 12)
        if name in _PROSE:
            quoted = self._pseudonym("category", f"regexp_extract({column}, '{_QUOTED}', 1)")
            return f"regexp_replace({column}, '{_QUOTED}', '“' || {quoted} || '”')"
        if name == "message":  # May quote any part of the input.
            return "'Withheld from an anonymized site.'"
        return "null" if name == "port" else column

    def _pseudonym(self, kind: str, column: str) -> str:
        return f"'{kind}-' || {self._keyed_hash(kind, column, 10)}"

    def _keyed_hash(self, kind: str, column: str, digits: int) -> str:
        return f"left(sha256('{self._secret}' || sha256('{kind}:' || {column})), {digits})"

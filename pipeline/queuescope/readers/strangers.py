"""What to make of a file that no format takes: plainly something else, or one of ours that has gone wrong."""

import re

from queuescope.fields import CURRENT_NAMES, SYSTEMS

_PACKED = r"(?:\.(?:gz|zst|zstd|xz|bz2))*$"
_CODE_SUFFIXES = frozenset(
    """
    awk bash bat c cc cfg cmake conf cpp csh css cu cxx f f90 go h hpp ini ipynb java jl js jx lock lua m4 makeflow mf
    mk php pl pm py pyc pyi pyx r rb rs scala sh sql svg swift tcl tex toml ts yaml yml zsh
    """.split()
)
_LINE_OF_CODE = re.compile(r'(?m)^(?:import |from \S+ import|def |class |package |#include|#define|/\*|//|-- |""")')
_PROSE = re.compile(
    rf"(?i)(?:(?:^|/)(?:readme|notes|licen[cs]e|copying|changelog|changes)(?:\.\w+)?|\.rst|\.md){_PACKED}"
)
_MAKEFILE = re.compile(r"(?i)(?:^|/)(?:gnu)?makefile(?:\.\w+)?$")
_TEMPLATE = re.compile(r"\{%-? *\w+ ")
# Programs, libraries, PDF, Parquet, DuckDB and SQLite: each may well hold the names of our fields.
_SIGNATURE = re.compile(r"\x7fELF|\ufffd{3,4}[\x07\x0c]|!<arch>|%PDF|PAR1|.{4,8}DUCK|SQLite format", re.DOTALL)
# The names that CCTools and `fetch` give, and those of polls: a time or a date.
_OUR_NAME = re.compile(
    r"(?i)(?:^|/)(?:\d{1,3}(?:\.partial)?\.ckpt|\d{4}/\d{1,3}(?:\.partial)?\.log|performance|transactions|query\.\w+"
    rf"|[^/]*\.(?:wqlog|perf|log\.tr)|[^/]*(?:\d{{8}}|\d{{4}}-\d\d-\d\d|catalog|query|sls)[^/]*\.(?:json|text)){_PACKED}"
)
_FIELD_NAMES = [name for name in CURRENT_NAMES if name.startswith(("tasks_", "workers_", "time_", "total_tasks_"))]
_FIELDS = re.compile("|".join([*_FIELD_NAMES, *SYSTEMS, "lastheardfrom"]))
_CAUSES = {
    r"(?m)^\W*PROJECT\W+HOST\W+PORT\W+WAITING": (
        "this status table holds too little to use: save the output of `work_queue_status -l` or `vine_status -l`"
    ),
    r"(?i)<(?:title|h1)>\s*(?:error\W*)?[45]\d\d\b": "this is a web server's error page: the download failed",
    r'"(?:am\.type|job\.tasks|container\.type|mapTasks)"\s*:': "has the keys of a Hadoop trace, but no job is found",
}


def _is_named_as_code(name: str) -> bool:
    return name.rpartition(".")[2].lower() in _CODE_SUFFIXES


def is_code(name: str, head: str) -> bool:
    """Asked before any format is tried, since a program may quote records. A name alone does not decide it."""
    return head.startswith("#!") or (_is_named_as_code(name) and bool(_LINE_OF_CODE.search(head)))


def complaint(name: str, head: str) -> str | None:
    """Why this file could not be read, or None if it was never meant for us."""
    if _is_named_as_code(name) or _MAKEFILE.search(name) or _SIGNATURE.match(head) or _TEMPLATE.search(head):
        return None
    if cause := next((cause for sign, cause in _CAUSES.items() if re.search(sign, head)), None):
        return cause
    if _FIELDS.search(head) and not _PROSE.search(name):
        return "names manager fields, but not as rows of a key and then its value, with the record's port or start"
    if not _OUR_NAME.search(name):
        return None
    if head.startswith("\0"):
        return "file begins with zero bytes, as a crash or a failing disk leaves them"
    return "not in a format that queuescope reads" if head.strip() else "file is empty"

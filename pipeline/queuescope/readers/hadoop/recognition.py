"""Recognises Hadoop's workload files."""

import functools
import re
from itertools import islice

from queuescope.readers.hadoop.objects import STRING

# The keys of a format's outermost objects.
_SIGNS = {
    "sls": {"job.tasks", "job.start.ms", "job.queue.name", "num.nodes"},
    "rumen": {"jobID", "mapTasks"},
    "synth": {"workloads"},
    "topology": {"rack", "children"},
}
_ANY_SIGN = re.compile("|".join(re.escape(sign) for signs in _SIGNS.values() for sign in signs))
# Strings are stepped over whole, so that a manager's record is not taken for a trace on account of its project name.
_OPENING = re.compile(rf'^[^"|{{\n]*+\{{((?:{STRING}|//.*+|[^{{"])*+)', re.MULTILINE)
_KEY = re.compile(rf"({STRING}|'[^'\n]*+'|[\w.-]++)(\s*+:)?|//.*")
_OPENINGS_TRIED = 5


@functools.lru_cache(1)  # Each of the four formats asks in turn.
def recognise(head: str) -> str | None:
    if not _ANY_SIGN.search(head):
        return None
    for opening in islice(_OPENING.finditer(head), _OPENINGS_TRIED):
        for format, signs in _SIGNS.items():
            if any(sign in opening[1] for sign in signs) and signs & _keys(opening[1]):
                return format
    return None


def _keys(text: str) -> set[str]:
    return {word.strip("\"'") for word, colon in _KEY.findall(text) if colon}

"""Files that lie beside the ones we read and hold nothing for us. They are listed as ignored, not as problems."""

import re

from queuescope.readers.base import Format

_OPENINGS = {
    "debug_log": r"\d{4}/\d\d/\d\d \d\d:\d\d:\d\d\.\d+ (?:\[\d+\] \S+|\S+ ?\[\d+\])",
    "makeflow_log": r"# (?:NODE\s+\d|STARTED\s+\d|FILE\s+\d)",
    "catalog_summary": r"(?is:.{0,400}?<title>[^<]*catalog server.*?<b>TYPE</b>.{0,80}?<b>NAME</b>)",
    "readme": r"(?i:[#= ]*read ?me\b)",
}

FORMATS = tuple(Format(name, re.compile(rf"\s*+(?:{opening})").match) for name, opening in _OPENINGS.items())

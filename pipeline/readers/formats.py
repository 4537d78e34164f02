"""Every format, in the order in which they are tried. The first that recognises a document reads it."""

from pipeline.readers import (
    classads,
    companions,
    history,
    html_detail,
    json_records,
    performance_log,
    spreadsheet,
    tables,
    text,
    traces,
    workflow,
    xml_records,
)
from pipeline.readers.base import Format

FORMATS: tuple[Format, ...] = (
    # First, because tables come by the hundred thousand and each test before theirs would be paid for every one.
    tables.FORMAT,
    # Before text, which an old history holds in blocks.
    history.FORMAT,
    performance_log.FORMAT,
    text.FORMAT,
    # Before JSON, which their nested values look like.
    spreadsheet.FORMAT,
    classads.FORMAT,
    html_detail.FORMAT,
    xml_records.FORMAT,
    workflow.FORMAT,
    *traces.FORMATS,
    json_records.FORMAT,
    *companions.FORMATS,
)

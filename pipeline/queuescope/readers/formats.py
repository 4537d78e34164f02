"""Every format, in the order in which they are tried. The first that recognises a document reads it."""

from queuescope.readers import companions
from queuescope.readers.base import Format
from queuescope.readers.catalog import (
    classads,
    history,
    html_detail,
    json_records,
    spreadsheet,
    tables,
    text,
    xml_records,
)
from queuescope.readers.hadoop import documents
from queuescope.readers.performance import log, workflow
from queuescope.readers.transactions import graph
from queuescope.readers.transactions import log as transactions

FORMATS: tuple[Format, ...] = (
    # First, because tables come by the hundred thousand and each test before theirs would be paid for every one.
    tables.FORMAT,
    # Before text, which an old history holds in blocks.
    history.FORMAT,
    log.FORMAT,
    transactions.FORMAT,
    graph.FORMAT,
    text.FORMAT,
    # Before JSON, which their nested values look like.
    spreadsheet.FORMAT,
    classads.FORMAT,
    html_detail.FORMAT,
    xml_records.FORMAT,
    workflow.FORMAT,
    *documents.FORMATS,
    json_records.FORMAT,
    *companions.FORMATS,
)

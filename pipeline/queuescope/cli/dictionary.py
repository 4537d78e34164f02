"""Prints the manual's dictionary, for `make dictionary`."""

import sys
from pathlib import Path

from queuescope.building import temporary_warehouse
from queuescope.config import Settings
from queuescope.models.dictionary import as_markdown, read_dictionary

if __name__ == "__main__":
    with temporary_warehouse([Path("raw/samples")], Settings()) as warehouse:
        sys.stdout.buffer.write(as_markdown(read_dictionary(warehouse)).encode())

"""A stream of bytes as pieces of text that a reader can take one at a time."""

import codecs
import io
import json
from collections.abc import Callable, Iterator
from typing import BinaryIO

HEAD_BYTES = 1 << 16
BLOCK_BYTES = 1 << 22
MAX_RECORD_CHARS = 1 << 26
MAX_WHOLE_CHARS = 1 << 30


class TooLarge(Exception):
    pass


def blocks(stream: BinaryIO) -> Iterator[str]:
    """Text with LF line ends. The first block is short, since it only has to show the format."""
    size = HEAD_BYTES
    data = stream.read(size)
    # No encoding begins with four zero bytes, but a damaged file may.
    encoding = json.detect_encoding(data.lstrip(b"\0") if data.startswith(bytes(4)) else data)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), True)
    while len(data) == size:
        yield decoder.decode(data)
        size = BLOCK_BYTES
        data = stream.read(size)
    yield decoder.decode(data, final=True)


def pieces(text: str, more: Iterator[str], cut: Callable[[str], int] | None) -> Iterator[str]:
    """The text in pieces. The newline at a cut belongs to neither side."""
    limit = MAX_RECORD_CHARS if cut else MAX_WHOLE_CHARS
    for block in more:
        if cut and len(text) > HEAD_BYTES and (at := cut(text)) > 0:
            yield text[:at]
            text = text[at + 1 :]
        text += block
        if len(text) > limit:
            what = "a line or record after this line" if cut else "the file"
            raise TooLarge(f"{what} is over the limit of {limit >> 20} MB; the rest was not read")
    yield text

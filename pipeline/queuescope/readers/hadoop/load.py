"""Opens the one trace in a file, which may be compressed or inside an archive."""

import tempfile
from pathlib import Path

from queuescope.errors import UserError
from queuescope.readers.hadoop import formats
from queuescope.readers.hadoop.trace import Trace
from queuescope.sources import decode
from queuescope.sources.unpack import Unpacker


def load_trace(path: Path) -> Trace:
    if path.is_dir():
        raise UserError(f"{path} is a folder; name one trace file.")
    found, refusal = [], "this is not an SLS or Rumen trace"
    unpacker = Unpacker(Path(tempfile.gettempdir()))
    for document in unpacker.documents(str(path)):
        blocks = decode.blocks(document.stream)
        head = next(blocks)
        format = formats.recognise(head) or ""
        refusal = formats.NO_JOBS.get(format, refusal)
        if format in formats.READERS:
            try:
                found += [formats.READERS[format](text) for text in decode.pieces(head, blocks, None)]
            except decode.TooLarge as error:
                raise UserError(f"{path}: {error}") from None
    if unpacker.failures:
        raise UserError(f"{path}: {unpacker.failures[0].message}")
    if len(found) > 1:
        raise UserError(f"{path} holds {len(found)} traces; unpack it and name one.")
    if not found:
        raise UserError(f"{path}: {refusal}.")
    return found[0]

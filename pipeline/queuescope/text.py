"""Text for people. Anyone can send a record to a catalog, so no text from the data may steer a terminal."""

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0)]
# These reorder or break lines.
_LAYOUT_MARKS = [0x061C, 0x200E, 0x200F, *range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_UNDECODED_BYTES = range(0xDC80, 0xDD00)  # How Python holds a file name that is not UTF-8.
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in (*_CONTROLS, *_LAYOUT_MARKS, *_UNDECODED_BYTES)}


def plain(text: str) -> str:
    """The text on one line, with each control character spelled out as an escape."""
    return text.translate(_ESCAPES)


def counted(number: int, noun: str) -> str:
    return with_noun(f"{number:,}", noun)


def with_noun(amount: str, noun: str) -> str:
    return f"{amount} {noun}{'' if amount == '1' else 's'}"

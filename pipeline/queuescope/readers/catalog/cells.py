"""Lines of a key and a value, as spans: `key value` in the catalog's text, and `| key | value |` in a table."""

from queuescope.compiled import kernel
from queuescope.readers.catalog.keys import Keys
from queuescope.readers.catalog.spans import SPACE, TAB, Ints, Spans, Text, find, room, trimmed
from queuescope.readers.catalog.values import Values

# Which of a table row's outer pipes are there.
NO_PIPES, OPENING_PIPE, BOTH_PIPES = range(3)

_PIPE, _MAIL_QUOTE = b"|>"


def of_text(text: Text) -> tuple[Keys, Values]:
    """Of each line. The key is "" where the line is no pair."""
    found = room(4, len(text.lines))
    _split_at_space(text.data, *text.spans, found)
    return Keys.at(text, Spans(*found[0:2])), Values.at(text, Spans(*found[2:4]))


def of_table(text: Text) -> tuple[Keys, Values, Ints]:
    """The same, and each line's pipes. Only the first inner pipe or tab parts the cells, so a value may hold more."""
    found = room(5, len(text.lines))
    _split_at_pipe(text.data, *text.spans, found)
    return Keys.at(text, Spans(*found[0:2])), Values.at(text, Spans(*found[2:4])), found[4]


@kernel
def _split_at_space(data: bytes, starts: Ints, ends: Ints, found: Ints) -> None:
    for row in range(len(starts)):
        end = ends[row]
        key, _ = trimmed(data, starts[row], end)
        space = find(data, SPACE, key, end)
        found[0, row], found[1, row] = key, space if space < end else key
        found[2, row], found[3, row] = trimmed(data, space, end)


@kernel
def _split_at_pipe(data: bytes, starts: Ints, ends: Ints, found: Ints) -> None:
    for row in range(len(starts)):
        key, end = trimmed(data, starts[row], ends[row])
        while key < end and data[key] == _MAIL_QUOTE:
            key, end = trimmed(data, key + 1, end)
        if key < end and data[key] == _PIPE:
            pipes = BOTH_PIPES if data[end - 1] == _PIPE else OPENING_PIPE
            key, end = key + 1, max(key + 1, end - 1) if pipes == BOTH_PIPES else end
            rule = find(data, _PIPE, key, end)
        else:
            # A tab may be all that there is of an empty value.
            pipes, end = NO_PIPES, ends[row]
            rule = find(data, TAB, key, find(data, _PIPE, key, end))
        found[0, row], found[1, row] = trimmed(data, key, rule if rule < end else key)
        found[2, row], found[3, row] = trimmed(data, min(rule + 1, end), end)
        found[4, row] = pipes

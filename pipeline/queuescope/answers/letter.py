"""A message of headings, paragraphs and list items, as plain text or as Markdown. Data stays text in both."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

from queuescope.text import plain

_WIDTH = 78  # What mail programs show without wrapping it again.

# Whatever could start emphasis, a link, HTML, mathematics or a mention. An underscore inside a word cannot.
_MARKUP = re.compile(r"[\\`*\[\]<>&|~$@#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE)
_CODE = re.compile(r"(`[^`]+`)")


@dataclass(frozen=True)
class Heading:
    text: str

    def as_text(self) -> str:
        return f"{plain(self.text)}\n{'-' * len(plain(self.text))}"

    def as_markdown(self) -> str:
        return f"### {_escaped(self.text)}"


@dataclass(frozen=True)
class Paragraph:
    """It starts with words of our own, since a name there could start a list."""

    text: str

    def as_text(self) -> str:
        return _wrapped(self.text, "", "")

    def as_markdown(self) -> str:
        return _escaped(self.text)


@dataclass(frozen=True)
class Item:
    """A subject in bold and what there is to say of it. Only in `advice` do backticks mark code."""

    subject: str
    text: str
    details: tuple[str, ...] = ()
    advice: str | None = None

    def as_text(self) -> str:
        further = [*self.details, *([f"What to change: {self.advice}"] if self.advice else [])]
        first = _wrapped(f"{self.subject}: {self.text}", "- ", "  ")
        return "\n".join([first, *(_wrapped(line, "  ", "  ") for line in further)])

    def as_markdown(self) -> str:
        lines = [f"- **{_escaped(self.subject.strip())}**: {_escaped(self.text)}", *map(_escaped, self.details)]
        if self.advice:
            pieces = enumerate(_CODE.split(self.advice))
            lines.append("What to change: " + "".join(plain(p) if n % 2 else _escaped(p) for n, p in pieces))
        return "  \n  ".join(lines)


Block = Heading | Paragraph | Item


def render(blocks: Iterable[Block], *, markdown: bool) -> str:
    """One-line items stay together, and everything else is set apart by a blank line."""
    text, was_brief = "", False
    for block in blocks:
        is_brief = isinstance(block, Item) and not block.details and not block.advice
        text += ("\n" if is_brief and was_brief else "\n\n") + (block.as_markdown() if markdown else block.as_text())
        was_brief = is_brief
    return text.lstrip("\n")


def _wrapped(text: str, first: str, further: str) -> str:
    return textwrap.fill(
        plain(text),
        _WIDTH,
        initial_indent=first,
        subsequent_indent=further,
        break_on_hyphens=False,
        break_long_words=False,
    )


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", plain(text))

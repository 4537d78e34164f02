"""Finds the JSON objects of a trace among page text, comments and damage."""

import json
import re
from collections.abc import Iterator
from typing import Any

Object = dict[str, Any]
# Line and message.
Fault = tuple[int, str]

STRING = r'"(?:[^"\\\n]|\\.)*+"'
_WINDOW = 1 << 16
_BRACE_OR_COMMENT = re.compile(r"\{|(?<!:)//.*")
# A job that breaks off before its first whole key, unlike a brace in the page around it.
_OPENS_LIKE_JOB = re.compile(r'\{\s*+(?:"(?:am\.|job|yarn\.|priority)|"?[\w.]*+\s*+\Z)')
_TOKEN = re.compile(
    rf"""(?P<json>(?:{STRING}|[ \t\r\n\d:{{}}\[\]]|,(?!(?:\s|//.*+)*+[}}\]]))++)
    |'(?P<quoted>[^'\n]*+)'
    |(?P<word>[A-Za-z_][\w.-]*+)(?P<colon>[ \t]*+:(?!//))?
    |//.*|,|\xa0""",
    re.VERBOSE,
)


class _Decoder:
    """Decodes an object from a window of the text.

    A JSON error counts the lines before it. Given the whole text, that is quadratic in a trace of many broken jobs.
    """

    def __init__(self, text: str) -> None:
        self._text, self._window, self._base = text, "", 0
        self._decode = json.JSONDecoder().raw_decode

    def object_at(self, start: int) -> tuple[Object, int]:
        """The object and where it ends. An error's `doc` begins with the object."""
        while True:
            try:
                value, end = self._decode(self._window, min(start - self._base, len(self._window)))
                return value, self._base + end
            except json.JSONDecodeError as error:
                end = self._base + len(self._window)
                is_cut = end < len(self._text) and (error.pos >= len(error.doc) or error.msg.startswith("Unterminated"))
                if start == self._base and not is_cut:
                    self._window = ""
                    raise
                # A window ends after a brace, so that it cuts no number or word.
                reach = max(_WINDOW, 8 * (end - start)) if is_cut else _WINDOW
                self._window, self._base = self._text[start : self._text.find("{", start + reach) + 1 or None], start


def _as_json(token: re.Match[str]) -> str:
    """Quotes bare and single-quoted text; blanks comments, trailing commas and no-break spaces. Lines stay put."""
    if token["quoted"] is not None:
        return json.dumps(token["quoted"])
    if token["colon"]:
        return f'"{token["word"]}":'
    return token["json"] or token["word"] or " "


def find_objects(text: str, keys: frozenset[str], faults: list[Fault]) -> Iterator[tuple[int, Object]]:
    """The line and value of each object that has one of `keys`. A broken one is added to `faults`."""
    decoder, position, counted, line = _Decoder(text), 0, 0, 1
    is_repaired = is_inside_damage = False
    while found := _BRACE_OR_COMMENT.search(text, position):
        start, position = found.span()
        if found[0] != "{":
            continue
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, position = decoder.object_at(start)
        except RecursionError:
            faults.append((line, "JSON is nested too deeply; the rest of the file was not read"))
            return
        except ValueError as error:
            if not is_repaired:
                text = _TOKEN.sub(_as_json, text[start:])
                decoder, position, counted, is_repaired = _Decoder(text), 0, 0, True
                continue
            opening = text[start : end if (end := text.find("{", position)) > 0 else None]
            if any(key in opening for key in keys) or (not is_inside_damage and _OPENS_LIKE_JOB.match(text, start)):
                faults.append((line, f"job skipped: {_cause(error, line)}"))
                is_inside_damage = True
            continue
        if not keys.isdisjoint(value):
            is_inside_damage = False
            yield line, value
        elif value and not is_inside_damage:
            faults.append((line, "skipped a JSON object that is not a job"))
            is_inside_damage = True


def _cause(error: ValueError, line: int) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return "it holds a number with too many digits"
    if error.pos >= len(error.doc):
        return "the file ends in the middle of it"
    line += error.lineno - 1
    return f"not valid JSON on line {line} ({error.msg.removesuffix(' at').removesuffix(' starting')})"

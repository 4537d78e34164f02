"""Finds the JSON objects of a trace among page text, comments and damage."""

import json
import re
from collections.abc import Iterator
from typing import Any

Object = dict[str, Any]
# Line and message.
Fault = tuple[int, str]

STRING = r'"(?:[^"\\\n]|\\.)*+"'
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


class _Text(str):
    """A JSON error counts lines from the top of its text, which is quadratic in a trace with many broken jobs."""

    def count(self, *_: Any) -> int:
        return 0

    rfind = count


def _as_json(token: re.Match[str]) -> str:
    """Quotes bare and single-quoted text; blanks comments, trailing commas and no-break spaces. Lines stay put."""
    if token["quoted"] is not None:
        return json.dumps(token["quoted"])
    if token["colon"]:
        return f'"{token["word"]}":'
    return token["json"] or token["word"] or " "


def find_objects(text: str, keys: frozenset[str], faults: list[Fault]) -> Iterator[tuple[int, Object]]:
    """The line and value of each object that has one of `keys`. A broken one is added to `faults`."""
    decode = json.JSONDecoder().raw_decode
    text, position, counted, line = _Text(text), 0, 0, 1
    is_repaired = is_inside_damage = False
    while found := _BRACE_OR_COMMENT.search(text, position):
        start, position = found.span()
        if found[0] != "{":
            continue
        line, counted = line + str.count(text, "\n", counted, start), start
        try:
            value, position = decode(text, start)
        except RecursionError:
            faults.append((line, "JSON is nested too deeply; the rest of the file was not read"))
            return
        except ValueError as error:
            if not is_repaired:
                text, position, counted, is_repaired = _Text(_TOKEN.sub(_as_json, text[start:])), 0, 0, True
                continue
            opening = text[start : end if (end := text.find("{", position)) > 0 else None]
            if any(key in opening for key in keys) or (not is_inside_damage and _OPENS_LIKE_JOB.match(text, start)):
                faults.append((line, f"job skipped: {_cause(error, text, start, line)}"))
                is_inside_damage = True
            continue
        if not keys.isdisjoint(value):
            is_inside_damage = False
            yield line, value
        elif value and not is_inside_damage:
            faults.append((line, "skipped a JSON object that is not a job"))
            is_inside_damage = True


def _cause(error: ValueError, text: str, start: int, line: int) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return "it holds a number with too many digits"
    if error.pos >= len(text):
        return "the file ends in the middle of it"
    line += str.count(text, "\n", start, error.pos)
    return f"not valid JSON on line {line} ({error.msg.removesuffix(' at').removesuffix(' starting')})"

"""Names and text as SQL."""

from collections.abc import Iterable


def quote_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quote_text(text: str) -> str:
    """For the places where DuckDB takes no parameter: views and comments."""
    return "'" + text.replace("'", "''") + "'"


def quote_list(texts: Iterable[str]) -> str:
    """A parameter would do, but DuckDB imports pandas to look at one."""
    return f"[{', '.join(map(quote_text, texts))}]::varchar[]"

"""Names and text as SQL."""


def quote_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quote_text(text: str) -> str:
    """For the places where DuckDB takes no parameter: views and comments."""
    return "'" + text.replace("'", "''") + "'"

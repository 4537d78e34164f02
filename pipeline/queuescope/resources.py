"""Where the SQL and the page templates are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

# A wheel carries these folders inside the package; a clone has them beside pipeline/.
_ROOT = _PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent.parent

SQL_DIR = _ROOT / "sql"
TEMPLATES_DIR = _ROOT / "reports" / "templates"

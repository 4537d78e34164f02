"""The key from which pseudonyms are made."""

import contextlib
import os
import re
from pathlib import Path

from platformdirs import user_state_path

from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.files import write_whole

SECRET_FILE = "anonymize.key"


def secret(settings: Settings) -> str:
    """The key to the pseudonyms, or "" when names are shown. It stays with the warehouse, away from the site."""
    if not settings.anonymize:
        return ""
    with contextlib.suppress(OSError):
        return _key_in(settings.warehouse)
    # The warehouse is read-only, or a temporary one.
    return _key_in(user_state_path("queuescope", ensure_exists=True))


def _key_in(folder: Path) -> str:
    path = folder / SECRET_FILE
    if not path.exists():
        write_whole(path, os.urandom(32).hex(), mode=0o600)
    if not re.fullmatch("[0-9a-f]{64}", key := path.read_text(errors="replace").strip()):
        raise UserError(f"{path} is damaged. Remove it to get new pseudonyms.")
    return key

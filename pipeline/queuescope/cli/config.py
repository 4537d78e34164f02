"""Settings from three layers: the defaults, then queuescope.toml, then the command line."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from queuescope.config import Settings
from queuescope.settings_file import read_settings


def load_settings(args: argparse.Namespace) -> Settings:
    given = {name: getattr(args, name, None) for name in Settings.__dataclass_fields__}
    chosen: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in given.items()
        if value not in (None, [])
    }
    return replace(read_settings(None if args.config is None else Path(args.config)), **chosen)

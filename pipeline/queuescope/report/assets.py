"""The style sheet and scripts that all pages share. Altair and vl-convert are loaded only to refill the cache."""

import contextlib
import importlib.util
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import jinja2
from platformdirs import user_cache_path

from queuescope.cache import cached_file
from queuescope.digests import digest, digest_sources
from queuescope.report.queries import REPORT_SQL
from queuescope.resources import TEMPLATES_DIR


class Asset(NamedTuple):
    name: str  # Holds a digest of the text, so a page never meets a script that was made for another build.
    text: str


def shared_assets() -> list[Asset]:
    charts = _cached("charts", "altair", digest_sources(Path(__file__).parent / "charts"), _chart_specs)
    queries = {f"{file.parts[-3]}/{file.stem}": _read(file) for file in sorted(REPORT_SQL.glob("*/charts/*.sql"))}
    constants = f"const SPECS = {charts};\nconst QUERIES = {json.dumps(queries)};\n".replace("<", r"\u003c")
    site = f'(() => {{\n"use strict";\n{constants}{_joined("scripts/*.js")}\nshowCharts();\n}})();\n'
    texts = [
        ("site", "css", _joined("styles/*.css")),
        ("vega", "js", _cached("vega", "vl_convert", "", _vega_bundle)),
        ("site", "js", site),
    ]
    return [Asset(f"assets/{stem}-{digest(text)[:10]}.{suffix}", text) for stem, suffix, text in texts]


def compiled_templates(version: str) -> jinja2.BytecodeCache | None:
    """A cache for the templates, whose compilation would be a sixth of a small build."""
    folder = user_cache_path("queuescope") / "templates"
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return jinja2.FileSystemBytecodeCache(str(folder), f"{version}-%s") if os.access(folder, os.W_OK) else None


def _cached(name: str, library: str, version: str, make: Callable[[], str]) -> str:
    installed = importlib.util.find_spec(library)
    assert installed and installed.origin
    status = os.stat(installed.origin)  # Changes with an upgrade, and is known without the import.
    version = digest(version, status.st_size, status.st_mtime_ns)
    file = cached_file(name, f"{version}.js", lambda draft: draft.write_text(make(), encoding="utf-8"))
    return _read(file) if file else make()


def _chart_specs() -> str:
    from queuescope.report.charts import all_charts

    return json.dumps(
        {name: chart.to_dict(validate=False) for name, chart in all_charts().items()}, separators=(",", ":")
    )


def _vega_bundle() -> str:
    import vl_convert

    return vl_convert.javascript_bundle()  # type: ignore[call-arg]


def _joined(pattern: str) -> str:
    return "\n".join(map(_read, sorted(TEMPLATES_DIR.glob(pattern))))


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8")

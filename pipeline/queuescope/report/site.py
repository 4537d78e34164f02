"""Which pages the site has, and how each is filled from its queries."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import duckdb
import jinja2
from markupsafe import Markup

from queuescope.config import Settings
from queuescope.digests import digest, digest_sources
from queuescope.errors import UserError
from queuescope.models.dictionary import read_dictionary
from queuescope.quoting import quote_text
from queuescope.report import readable
from queuescope.report.assets import compiled_templates, shared_assets
from queuescope.report.folder import SiteFolder
from queuescope.report.privacy import Mask
from queuescope.report.queries import PageQueries
from queuescope.resources import TEMPLATES_DIR
from queuescope.store.connect import open_warehouse

# Both in the order of publication: a page comes after those that it links.
_PAGES_BY_KEY = {"run": "run_id", "trace": "trace_id"}
_SINGLE_PAGES = ("dictionary", "quality", "usage", "traces", "runs", "overview")
# Compiling a template applies filters to its constants, so the result depends on our code too.
_CODE = digest_sources(Path(__file__).parent)

_FACTS = """
    select is_samples, (select list(root) from (select unnest(raw) as root from builds) where root not in (
        select path from stored_files
    )) from builds
"""


@contextlib.contextmanager
def open_site(settings: Settings, secret: str) -> Iterator["Site"]:
    with open_warehouse(settings) as con:
        try:
            yield Site(con, secret)
        except duckdb.Error as error:
            cause = str(error).splitlines()[0]
            raise UserError(f"Cannot report on {settings.warehouse}; try `queuescope build`. {cause}") from error


class Site:
    def __init__(self, con: duckdb.DuckDBPyConnection, secret: str) -> None:
        [(is_samples, raw_folders)] = con.execute(_FACTS).fetchall()
        self._con = con
        self._mask = Mask(raw_folders or [], secret)
        self._assets = shared_assets()
        self._is_samples, self._is_anonymized = is_samples, bool(secret)

    def draft(self, folder: SiteFolder, recipe: str, progress: Callable[[str, int, int], None]) -> None:
        for asset in self._assets:
            folder.put(asset.name, asset.text)
        recipe = digest(recipe, self._is_samples, *(asset.name for asset in self._assets))
        with ThreadPoolExecutor(1) as beside:
            contexts = beside.map(self._context, _SINGLE_PAGES)
            for kind, key in _PAGES_BY_KEY.items():
                self._draft_changed_pages(folder, kind, key, recipe, progress)
        templates = self._templates(root="")
        for page, context in zip(_SINGLE_PAGES, contexts, strict=True):
            text = templates.get_template(f"{page}.html").render(context, page=page)
            folder.put("index.html" if page == "overview" else f"{page}.html", text)

    def standalone_run_page(self, run_id: str) -> str:
        query = f"select run_id from runs where starts_with(run_id, {quote_text(run_id)}) limit 2"
        matches = [match for (match,) in self._con.execute(query).fetchall()]
        if len(matches) != 1:
            cause = "More than one run's id starts" if matches else "No run's id starts"
            raise UserError(
                f'{cause} with {run_id!r}. List them with: queuescope sql "select run_id, project from runs"'
            )
        [context] = PageQueries(self._con, "run", self._mask, "run_id").contexts(matches)
        template = self._templates(root="", is_standalone=True).get_template("run.html")
        return template.render(context, page="run", tables=read_dictionary(self._con))

    def _context(self, page: str) -> dict[str, Any]:
        with self._con.cursor() as con:
            [context] = PageQueries(con, page, self._mask).contexts()
            return context | {"tables": read_dictionary(con)} if page == "dictionary" else context

    def _draft_changed_pages(
        self, folder: SiteFolder, kind: str, key: str, recipe: str, progress: Callable[[str, int, int], None]
    ) -> None:
        queries = PageQueries(self._con, kind, self._mask, key)
        pages = {page: (f"{kind}s/{name}.html", digest(recipe, rows)) for page, name, rows in queries.versions()}
        changed = [page for page, (name, inputs) in pages.items() if not folder.keep(name, inputs)]
        templates = self._templates(root="../")
        for done, (page, context) in enumerate(zip(changed, queries.contexts(changed), strict=True), start=1):
            name, inputs = pages[page]
            folder.put(name, templates.get_template(f"{kind}.html").render(context, page=kind), inputs)
            progress(f"Writing {kind} pages", done, len(changed))

    def _templates(self, root: str, is_standalone: bool = False) -> jinja2.Environment:
        """The templates for pages that reach the top of the site through `root`."""
        templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(TEMPLATES_DIR),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            bytecode_cache=compiled_templates(digest(_CODE, root, is_standalone)),
        )
        # A filter, because Jinja applies it to constants just once. A standalone page holds its own dictionary.
        link = Markup('<a class="term" href="{}#{}">{}</a>')
        dictionary = "" if is_standalone else f"{root}dictionary.html"
        term = functools.cache(lambda label, column: link.format(dictionary, column, label))
        templates.filters.update(readable.FILTERS, term=term)
        templates.globals.update(root=root, is_standalone=is_standalone, assets=self._assets)
        templates.globals.update(is_samples=self._is_samples, is_anonymized=self._is_anonymized)
        return templates

"""Fill each kind of page from its queries, for the site or for a file that stands alone."""

import contextlib
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import jinja2
from markupsafe import Markup

from queuescope.digests import digest, digest_sources
from queuescope.errors import UserError, first_line
from queuescope.models.dictionary import Table, read_dictionary
from queuescope.models.state import read_state
from queuescope.report import readable
from queuescope.report.assets import Asset, compiled_templates, shared_assets
from queuescope.report.engine import Templates
from queuescope.report.folder import SiteFolder
from queuescope.report.pages import Page, pages
from queuescope.report.privacy import Mask
from queuescope.report.queries import PageQueries, slices
from queuescope.resources import TEMPLATES_DIR
from queuescope.store.connect import reach_internals
from queuescope.store.summary import Progress

# Compiling a template applies filters to its constants, so the result depends on our code too.
_CODE = digest_sources(Path(__file__).parent)


@contextlib.contextmanager
def open_site(con: duckdb.DuckDBPyConnection, secret: str) -> Iterator["Site"]:
    try:
        yield Site(con, secret)
    except duckdb.Error as error:
        raise UserError(f"Cannot report on the warehouse; try `queuescope build`. {first_line(error)}") from error


class _Batch(NamedTuple):
    """Some pages of one kind, with their rows fetched."""

    page: Page
    files: list[tuple[str, str, str]]  # The key as shown, the file's name, and the digest of its inputs.
    contexts: Iterator[dict[str, Any]]
    done: int
    total: int


class Site:
    def __init__(self, con: duckdb.DuckDBPyConnection, secret: str) -> None:
        [(self._is_samples, runs)] = con.execute(
            "select is_samples, (select count(*) from run_totals) from builds"
        ).fetchall()
        self._con, self._mask, self._is_anonymized = con, Mask(con, secret), bool(secret)
        self._has_rows = functools.cache(self._count)
        self._templates = functools.cache(self._environment)
        self._pages = {
            kind: page.fitted(runs) for kind, page in pages().items() if self._has_rows(page.requires or "builds")
        }

    def draft(self, folder: SiteFolder, recipe: str, progress: Progress) -> None:
        folder.show_samples(self._is_samples)
        for asset in self._assets:
            folder.put(asset.name, asset.text)
        models = (f"{name} {built.recipe}" for name, built in sorted(read_state(self._con).items()))
        recipe = digest(recipe, self._is_samples, *self._pages, *models, *(asset.name for asset in self._assets))
        single = [page for page in self._pages.values() if not page.key]
        # Runs go first: they have the most pages, and all else is fetched while those are being filled in.
        keyed = sorted((page for page in self._pages.values() if page.key), key=lambda page: page.kind != "run")
        cursors = [reach_internals(self._con.cursor()) for _ in keyed]
        # DuckDB works on other threads while this one fills templates.
        with ThreadPoolExecutor(1) as ahead, ThreadPoolExecutor(2) as beside:
            try:
                kinds = [
                    _one_ahead(self._changed_pages(con, page, folder, recipe), ahead if page is keyed[0] else beside)
                    for con, page in zip(cursors, keyed, strict=True)
                ]
                texts = beside.map(self._single_page, single)
                for batch in itertools.chain(*kinds):
                    self._draft_batch(batch, folder, progress)
                for page, text in zip(single, texts, strict=True):
                    folder.put(page.address(), text)
            finally:
                for con in cursors:
                    con.interrupt()  # After a failure or Ctrl-C, nobody waits for the next batch.
                beside.shutdown(cancel_futures=True)
                ahead.shutdown()
                for con in cursors:
                    con.close()

    def context(self, page: Page, keys: Sequence[str] = ()) -> dict[str, Any]:
        with reach_internals(self._con.cursor()) as con:
            return PageQueries(con, page, self._mask, self._has_rows).context(keys)

    def standalone(self, page: Page, keys: Sequence[str], variables: dict[str, Any]) -> str:
        """A page with its style, its scripts and the definitions of its terms inside it."""
        context = self.context(page, keys) | variables
        if page.key and not context[page.kind]:
            raise UserError(f"The warehouse has no {page.kind} {keys[0]!r}.")
        query = f"select {self._mask.key(page, 'wanted')} from unnest(?::varchar[]) as keys (wanted)"
        shown = [key for (key,) in self._con.execute(query, [keys]).fetchall()]
        context |= {"page": page, "key": shown[0] if page.key else None, "chosen": [] if page.key else shown}
        template = self._templates("", is_standalone=True).get_template(f"{page.kind}.html")
        terms = set(re.findall(r'<a class="term" href="#([\w.]+)"', template.render(context, terms=[])))
        return template.render(context, terms=list(self._definitions(terms)))

    @functools.cached_property
    def _assets(self) -> list[Asset]:
        return shared_assets()

    def _dictionary(self) -> list[Table]:
        """The names and descriptions in a user's own models could say anything."""
        with self._con.cursor() as con:
            return [table for table in read_dictionary(con) if table.is_built_in or not self._is_anonymized]

    def _definitions(self, terms: set[str]) -> Iterator[tuple[str, str]]:
        for table in self._dictionary():
            meanings = {f"{table.name}.{column.name}": column.description for column in table.columns}
            yield from (item for item in ({table.name: table.description} | meanings).items() if item[0] in terms)

    def _count(self, rows: str) -> bool:
        with reach_internals(self._con.cursor()) as con:
            return bool(con.execute(f"select 1 from {rows} limit 1").fetchall())

    def _single_page(self, page: Page) -> str:
        return self._template(page).render(self.context(page), page=page, key=None, chosen=[])

    def _changed_pages(
        self, con: duckdb.DuckDBPyConnection, page: Page, folder: SiteFolder, recipe: str
    ) -> Iterator[_Batch]:
        queries = PageQueries(con, page, self._mask, self._has_rows)
        files = {it: (page.address(it.shown), digest(recipe, it.checksum)) for it in queries.versions()}
        changed = [version for version, file in files.items() if not folder.keep(*file)]
        done = 0
        for part in slices(changed):
            yield _Batch(page, [(it.shown, *files[it]) for it in part], queries.contexts(part), done, len(changed))
            done += len(part)

    def _draft_batch(self, batch: _Batch, folder: SiteFolder, progress: Progress) -> None:
        template = self._template(batch.page)
        for (key, name, inputs), context in zip(batch.files, batch.contexts, strict=True):
            folder.put(name, template.render(context, page=batch.page, key=key, chosen=[]), inputs)
        progress(f"Writing {batch.page.kind} pages", batch.done + len(batch.files), batch.total)

    def _template(self, page: Page) -> jinja2.Template:
        depth = (page.pattern if page.key else page.address()).count("/")
        return self._templates("../" * depth).get_template(f"{page.kind}.html")

    def _environment(self, root: str, is_standalone: bool = False) -> jinja2.Environment:
        """The templates for pages that reach the top of the site through `root`."""
        templates = Templates(
            loader=jinja2.FileSystemLoader(TEMPLATES_DIR),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            cache_size=-1,
            bytecode_cache=compiled_templates(digest(_CODE, root, is_standalone)),
        )

        @functools.lru_cache(4096)
        def url(kind: str, key: object = None) -> str | None:
            page = None if is_standalone else self._pages.get(kind)
            return root + page.address(key) if page and (key is not None or not page.key) else None

        # A filter, because Jinja applies it to constants just once. A standalone page holds its own definitions.
        link = Markup('<a class="term" href="{}#{}">{}</a>')
        term = functools.cache(lambda label, column: link.format(url("dictionary") or "", column, label))
        templates.filters.update(readable.FILTERS, term=term)
        templates.globals.update(root=root, url=url, is_standalone=is_standalone, assets=self._assets)
        templates.globals.update(pages=self._pages, all_pages=pages(), dictionary=self._dictionary)
        templates.globals.update(is_samples=self._is_samples, is_anonymized=self._is_anonymized)
        return templates


def _one_ahead(batches: Iterator[_Batch], beside: Executor) -> Iterator[_Batch]:
    """The first is begun at once, and each later one as soon as the one before it is taken."""

    def take(coming: Future[_Batch | None]) -> Iterator[_Batch]:
        while batch := coming.result():
            coming = beside.submit(next, batches, None)
            yield batch

    return take(beside.submit(next, batches, None))

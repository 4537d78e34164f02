"""From the warehouse to a static site. Finding that nothing changed loads neither DuckDB nor Jinja nor Altair."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from queuescope.config import Settings
from queuescope.digests import digest, digest_sources
from queuescope.errors import UserError
from queuescope.files import write_whole
from queuescope.report import secrets
from queuescope.report.folder import SiteFolder, SiteSummary, is_anonymous_place, refuse_unless_page
from queuescope.resources import SQL_DIR, TEMPLATES_DIR
from queuescope.store import publish
from queuescope.store.location import existing_database, stored_bytes
from queuescope.store.summary import Progress, silent

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

__all__ = ["SiteSummary", "write_page", "write_site"]


def write_site(settings: Settings, progress: Progress = silent) -> SiteSummary:
    """Make `settings.site` show the warehouse, or raise and leave the site as it was."""
    database = existing_database(settings)
    try:
        with publish.locked(settings.site), SiteFolder(settings.site, settings.anonymize) as folder:
            secret = secrets.secret(dataclasses.replace(settings, anonymize=folder.is_anonymized))
            recipe = digest(digest_sources(Path(__file__).parent, SQL_DIR / "report", TEMPLATES_DIR), secret)
            status = database.stat()
            fingerprint = digest(recipe, database.resolve(), status.st_ino, status.st_size, status.st_mtime_ns)
            if not settings.full and folder.is_current(fingerprint):
                return folder.summary()

            from queuescope.report.site import open_site
            from queuescope.store.connect import open_warehouse
            from queuescope.store.engine import tune_to_size

            if settings.full:
                folder.distrust()
            with open_warehouse(settings) as con, open_site(con, secret) as site:
                tune_to_size(con, stored_bytes(settings.warehouse))
                site.draft(folder, recipe, progress)
            folder.publish(fingerprint)
            return folder.summary()
    except OSError as error:
        raise UserError(f"Cannot write the site in {settings.site}: {error}") from error


def write_page(
    con: "DuckDBPyConnection", settings: Settings, output: Path, kind: str, keys: Sequence[str] = (), **variables: Any
) -> bool:
    """Write a page as one self-contained file, and say whether it is anonymized.

    `keys` holds the one key of a keyed kind, or the choice of a kind with `chosen_by`. `variables` reach the template
    as they are, unmasked.
    """
    from queuescope.report.pages import pages
    from queuescope.report.site import open_site

    try:
        refuse_unless_page(output)
        if settings.anonymize is None:
            settings = dataclasses.replace(settings, anonymize=is_anonymous_place(output))
        with open_site(con, secrets.secret(settings)) as site:
            write_whole(output, site.standalone(pages()[kind], keys, variables))
    except OSError as error:
        raise UserError(f"Cannot write {output}: {error.strerror}") from error
    return bool(settings.anonymize)

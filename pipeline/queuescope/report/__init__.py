"""From the warehouse to a static site. Finding that nothing changed loads neither DuckDB nor Jinja nor Altair."""

from collections.abc import Callable
from pathlib import Path

from queuescope.config import Settings
from queuescope.digests import digest, digest_sources
from queuescope.errors import UserError
from queuescope.files import write_whole
from queuescope.report import privacy
from queuescope.report.folder import SiteFolder, SiteSummary
from queuescope.resources import SQL_DIR, TEMPLATES_DIR
from queuescope.store import publish
from queuescope.store.location import existing_database

__all__ = ["SiteSummary", "write_run_page", "write_site"]


def write_site(settings: Settings, progress: Callable[[str, int, int], None] | None = None) -> SiteSummary:
    """Make `settings.site` show the warehouse, or raise and leave the site as it was."""
    database = existing_database(settings)
    try:
        with publish.locked(settings.site), SiteFolder(settings.site) as folder:
            secret = privacy.secret(settings)
            recipe = digest(digest_sources(Path(__file__).parent, SQL_DIR / "report", TEMPLATES_DIR), secret)
            status = database.stat()
            fingerprint = digest(recipe, status.st_ino, status.st_size, status.st_mtime_ns)
            if not settings.full and folder.is_current(fingerprint):
                return folder.summary()

            from queuescope.report.site import open_site

            if settings.full:
                folder.distrust()
            with open_site(settings, secret) as site:
                site.draft(folder, recipe, progress or (lambda label, done, total: None))
            folder.publish(fingerprint)
            return folder.summary()
    except OSError as error:
        raise UserError(f"Cannot write the site in {settings.site}: {error}") from error


def write_run_page(settings: Settings, run_id: str, output: Path) -> None:
    """One run's page with its style, scripts and definitions inside it. Any unique start of the id will do."""
    from queuescope.report.site import open_site

    existing_database(settings)
    try:
        with open_site(settings, privacy.secret(settings)) as site:
            write_whole(output, site.standalone_run_page(run_id))
    except OSError as error:
        raise UserError(f"Cannot write {output}: {error.strerror}") from error

"""The site's folder: which files are ours, which are current, and how new ones replace them.

Changed files are drafted aside, so a full disk stops a build before the site is touched. They are then renamed into
place, new files before those that may link them, and only then are the files that nothing links any more removed.
"""

import hashlib
import json
import os
import re
import shutil
from pathlib import Path
from typing import NamedTuple, Self

from queuescope.errors import UserError

MANIFEST = ".queuescope-site.json"

_OUR_NAMES = re.compile(r"([a-z0-9_-]+/)?[a-z0-9_-]+\.(html|css|js|csv)")
_PAGE = re.compile(rb"<!doctype html>\n.*? \xc2\xb7 queuescope</title>", re.S)
_ANONYMOUS = b" Names are pseudonyms.</footer>"
_SAMPLES = b'<p class="notice">This is the sample data.'


class SiteSummary(NamedTuple):
    index: Path  # type: ignore[assignment]
    pages: int
    written: int
    removed: int
    is_anonymized: bool


class _Entry(NamedTuple):
    inputs: str = ""  # Digest of what the file was made from, which spares making it again.
    content: str = ""  # Digest of the file, which spares writing it again.


class _Manifest(NamedTuple):
    fingerprint: str
    files: dict[str, _Entry]
    is_anonymized: bool
    is_samples: bool


class SiteFolder:
    def __init__(self, path: Path, anonymize: bool | None) -> None:
        self._path = path
        self._draft = path / ".queuescope-draft"
        self._fingerprint, owned, was_anonymized, self._is_samples = _read_manifest(path)
        self.is_anonymized = was_anonymized if anonymize is None else anonymize
        self._on_disk = _listing(path)
        self._is_whole = self._on_disk.issuperset(owned)
        self._old = {name: entry for name, entry in owned.items() if name in self._on_disk}
        self._new: dict[str, _Entry] = {}
        self._drafted: list[str] = []
        self._folders: set[str] = set()  # Of the drafted files.
        self._removed: list[str] = []

    def __enter__(self) -> Self:
        shutil.rmtree(self._draft, ignore_errors=True)  # Left by a build that was killed.
        return self

    def __exit__(self, *error: object) -> None:
        shutil.rmtree(self._draft, ignore_errors=True)

    def is_current(self, fingerprint: str) -> bool:
        return self._is_whole and fingerprint == self._fingerprint

    def show_samples(self, is_samples: bool) -> None:
        if is_samples and self._old and not self._is_samples:
            raise UserError(
                f"{self._path} shows real data, which the samples would replace."
                " Name its warehouse with --warehouse, or another folder with --site."
            )
        self._is_samples = is_samples

    def distrust(self) -> None:
        """Have every file written again."""
        self._old = dict.fromkeys(self._old, _Entry())

    def keep(self, name: str, inputs: str) -> bool:
        """Keep the file if it was made from these inputs, and say whether it was."""
        if is_current := name in self._old and self._old[name].inputs == inputs:
            self._new[name] = self._old[name]
        return is_current

    def put(self, name: str, text: str, inputs: str = "") -> None:
        if not _OUR_NAMES.fullmatch(name):
            raise ValueError(f"{name!r} is not a name for a page")
        if name in self._on_disk and name not in self._old:
            raise UserError(f"queuescope did not write {self._path / name}. Move it away, or choose another --site.")
        content = text.encode()
        self._new[name] = _Entry(inputs, hashlib.sha256(content).hexdigest()[:16])
        if self._new[name].content != self._old.get(name, _Entry()).content:
            if (folder := name.rpartition("/")[0]) not in self._folders:
                (self._draft / folder).mkdir(parents=True, exist_ok=True)
                self._folders.add(folder)
            with open(f"{self._draft}/{name}", "wb") as file:
                file.write(content)
            self._drafted.append(name)

    def publish(self, fingerprint: str) -> None:
        # Claimed before they exist and trusted only afterwards: a build killed in between is redone by the next.
        self._removed = [name for name in self._old if name not in self._new]
        claim = self._draft_manifest("claim", "", self._old | dict.fromkeys(self._drafted + self._removed, _Entry()))
        final = self._draft_manifest("final", fingerprint, self._new)
        claim.replace(self._path / MANIFEST)
        new_folders = sorted(folder for folder in self._folders if not (self._path / folder).exists())
        files = (name for name in self._drafted if name.rpartition("/")[0] not in new_folders)
        for name in [*new_folders, *sorted(files, key=lambda name: (name in self._old, "/" not in name))]:
            os.replace(f"{self._draft}/{name}", f"{self._path}/{name}")
        for name in reversed(self._removed):
            (self._path / name).unlink(missing_ok=True)
        final.replace(self._path / MANIFEST)

    def summary(self) -> SiteSummary:
        groups = (self._new or self._old, self._drafted, self._removed)
        pages, written, removed = (sum(name.endswith(".html") for name in names) for names in groups)
        return SiteSummary(self._path / "index.html", pages, written, removed, self.is_anonymized)

    def _draft_manifest(self, name: str, fingerprint: str, files: dict[str, _Entry]) -> Path:
        self._draft.mkdir(exist_ok=True)
        manifest = _Manifest(fingerprint, files, self.is_anonymized, self._is_samples)
        (self._draft / name).write_text(json.dumps(manifest._asdict()))
        return self._draft / name


def refuse_unless_page(file: Path) -> None:
    """Only a page of ours may be replaced by another."""
    if file.is_dir():
        raise UserError(f"{file} is a folder. Name the file to write, such as {file / 'page.html'}.")
    if file.exists() and not (file.is_file() and _is_empty_or_page(file)):
        raise UserError(f"{file} is not a page that queuescope wrote, so it is left as it is. Choose another name.")


def is_anonymous_place(file: Path) -> bool:
    """Whether this page would replace an anonymized one, or lie in an anonymized site."""
    return _says(file, _ANONYMOUS) or any(_read_manifest(folder).is_anonymized for folder in file.resolve().parents)


def _is_empty_or_page(file: Path) -> bool:
    with file.open("rb") as opened:
        start = opened.read(65_536)
    return not start or bool(_PAGE.match(start))


def _says(page: Path, words: bytes) -> bool:
    return page.is_file() and words in page.read_bytes()


def _read_manifest(site: Path) -> _Manifest:
    path = site / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
        files = {name: _Entry(*entry) for name, entry in manifest["files"].items() if _OUR_NAMES.fullmatch(name)}
        if "is_anonymized" not in manifest:  # Written by release 0.1, where only the pages say so.
            first = next((site / name for name in files if name.endswith(".html") and (site / name).exists()), site)
            manifest |= {"is_anonymized": _says(first, _ANONYMOUS), "is_samples": _says(first, _SAMPLES)}
        return _Manifest(manifest["fingerprint"], files, manifest["is_anonymized"], manifest["is_samples"])
    except FileNotFoundError:
        return _Manifest("", {}, False, False)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UserError(f"{path} is damaged, so our pages cannot be told from yours. Move the site away.") from None


def _listing(site: Path) -> set[str]:
    folders = ["", *(f"{folder.name}/" for folder in site.iterdir() if os.access(folder, os.R_OK) and folder.is_dir())]
    return {prefix + name for prefix in folders for name in os.listdir(site / prefix)}

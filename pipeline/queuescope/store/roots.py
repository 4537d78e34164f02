"""Which paths a build looks at: those that it is given, and those that the warehouse remembers."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.sources.exclude import excluder
from queuescope.sources.scan import Stamp, is_in_samples, no_files, scan, why_unusable

_TO_FORGET = "To forget it, name the paths to keep beside --prune."


class Root(NamedTuple):
    exclude: list[str]
    is_file: bool


@dataclass(frozen=True)
class Remembered:
    roots: dict[str, Root] = field(default_factory=dict)
    is_samples: bool = False

    @property
    def has_real_data(self) -> bool:
        return bool(self.roots) and not self.is_samples


@dataclass(frozen=True)
class Listing:
    """What a build finds."""

    roots: dict[str, Root]
    files: dict[str, Stamp]
    vanished: list[str]  # Remembered roots that are gone or empty.
    is_samples: bool
    prune: bool  # Whether what is not among the files is to be forgotten.


def survey(settings: Settings, remembered: Remembered) -> Listing:
    roots = _roots(settings, remembered)
    troubles = {root: cause for root in roots if (cause := why_unusable(root))}
    for root, cause in list(troubles.items()):
        if settings.prune and not settings.raw and roots[root].is_file:
            del roots[root], troubles[root]
        elif settings.prune or root not in remembered.roots:  # An unmounted disk must not pass for an emptied one.
            raise UserError(cause if settings.raw or root not in remembered.roots else f"{cause} {_TO_FORGET}")
    files, samples = _scan({root: each for root, each in roots.items() if root not in troubles}, settings)
    if not files and samples and not remembered.has_real_data:
        roots = {folder: Root(list(settings.exclude), is_file=False) for folder in samples}
        files, _ = _scan(roots, settings)

    if not files and (settings.prune or not remembered.roots):
        only_samples = f"Only the samples were found, and {settings.warehouse} holds real data. Is the disk mounted?"
        raise UserError(only_samples if samples else _why_no_files(roots, settings))

    empty = _without_files(roots, files)
    vanished = [root for root in empty if root in remembered.roots and not settings.prune]
    roots = {root: each for root, each in roots.items() if root not in empty or root in vanished}
    added = [root for root in roots if root not in remembered.roots or settings.prune]
    if remembered.has_real_data and added and all(map(is_in_samples, added)):
        raise UserError(f"{settings.warehouse} holds real data. For the samples, choose another --warehouse.")
    is_samples = not remembered.has_real_data and all(map(is_in_samples, roots)) if files else remembered.is_samples
    return Listing(roots, files, vanished, is_samples, prune=settings.prune or (remembered.is_samples and bool(files)))


def _roots(settings: Settings, remembered: Remembered) -> dict[str, Root]:
    named = [os.path.abspath(path) for path in settings.raw]
    default = os.path.abspath(settings.default_raw)
    if not named and (not remembered.roots or (default not in remembered.roots and not why_unusable(default))):
        named = [default]
    is_replaced = bool(named) if remembered.is_samples else settings.prune and bool(settings.raw)
    known = {} if is_replaced else remembered.roots
    if not settings.raw:  # Patterns with no path are for every path.
        known = {
            root: each._replace(exclude=sorted({*each.exclude, *settings.exclude})) for root, each in known.items()
        }
    roots = known | {root: Root(sorted(settings.exclude), os.path.isfile(root)) for root in named}
    is_excluded = excluder(settings.exclude)
    return {root: roots[root] for root in sorted(roots) if not is_excluded(root)}


def _scan(roots: Mapping[str, Root], settings: Settings) -> tuple[dict[str, Stamp], list[str]]:
    return scan({root: each.exclude for root, each in roots.items()}, outputs=(settings.warehouse, settings.site))


def _why_no_files(roots: Mapping[str, Root], settings: Settings) -> str:
    if patterns := sorted({*settings.exclude, *(pattern for each in roots.values() for pattern in each.exclude)}):
        return f"No file is left to read after excluding {', '.join(patterns)}."
    return no_files(", ".join(roots) or "the remembered paths")


def _without_files(roots: Mapping[str, Root], files: Mapping[str, Stamp]) -> list[str]:
    """A root has files though they are all excluded, or listed under the name of another that it links to."""
    candidates = [root for root in roots if root not in files and not holds_any(root, files)]
    return [root for root in candidates if why_unusable(root) or not scan({root: ()})[0]]


def holds_any(root: str, paths: Mapping[str, object] | set[str]) -> bool:
    folder = os.path.join(root, "")
    return root in paths or any(path.startswith(folder) for path in paths)

"""Generated inputs, kept between runs of the benchmarks."""

import gzip
import hashlib
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

BENCH = Path(__file__).parent


class Archives:
    def __init__(self, cache: Path, seed: int) -> None:
        self._cache = cache
        self._seed = seed

    def generated(self, script: str, **options: object) -> Path:
        """The file or folder that bench/`script`.py writes when given these options."""
        program = BENCH / f"{script}.py"
        options["seed"] = self._seed
        flags = [f"--{name}={value}" for name, value in options.items()]
        version = hashlib.sha256(program.read_bytes()).hexdigest()[:8]
        name = "-".join([script.removeprefix("make_"), *(f"{key}_{value}" for key, value in options.items()), version])
        command = [sys.executable, "-m", f"bench.{script}", *flags]
        return self._cached(
            name, lambda output: subprocess.run([*command, output], cwd=BENCH.parent, check=True, stdout=sys.stderr)
        )

    def gzipped(self, raw: Path) -> Path:
        """A copy of a folder in the cache, with each file compressed."""

        def compress(output: Path) -> None:
            for file in files_in(raw):
                target = output / f"{file.relative_to(raw)}.gz"
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(gzip.compress(file.read_bytes(), compresslevel=6))

        return self._cached("-".join([*raw.relative_to(self._cache).parts, "gzipped"]), compress)

    def _cached(self, name: str, write: Callable[[Path], object]) -> Path:
        folder = self._cache / name
        if not folder.exists():
            print(f"Writing {folder}", file=sys.stderr)
            draft = self._cache / "unfinished"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            write(draft / "data")
            draft.rename(folder)
        return folder / "data"


def files_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]


def size_of(files: Iterable[Path]) -> int:
    return sum(file.stat().st_size for file in files)


def days_of(history: Path) -> list[list[Path]]:
    """The checkpoint and log of each day, in order."""
    logs = sorted(history.glob("*/*.log*"), key=lambda log: (log.parent.name, int(log.name.split(".")[0])))
    return [sorted(log.parent.glob(f"{log.name.split('.')[0]}.*")) for log in logs]


def link_days(days: Iterable[list[Path]], folder: Path) -> Path:
    """Add these days to a history folder, without copying them."""
    for day in days:
        for file in day:
            link = folder / file.parent.name / file.name
            link.parent.mkdir(parents=True, exist_ok=True)
            link.hardlink_to(file)
    return folder

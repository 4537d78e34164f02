"""What the cases share: inputs at the chosen scale, the commands, and measurements that several of them need."""

import itertools
import os
import shutil
import sys
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from bench.archives import BENCH, Archives, days_of, link_days
from bench.measure import Command, Measurement, MissingPeer, best_of

ROOT = BENCH.parent
IVY_LOG = next((ROOT / "tests/data/recording/perf/ivy").rglob("performance"))
FIRST_DAY = date(2024, 12, 20)  # Where make_archive.py starts.


class Built(NamedTuple):
    cost: Measurement
    output: Path  # Holds warehouse/ and site/.


def queuescope(output: Path, *arguments: str | Path) -> Command:
    program = Path(sys.executable).with_name("queuescope")
    return [program, *arguments, "--warehouse", output / "warehouse", "--site", output / "site"]


def cctools(name: str) -> str:
    folders = [os.environ.get("CCTOOLS_BIN", ""), str(ROOT / ".cctools/bin"), os.environ["PATH"]]
    program = shutil.which(name, path=os.pathsep.join(filter(None, folders)))
    if not program:
        raise MissingPeer(f"no {name}: run `make cctools`, or set CCTOOLS_BIN")
    return program


class Workbench:
    def __init__(self, archives: Archives, scratch: Path, scale: float) -> None:
        self.archives = archives
        self.scale = scale
        self.month_days = max(1, round(30 * scale))
        self._folders = (scratch / str(number) for number in itertools.count())
        self._cold: dict[tuple[str | Path, ...], Built] = {}

    def new_folder(self) -> Path:
        folder = next(self._folders)
        folder.mkdir()
        return folder

    def count(self, full_size: int) -> int:
        return max(1, round(full_size * self.scale))

    def cold(self, *arguments: str | Path) -> Built:
        """`queuescope ARGUMENTS` with no earlier output. It is measured once, however many cases ask."""
        if arguments not in self._cold:
            output = self.new_folder()
            cost = best_of(queuescope(output, *arguments), lambda: shutil.rmtree(output))
            self._cold[arguments] = Built(cost, output)
        return self._cold[arguments]

    def history(self, days: int) -> Path:
        """History of this many days, and one more to add later."""
        return self.archives.generated("make_archive", format="history", days=days + 1) / "raw"

    def without_last_day(self, history: Path) -> Path:
        return link_days(days_of(history)[:-1], self.new_folder())

    @cached_property
    def month(self) -> Path:
        return self.without_last_day(self.history(self.month_days))

    @cached_property
    def gzipped_month(self) -> Path:
        return self.without_last_day(self.archives.gzipped(self.history(self.month_days)))

    @cached_property
    def tables(self) -> Path:
        return self.archives.generated("make_archive", format="tables", days=round(12 * self.scale, 3)) / "raw"

    def million_snapshots(self, format: str) -> Path:
        return self.archives.generated("make_archive", format=format, days=round(24 * self.scale, 3), every=60) / "raw"

    @cached_property
    def deltadb_question(self) -> Measurement:
        period = ["--from", str(FIRST_DAY), "--to", str(FIRST_DAY + timedelta(self.month_days)), "--every", "1h"]
        managers = ["--filter", 'type=="wq_master" || type=="vine_manager"']
        outputs = ["--output", "COUNT(name)", "--output", "SUM(tasks_running)", "--output", "SUM(cores_inuse)"]
        return best_of([cctools("deltadb_query"), "--db", self.month, *period, "--epoch", *managers, *outputs])

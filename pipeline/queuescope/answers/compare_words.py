"""A comparison in sentences. A static site can run no Python, so scripts/7-compare-words.js says the same."""

from collections.abc import Sequence

from queuescope.answers.layout import Row
from queuescope.report import readable

# Each part of a run's time: its column, the column of its lead over the first run, and its name.
PARTS = (
    ("startup_s", "startup_behind_s", "start-up"),
    ("staging_part_s", "staging_behind_s", "staging"),
    ("task_part_s", "task_behind_s", "task time"),
    ("failure_part_s", "failure_behind_s", "failures"),
    ("idle_part_s", "idle_behind_s", "idle cores"),
    ("tail_s", "tail_behind_s", "the tail"),
)
_NO_CHANCE = 99  # The `standing` of a run that failed, or had no success.
_TIE = 0.01  # Times, and counts of tasks, that differ by less than this share are told as the same.
_MOST_NAMED = 3


def answer(runs: Sequence[Row]) -> list[str]:
    """Which run finished sooner, by how much, and where the difference lies. `runs` has the best first."""
    first, rival = runs[0], rival_of(runs)
    if first["standing"] == _NO_CHANCE:
        return ["None of these runs finished its work."]
    if rival is None:
        feat = "is the only run that finished its work" if first["completion"] == "finished" else "got furthest"
        return [f"{first['name']} {feat}, in {time(first['finish_s'])}."]
    times = f"{time(first['race_s'])} against {time(rival['race_s'])}"
    if first["is_startup_equal"]:
        times += f" from first dispatch to last result, after an equal start-up of {time(first['startup_s'])}"
    elif first["makespan_s"] and rival["makespan_s"]:
        times += f" ({time(first['makespan_s'])} against {time(rival['makespan_s'])} from the first dispatch)"
    caveat = "" if first["work"] == rival["work"] else ", but with other work"
    if rival["behind_s"] <= _TIE * rival["race_s"]:
        return [f"{first['name']} and {rival['name']} took the same time{caveat}: {times}."]
    verb = "finished" if first["completion"] == "finished" else "ended"
    among = "" if rival is _peers(runs)[-1] else " with the same work"
    slowest = f", the slowest{among}" if rival["place"] > 2 else ""
    lead = f"{first['name']} {verb} {time(rival['behind_s'])} sooner than {rival['name']}{slowest}{caveat}"
    return [f"{lead}: {times}{_split(rival)}.", *_causes(first, rival)]


def rival_of(runs: Sequence[Row]) -> Row | None:
    """The slowest run that got as much of its work done as the first; of those with the same work, if there are any."""
    peers = _peers(runs)
    rivals = [run for run in peers if run["work"] == runs[0]["work"]] or peers
    return rivals[-1] if rivals else None


def _peers(runs: Sequence[Row]) -> list[Row]:
    standing = runs[0]["standing"]
    return [run for run in runs[1:] if run["standing"] == standing != _NO_CHANCE and run["race_s"] is not None]


def _split(rival: Row) -> str:
    if rival["task_behind_s"] is None:
        return "; the records do not say where the difference lies"
    parts = sorted(((rival[column] or 0, name) for _, column, name in PARTS), key=lambda part: -part[0])
    large = [(seconds, name) for seconds, name in parts if abs(seconds) >= 0.05 * rival["behind_s"]]
    rest = rival["behind_s"] - sum(seconds for seconds, _ in large)
    if abs(rest) >= _TIE * rival["behind_s"]:
        large.append((rest, "the rest"))
    behind = [f"{name} ({time(seconds)})" for seconds, name in large if seconds > 0]
    ahead = [f"{time(-seconds)} in {name}" for seconds, name in large if seconds < 0]
    return f"; the difference lies in {_listed(behind)}" + (f", less {_listed(ahead)}" if ahead else "")


def _causes(first: Row, rival: Row) -> list[str]:
    """What held the slower run back, beyond where its time went."""
    told = []
    if _exceeds(rival["mean_task_s"], first["mean_task_s"]):
        told.append(f"tasks took {time(rival['mean_task_s'])} each, against {time(first['mean_task_s'])}")
    if _exceeds(first["tasks_at_once"], rival["tasks_at_once"]):
        told.append(f"{rival['tasks_at_once']:,} ran at once, against {first['tasks_at_once']:,}")
    sentences = [f"In {rival['name']}, {'; '.join(told)}."] if told else []
    shared = {finding["rule"] for finding in first["finding_details"]}
    causes = [finding for finding in rival["finding_details"] if finding["concern"] != "advice"]
    if own := [finding for finding in causes if finding["rule"] not in shared]:
        sentences.append(f"Found in {rival['name']} and not in {first['name']}: {own[0]['title']}.")
    return sentences


def caveats(runs: Sequence[Row]) -> list[str]:
    """How the runs did not do the same work."""
    short = [run for run in reversed(runs) if run["shortfall"]]
    openings = {"failed": "{} failed:", "incomplete": "{} is incomplete:", "finished": "In {},"}
    told = [f"{openings[run['completion']].format(run['name'])} {run['shortfall']}." for run in short[:_MOST_NAMED]]
    if rest := short[_MOST_NAMED:]:
        told.append(f"Tasks did not succeed in {readable.counted(len(rest), 'more run')}.")
    differences = []
    counts = [run["tasks_set"] for run in runs]
    if max(counts) > min(counts) * (1 + _TIE):
        between = f"{counts[0]:,} against {counts[1]:,}" if len(runs) == 2 else f"{min(counts):,} to {max(counts):,}"
        differences.append(f"they had {between} tasks")
    kinds = [set(run["task_kinds"]) for run in runs if run["task_kinds"] is not None]
    if kinds and (odd := sorted(set.union(*kinds) - set.intersection(*kinds))):
        names = [f"“{kind}”" for kind in odd[:_MOST_NAMED]] + ["others"] * (len(odd) > _MOST_NAMED)
        differences.append(
            f"not all have tasks of the {'category' if len(odd) == 1 else 'categories'} {_listed(names)}"
        )
    return [*told, f"The runs did not do the same work: {', and '.join(differences)}."] if differences else told


def scaling(sizes: Sequence[Row]) -> str:
    """Where more workers stop paying. `sizes` are the rows of compare_scaling for one work."""
    smallest, largest = sizes[0], sizes[-1]
    knee = [size for size in sizes if size["pays"]][-1]

    def step(start: Row, end: Row) -> str:
        return (
            f"from {start['pool_size']:,.0f} to {end['pool_size']:,.0f} the makespan goes from"
            f" {time(start['makespan_s'])} to {time(end['makespan_s'])}"
        )

    room = f"room for {knee['pool_size']:,.0f} tasks at once"
    if knee is not largest:
        return f"More workers stop paying at {room}: {step(knee, largest)}."
    efficiency = readable.percent(knee["efficiency"])
    return f"More workers still pay with {room}: {step(smallest, knee)}, at an efficiency of {efficiency}."


def time(seconds: float, like: float | None = None) -> str:
    """Three digits or so, where a run's page gives two. Times to be added up take the unit and digits of `like`."""
    size = abs(like or seconds)
    unit, name = (1, "s") if size < 1000 else (60, "min") if size < 7200 else (3600, "h")
    decimals = 3 if 0 < size < 0.1 else 2 if size / unit < (1 if unit == 1 else 10) else 1 if size / unit < 100 else 0
    return f"{seconds / unit:z,.{decimals}f} {name}"


def _exceeds(one: float | None, other: float | None) -> bool:
    return bool(one and other and one > 1.2 * other)


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))

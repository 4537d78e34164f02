"""Copies of recorded logs for a test to build, and the findings of the run in each folder."""

import json
import lzma
import shutil

LOGS_ALONE = ("performance*", "stats.log*", "*perf*.xz", "*.condor.log.xz", "*.wqlog.xz")


def performance_logs(folder):
    return sorted({path for pattern in LOGS_ALONE for path in folder.rglob(pattern)})


def copy_performance_logs(folder, destination):
    """The same folders, with nothing but their performance logs."""
    for path in performance_logs(folder):
        copy = destination / path.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
    return destination


def lines_of(path):
    return (lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()).decode().splitlines()


def write_later(lines, path, days):
    """Write a performance log as if so many days later, which makes it a run of its own."""
    names = lines[0].lstrip("#").split()
    clocks = [place for place, name in enumerate(names) if name in ("timestamp", "time_when_started", "start_time")]
    rows = [line.split() for line in lines[1:]]
    for row in rows:
        for place in clocks:
            row[place] = str(int(row[place]) + days * 86400 * 10**6)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([lines[0], *map(" ".join, rows), ""]))


def run_in(con, name):
    """The row of `runs` whose files lie in the folder, or have the file name, that holds `name`."""
    query = """
        select to_json(runs) from runs
        semi join (from run_sources where path like '%/' || $name || '/%' or path like '%' || $name) using (run_id)
        order by wall_s desc
    """
    return json.loads(con.execute(query, {"name": name}).fetchone()[0])


def findings_in(con, name):
    """That run's findings, headline first."""
    query = "select to_json(findings) from findings where run_id = ? order by rank"
    return [json.loads(row) for (row,) in con.execute(query, [run_in(con, name)["run_id"]]).fetchall()]


def warnings_in(con, name):
    return [finding["rule"] for finding in findings_in(con, name) if finding["severity"] != "note"]

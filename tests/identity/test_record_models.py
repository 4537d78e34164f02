"""From stored records to runs, model by model: rows in, rows out. Times are seconds from the epoch, unless in µs."""

import pytest

from tests.identity.given import rows

BUCKETS = "time_send, time_receive, time_status_msgs, time_internal, time_polling, time_application"
SECOND = 1_000_000


def test_a_managers_age_is_its_six_buckets_and_unknown_if_one_is_missing():
    records = [f"observed_at, {BUCKETS}", "(moment(7), 1, 2, 4, 8, 16, 32), (moment(8), 1, 2, 4, 8, null, 32)"]
    assert rows("int_aged_records", "clock_us, age_us", stored_records=records) == [
        (7 * SECOND, 63),
        (8 * SECOND, None),
    ]


def test_a_part_has_a_row_for_each_copy_of_a_log_but_one_for_all_polls():
    def record(key, format, path, at, heard="null"):
        return f"('p', '{key}', '{format}', '{path}', null::text, moment({at}), {heard}, 'h', 1, 'x', 'o', 0, 0, 0)"

    records = [
        "part, run_key, format, path, member, observed_at, lastheardfrom,"
        " name, port, project, owner, started_at, time_when_started, time_polling",
        record("polled", "json", "a", 1, heard=1),
        record("polled", "json", "b", 5, heard=5),
        record("asked", "json", "c", 2),
        record("history", "history", "d", 3),
        record("log", "performance_log", "e", 4),
        record("log", "performance_log", "f", 4),
    ]
    columns = "run_key, log_path, is_log, is_in_catalog, epoch(first_at), epoch(last_at), records"
    assert rows("int_part_keys", columns, changed_part_records=records) == [
        ("asked", None, False, False, 2, 2, 1),
        ("history", None, False, True, 3, 3, 1),
        ("log", "e", True, False, 4, 4, 1),
        ("log", "f", True, False, 4, 4, 1),
        ("polled", None, False, True, 1, 5, 2),
    ]


def part_keys(*parts):
    """Each part is its key, format, log path, claimed start in seconds and time polling. All start at second 1,000."""
    return [
        "run_key, format, log_path, time_when_started, time_polling, is_log, is_in_catalog,"
        " log_member, name, port, project, owner, started_at, first_at, last_at, records",
        *(
            f"('{key}', '{format}', '{path}', {claimed * SECOND}, {polling}, {path != ''}, {path == ''},"
            " null::text, 'h', 1, 'x', 'o', moment(1000), moment(1000), moment(1060), 2)"
            for key, format, path, claimed, polling in parts
        ),
    ]


def test_a_key_gathers_its_parts_and_a_log_of_zeros_is_a_categorys():
    parts = part_keys(
        ("run", "json", "", 1000, 5),
        ("run", "history", "", 1000, 5),
        ("log", "performance_log", "/a/perf.gz", 1000, 5),
        ("log", "performance_log", "/b/perf", 1000, 5),
        ("zeros", "performance_log", "/a/merge", 0, 0),
    )
    columns = "run_key, records, formats, list_sort(folders), is_of_category, time_when_started"
    assert rows("int_keys", columns, int_part_keys=parts) == [
        ("log", 4, ["performance_log"], ["/a", "/b"], False, 1000 * SECOND),
        ("run", 4, ["history", "json"], None, False, 1000 * SECOND),
        ("zeros", 2, ["performance_log"], ["/a"], True, None),
    ]


@pytest.mark.parametrize(("claimed", "ahead_s"), [(1300, 0), (1301, 301), (699, -301)])
def test_a_clock_is_wrong_beyond_five_minutes(claimed, ahead_s):
    parts = part_keys(("run", "json", "", claimed, 5))
    assert rows("int_keys", "clock_ahead_us", int_part_keys=parts) == [(ahead_s * SECOND,)]


def status_twins(*keys):
    """Each key is its name, host, claimed start in µs and whether a catalog lists it, in the order first heard."""
    given = [
        "run_key, name, time_when_started, is_in_catalog, first_at, is_log, port, project, owner, started_at",
        *(
            f"('{key}', '{host}', {claimed or 'null'}::bigint, {is_listed}, moment({heard}),"
            " false, 9123, 'x', null::text, moment(5))"
            for heard, (key, host, claimed, is_listed) in enumerate(keys, 10)
        ),
    ]
    return dict(rows("int_status_twins", "run_key, manager_key", int_keys=given))


@pytest.mark.parametrize(
    ("first_start", "host", "start", "leader"),
    [
        (5_000_123, "other", 5_000_123, "z"),
        (5_000_123, "same", None, "z"),
        (5_000_123, "same", 5_000_124, "a"),
        (5_000_123, "other", None, "a"),
        (5_000_000, "other", 5_000_000, "a"),
    ],
)
def test_two_catalog_keys_are_one_manager_by_their_host_or_their_microsecond(first_start, host, start, leader):
    assert status_twins(("z", "same", first_start, True), ("a", host, start, True)) == {"z": "z", "a": leader}


def test_a_manager_asked_directly_joins_a_listed_one_only_if_no_other_fits():
    listed = [("a", "one", 5_000_001, True), ("b", "two", 5_000_002, True)]
    asked = [("exact", "localhost", 5_000_002, False), ("lean", "localhost", None, False)]
    assert status_twins(*listed, *asked) == {"a": "a", "b": "b", "exact": "b", "lean": "lean"}


def log_twins(*logs):
    """Each log is its key, folder, claimed start, and first and last row in µs. A start of 0 makes it a category's."""
    given = [
        "run_key, folders, time_when_started, is_of_category, first_at, last_at, is_log",
        *(
            f"('{key}', ['{folder}'], {claimed or 'null'}::bigint, {claimed == 0},"
            f" make_timestamp({first}), make_timestamp({last}), true)"
            for key, folder, claimed, first, last in logs
        ),
    ]
    return dict(rows("int_log_twins", "run_key, manager_key", int_keys=given))


def test_logs_of_one_start_follow_the_first_and_one_that_states_none_must_share_a_folder():
    assert log_twins(
        ("copied", "/a", 5900, 8000, 9000),
        ("own", "/a", None, 6899, 9000),
        ("too late", "/a", None, 6900, 9000),
        ("moved", "/b", 5900, 8000, 9000),
        ("elsewhere", "/c", None, 6000, 9000),
    ) == {"copied": "own", "own": "own", "moved": "own", "too late": "too late", "elsewhere": "elsewhere"}


def test_a_categorys_log_goes_with_the_overlapping_log_that_began_nearest():
    assert log_twins(
        ("long", "/a", None, 1000, 9000),
        ("near", "/a", None, 4000, 9000),
        ("category", "/a", 0, 5000, 6000),
        ("afterwards", "/a", 0, 9001, 9500),
    ) == {"long": "long", "near": "near", "category": "near", "afterwards": "afterwards"}


def test_a_manager_spans_all_its_keys():
    given = {
        "int_keys": [
            "run_key, is_log, time_when_started, started_at, first_at, last_at",
            "('b', false, null, moment(1), moment(2), moment(5))",
            "('a', false, 1000007, moment(1), moment(3), moment(9))",
            "('log', true, null, moment(4), moment(4), moment(6))",
        ],
        "int_status_twins": ["run_key, manager_key", "('a', 'b'), ('b', 'b')"],
        "int_log_twins": ["run_key, manager_key", "('log', 'log')"],
    }
    columns = "manager_key, run_keys, is_log, time_when_started, first_us / 1e6, last_us / 1e6"
    assert rows("int_managers", columns, **given) == [
        ("b", ["a", "b"], False, 1_000_007, 2, 9),
        ("log", ["log"], True, None, 4, 6),
    ]


def test_a_late_log_could_be_a_run_that_started_about_when_its_age_implies():
    # Opened at 2,000 s with an age of 1,000 s: its manager started by 1,000 s, and at most 120 + 100 s before that.
    runs = {
        "fits": (780, 2000),
        "too old": (779, 3000),
        "over": (900, 1999),
        "later": (2001, 3000),
        "taken": (900, 3000),
    }
    given = {
        "int_managers": [
            "manager_key, run_keys, is_log, time_when_started, started_us, first_us, last_us",
            f"('log', ['log'], true, null::bigint, {2000 * SECOND}, {2000 * SECOND}, {3000 * SECOND})",
            *(
                f"('{key}', ['{key}'], false, null, {start * SECOND}, {start * SECOND}, {end * SECOND})"
                for key, (start, end) in runs.items()
            ),
        ],
        "int_start_matches": ["log_key, status_key", "('other log', 'taken')"],
        "int_aged_records": ["run_key, clock_us, age_us", f"('log', {2000 * SECOND}, {1000 * SECOND})"],
    }
    assert rows("int_counter_candidates", "log_key, status_key", **given) == [("log", "fits")]


@pytest.mark.parametrize(
    ("done_by_run", "matches"),
    [
        ({"a": 15, "behind": 9, "ahead": 21}, ["a"]),
        ({"a": 10, "b": 20}, []),
    ],
)
def test_a_log_is_the_only_run_whose_counters_lie_between_its_rows(done_by_run, matches):
    records = [("log", 100, 10), ("log", 200, 20), *((run, 150, done) for run, done in done_by_run.items())]
    given = {
        "int_aged_records": [
            "run_key, clock_us, age_us, tasks_done, tasks_submitted, tasks_dispatched, workers_joined, bytes_sent,"
            " time_workers_execute, time_send, time_receive, time_status_msgs, time_polling",
            *(f"('{key}', {at * SECOND}, {at * SECOND}, {done}{', 0' * 9})" for key, at, done in records),
        ],
        "int_counter_candidates": [
            "log_key, status_key, status_keys, last_us",
            *(f"('log', '{run}', ['{run}'], {200 * SECOND})" for run in done_by_run),
        ],
    }
    assert rows("int_counter_matches", "log_key, status_key", **given) == [("log", run) for run in matches]


def test_a_log_takes_its_runs_clock_error_and_is_redundant_if_it_adds_no_time():
    # The manager's clock is an hour ahead, and the catalog last heard it at 1,000 s.
    keys = {
        "run": (False, False, 3600 * SECOND, 1000),
        "short": (True, False, "null", 3600 + 1120),
        "long": (True, False, "null", 3600 + 1121),
        "category": (True, True, "null", 9000),
    }
    given = {
        "int_keys": [
            "run_key, is_log, is_in_catalog, is_of_category, clock_ahead_us, last_at, first_at, records, formats",
            *(
                f"('{key}', {is_log}, {not is_log}, {is_of_category}, {ahead}, moment({last}), moment(0), 1, ['f'])"
                for key, (is_log, is_of_category, ahead, last) in keys.items()
            ),
        ],
        "int_record_runs": [
            "run_key, manager_key, run_id",
            "('run', 'run', 'r'), ('short', 'short', 'r'), ('long', 'long', 'r'), ('category', 'long', 'r')",
        ],
        "int_task_keys": ["run_key, run_id, first_at, format", "('tasks', 'r', moment(0), 'transactions_log')"],
        "int_log_names": ["run_id, log_project, log_owner", "('r', 'x', 'o')"],
    }
    assert rows("int_run_keys", "run_key, is_redundant, clock_ahead_us / 1e6, log_project", **given) == [
        ("category", True, 3600, "x"),
        ("long", False, 3600, "x"),
        ("run", False, 0, "x"),
        ("short", True, 3600, "x"),
        ("tasks", False, 3600, "x"),
    ]


def copies(*records):
    """Each record is its id, run key, format, time and time polling, in the order of their lines."""
    given = [
        f"run_id, record_id, run_key, format, observed_at, path, member, line, {BUCKETS}",
        *(
            f"('r', '{name}', '{key}', '{format}', moment({at}), 'f', null::text, {line}, 0, 0, 0, 0, {polling}, 0)"
            for line, (name, key, format, at, polling) in enumerate(records)
        ),
    ]
    keys = ["run_key, is_redundant", "('k', false), ('redundant', true)"]
    return [name for (name,) in rows("int_copies", "record_id", changed_records=given, int_run_keys=keys)]


def test_an_update_is_known_by_its_buckets_or_else_its_time_and_history_gives_it_best():
    assert copies(
        ("poll", "k", "json", 1, 50),
        ("history", "k", "history", 2, 50),
        ("next update", "k", "json", 2, 51),
        ("lean history", "k", "history", 3, "null"),
        ("lean poll", "k", "json", 3, "null"),
        ("next lean poll", "k", "json", 4, "null"),
    ) == ["lean poll", "poll"]


def test_a_logs_last_row_of_an_instant_stands_unless_the_whole_log_is_redundant():
    assert copies(
        ("overwritten", "k", "performance_log", 1, 50),
        ("last", "k", "performance_log", 1, 51),
        ("same buckets", "k", "performance_log", 2, 51),
        ("lean poll", "k", "json", 2, "null"),
        ("repeated", "redundant", "performance_log", 3, 52),
    ) == ["overwritten", "repeated"]

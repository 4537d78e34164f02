"""Which run a transactions log is, and where logs lie and what they are called: rows in, rows out."""

import pytest

from tests.identity.given import rows

SECOND = 1_000_000


def test_the_pieces_of_a_transactions_log_add_up_to_one_copy():
    logs = [
        "run_key, format, path, member, first_line, last_line, has_start, has_end, first_at, last_at,"
        " lines, lines_skipped, pid, is_taskvine",
        "('k', 'transactions_log', '/a.tar', 'tr.gz', 1, 5, true, false, moment(0), moment(4), 5, 0, 7, true)",
        "('k', 'transactions_log', '/a.tar', 'tr.gz', 1, 9, false, true, moment(5), moment(8), 3, 1, 7, true)",
        "('k', 'transactions_log', '/b', null, 1, 2, true, false, moment(0), moment(1), 2, 0, 7, true)",
        "('g', 'task_graph', '/graph', null, 1, 2, false, false, null, null, 2, 0, null, true)",
    ]
    columns = "location, last_line, has_start, has_end, epoch(last_at), lines, lines_skipped"
    assert rows("int_transactions_copies", columns, stored_task_logs=logs) == [
        ("/a.tar/tr", 9, True, True, 8, 8, 1),
        ("/b", 2, True, False, 1, 2, 0),
    ]


@pytest.mark.parametrize(
    ("has_end", "pid", "location", "first", "log_key"),
    [
        (True, 7, "/b/tail", 20, "start"),
        (False, 7, "/a/tail", 21, "start"),
        (True, 7, "/a/tail", 21, "tail"),
        (False, 7, "/b/tail", 21, "tail"),
        (False, 8, "/a/tail", 20, "tail"),
    ],
)
def test_lines_without_a_start_go_with_the_latest_start_of_their_process(has_end, pid, location, first, log_key):
    copies = [
        "run_key, pid, location, has_start, has_end, first_at, last_at, lines_skipped",
        "('older', 7, '/c/log', true, true, moment(0), moment(20), 0)",
        f"('start', 7, '/a/log', true, {has_end}, moment(10), moment(20), 0)",
        f"('tail', {pid}, '{location}', false, false, moment({first}), moment(30), 0)",
    ]
    assert rows("int_transactions_keys", "run_key, log_key", int_transactions_copies=copies) == [
        ("older", "older"),
        ("start", "start"),
        ("tail", log_key),
    ]


def candidates(runs, performance_log="/elsewhere/performance"):
    """Each run is how many µs before the transactions log it started, and whether it has a performance log."""
    given = {
        "int_transactions_keys": [
            "run_key, log_key, first_at, folders, locations",
            "('log', 'log', moment(1000), ['/a'], ['/a/transactions'])",
        ],
        "int_keys": [
            "run_key, time_when_started, started_at, is_log, folders",
            *(
                f"('{run}', {1000 * SECOND - before_us}, null::timestamp, {is_log}, []::text[])"
                for run, (before_us, is_log) in runs.items()
            ),
        ],
        "int_record_runs": ["run_key, run_id", *(f"('{run}', '{run}')" for run in runs)],
        "int_part_keys": ["run_key, log_path, log_member", f"('beside', '{performance_log}', null::text)"],
    }
    return rows("int_transactions_candidates", "run_id, is_at_once, is_soon, is_settled", **given)


def test_a_transactions_log_could_be_a_run_of_two_seconds_ago_or_a_logged_one_of_ten_minutes():
    runs = {
        "at once": (15_000, False),
        "soon": (2 * SECOND, False),
        "not soon": (2 * SECOND + 1, False),
        "logged": (600 * SECOND, True),
        "long ago": (600 * SECOND + 1, True),
    }
    assert candidates(runs) == [
        ("at once", True, True, False),
        ("logged", False, False, False),
        ("soon", False, True, False),
    ]


def test_the_performance_log_beside_it_settles_the_matter_if_it_began_as_soon():
    nearer = {"nearer": (0, True)}
    assert candidates(nearer | {"beside": (SECOND, True)}, "/a/performance.gz") == [("beside", False, True, True)]
    assert candidates(nearer | {"beside": (3 * SECOND, True)}, "/a/performance.gz") == [
        ("beside", False, False, False),
        ("nearer", True, True, False),
    ]


@pytest.mark.parametrize(
    ("format", "at", "dispatched", "done", "has_end", "expected"),
    [
        # Has evidence, log ahead by, log behind by, mean difference over tasks and workers.
        ("performance_log", 22, 2, 0, True, [(True, 0, 0, 0)]),
        ("performance_log", 22, 1, 0, True, [(True, 1, 0, 0.5)]),
        ("performance_log", 22, 5, 0, True, [(True, 0, 3, 1.5)]),
        ("performance_log", 5, 0, 0, True, [(False, 0, 0, 0)]),
        ("performance_log", 31, 3, 0, True, []),
        # A catalog's clock may be 5 s off, and a lean record counts results.
        ("json", 22, 1, 0, True, [(True, 0, 0, 0.5)]),
        ("json", 22, "null", 1, True, [(True, 0, 0, 0)]),
        # A log that has not ended may yet count what the run claims.
        ("json", 30, 9, 0, True, [(True, 0, 6, 3)]),
        ("json", 30, 9, 0, False, [(True, 0, 0, 3)]),
    ],
)
def test_a_runs_counters_are_held_against_the_logs_counts(format, at, dispatched, done, has_end, expected):
    events = [(10, "RUNNING"), (15, "RETRIEVED"), (20, "RUNNING"), (30, "RUNNING")]
    event_columns = "run_key, path, member, line, logged_at, event"
    given = {
        "int_transactions_candidates": ["log_key, run_id, is_settled", "('log', 'r', false)"],
        "int_transactions_keys": ["run_key, log_key, last_at, has_end", f"('log', 'log', moment(30), {has_end})"],
        "int_record_runs": ["run_key, run_id", "('k', 'r')"],
        "int_keys": ["run_key, clock_ahead_us, is_of_category", "('k', 0, false)"],
        "int_aged_records": [
            "run_key, format, clock_us, tasks_dispatched, tasks_done, workers_joined,"
            " age_us, time_when_started, started_at",
            f"('k', '{format}', {at * SECOND}, {dispatched}::int, {done}, 1, null::bigint, 0, moment(0))",
        ],
        "stored_task_events": [
            event_columns,
            *(
                f"('log', '{copy}', null::text, {second}, moment({second}), '{event}')"
                for copy, held in [("whole", events), ("prefix", events[:1])]
                for second, event in held
            ),
        ],
        "stored_worker_events": [
            f"{event_columns}, worker",
            "('log', 'whole', null::text, 1, moment(1), 'CONNECTION', 'w')",
            "('log', 'whole', null, 2, moment(2), 'CONNECTION', '(null)')",
        ],
    }
    columns = "has_evidence, log_ahead_by, log_behind_by, mean_difference"
    assert rows("int_transactions_checks", columns, **given) == expected


def test_an_unmatched_log_is_its_own_run_and_a_graph_needs_a_folder_with_one_run():
    given = {
        "int_transactions_keys": [
            "run_key, log_key, first_at, folders",
            "('log', 'log', moment(0), ['/one', '/two']), ('tail', 'log', moment(5), ['/one'])",
            "('alone', 'alone', moment(9), ['/two'])",
        ],
        "int_transactions_matches": ["log_key, run_id", "('log', 'r')"],
        "stored_task_logs": [
            "run_key, format, path, member",
            "('graph', 'task_graph', '/one/taskgraph', null::text), ('either', 'task_graph', '/two/taskgraph', null)",
            "('stray', 'task_graph', '/none/taskgraph', null)",
        ],
    }
    assert rows("int_task_keys", "run_key, run_id, format", **given) == [
        ("alone", "alone", "transactions_log"),
        ("graph", "r", "task_graph"),
        ("log", "r", "transactions_log"),
        ("tail", "r", "transactions_log"),
    ]


def test_only_the_leading_performance_log_is_a_runs_main_log():
    given = {
        "int_part_keys": [
            "run_key, is_log, log_path, log_member",
            "('lead', true, '/a.tar', 'perf.gz'), ('twin', true, '/a/stats', null), ('polls', false, null, null)",
        ],
        "int_record_runs": [
            "run_key, manager_key, run_id",
            "('lead', 'lead', 'r'), ('twin', 'lead', 'r'), ('polls', 'polls', 'r')",
        ],
        "int_transactions_copies": ["run_key, location", "('tasks', '/a/tr')"],
        "int_task_keys": ["run_key, run_id", "('tasks', 'r')"],
    }
    assert rows("int_log_locations", "run_id, location, is_secondary", **given) == [
        ("r", "/a.tar/perf", False),
        ("r", "/a/stats", True),
        ("r", "/a/tr", True),
    ]


def test_a_runs_path_is_its_main_log_or_taskvines_folder():
    locations = [
        "run_id, location, is_secondary",
        "('queue', '/a/first.tr', true), ('queue', '/a/second.log', false)",
        "('vine', '/b/vine-logs/transactions', true)",
    ]
    assert rows("int_run_paths", "*", int_log_locations=locations) == [("queue", "/a/second.log"), ("vine", "/b")]


def names(location):
    given = {
        "int_log_locations": ["run_id, location, is_secondary", f"('r', '{location}', false), ('r', '/0/x.tr', true)"],
        "stored_run_names": [
            "path, member, project, owner",
            "('/flow/workflow.json', null::text, 'flow', 'writer'), ('/set/workflow.json', null, 'flow', 'writer')",
        ],
        "named_paths": ["path, project, owner", "('/set/', 'wide', 'group'), ('/set/deep', 'narrow', null)"],
    }
    return rows("int_log_names", "log_project, log_owner", **given)


@pytest.mark.parametrize(
    ("location", "project", "owner"),
    [
        ("/set/deep/a.log", "narrow", "group"),
        ("/set/deeper/a.log", "wide", "group"),
        ("/set/a.log", "wide", "group"),
        ("/flow/a.log", "flow", "writer"),
        ("/flow/below/a.log", "a", None),
        ("/blast/align.wqlog.tr", "align", None),
        ("/blast/performance.log", "blast", None),
        ("/blast/vine-run-info/2025-01-01T000000/vine-logs/performance", "blast", None),
    ],
)
def test_a_log_is_named_by_the_settings_then_its_workflow_then_its_path(location, project, owner):
    assert names(location) == [(project, owner)]

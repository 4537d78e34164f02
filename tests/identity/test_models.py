"""The small models of identity: rows in, rows out."""

from tests.identity.given import rows


def test_a_log_matches_by_a_start_within_a_millisecond_that_is_unique_both_ways():
    managers = [
        "manager_key, is_log, time_when_started, started_us",
        "('run', false, 5000900, 5000900), ('log', true, null, 5001899)",
        "('old run', false, 6000000, 6000000), ('late log', true, null, 6001000)",
        "('dated run', false, 7000000, 7000000), ('dated log', true, 7000000, 7000000)",
        "('twin 1', false, 8000000, 8000000), ('twin 2', false, 8000001, 8000001), ('either', true, null, 8000002)",
    ]
    assert rows("int_start_matches", "log_key, status_key", int_managers=managers) == [
        ("dated log", "dated run"),
        ("log", "run"),
    ]


def test_a_transactions_log_takes_the_run_whose_counters_agree_best():
    candidates = [
        "log_key, run_id, apart_us, shares_folder, is_at_once, is_soon, is_settled",
        "('a', 'nearer', 10, false, true, true, false), ('a', 'agreeing', 900, false, true, true, false)",
        "('a', 'less near', 90000, false, false, true, false)",
        "('b', 'sibling', 900, true, true, true, true)",
        "('c', 'silent', 900000, false, false, true, false)",
        "('d', 'damaged', 900, false, true, true, false)",
        "('e', 'stranger', 900, false, true, true, false)",
    ]
    checks = [
        "log_key, run_id, has_evidence, log_ahead_by, log_behind_by, mean_difference",
        "('a', 'nearer', true, 0, 0, 3), ('a', 'agreeing', true, 0, 0, 1)",
        "('a', 'less near', true, 0, 0, 0)",
        "('d', 'damaged', true, 0, 9, 9), ('e', 'stranger', true, 0, 9, 9)",
    ]
    keys = ["run_key, log_key, lines_skipped", *(f"('{key}', '{key}', {int(key == 'd')})" for key in "abcde")]
    given = {"candidates": candidates, "checks": checks, "keys": keys}
    tables = {f"int_transactions_{name}": values for name, values in given.items()}
    assert rows("int_transactions_matches", "*", **tables) == [("a", "agreeing"), ("b", "sibling"), ("d", "damaged")]


def test_a_record_takes_the_id_of_its_catalog_run():
    managers = ["manager_key, run_keys", "('run', ['run', 'twin']), ('log', ['log']), ('late', ['late']), ('x', ['x'])"]
    matches = {
        "int_start_matches": ["log_key, status_key", "('log', 'run')"],
        "int_counter_matches": ["log_key, status_key", "('late', 'other')"],
    }
    assert rows("int_record_runs", "run_key, run_id", int_managers=managers, **matches) == [
        ("late", "other"),
        ("log", "run"),
        ("run", "run"),
        ("twin", "run"),
        ("x", "x"),
    ]

"""The models behind the public tables of traces: rows in, rows out."""

from tests.identity.given import rows

FILES = ["trace, path, member", "('plain', '/a.json', null), ('packed', '/b.tar', 'x.json')"]


def test_a_trace_is_replayed_on_the_clusters_asked_for_else_by_fifo_on_its_own():
    def clusters(asked):
        given = {
            "stored_trace_files": ["path, nodes, node_memory_mb, node_vcores", "('/a.json', 3, 10240, 10)"],
            "replay_clusters": ["policy, nodes, node_memory_mb, node_vcores", asked],
        }
        return rows("int_trace_clusters", "policy, nodes, node_memory_mb, node_vcores", **given)

    assert clusters("(null, null, null, null)") == [("fifo", 3, 10240, 10)]
    assert clusters("('fair', 5, null, 4), ('fair', null, 2048, null)") == [
        ("fair", 3, 2048, 10),
        ("fair", 5, 10240, 4),
    ]


def trace_files(columns, *files):
    """Each file is its path, trace id, content id and nodes. Only /refused.json cannot be replayed, on one node."""
    clusters = [
        "path, trace_id, content_id, nodes, member, format, origin_ms, policy, node_memory_mb, node_vcores",
        *(
            f"('{path}', '{trace}', nullif('{content}', ''), {nodes}, null::text, 'sls', 0, 'fifo', 1024, 1)"
            for path, trace, content, nodes in files
        ),
    ]
    placements = ["path, member, nodes, error", "('/refused.json', null::text, 1, 'too large')"]
    return rows("int_trace_files", columns, int_trace_clusters=clusters, int_trace_placements=placements)


def test_copies_are_one_trace_read_from_the_first_that_has_a_content_id():
    files = [("/a.json", "t", "", 1), ("/b.json", "t", "c", 1), ("/c.json", "t", "c", 1)]
    assert trace_files("trace, trace_id, path, files", *files) == [("b.json", "t", "/b.json", 3)]


def test_namesakes_are_told_apart_by_their_ids_and_other_contents_get_an_id_of_their_own():
    files = [("/a/x.json", "t", "c1", 1), ("/b/x.json", "t", "c2", 1), ("/y.json", "u", "c3", 1)]
    assert trace_files("trace, trace_id", *files) == [("x.json (c2)", "c2"), ("x.json (t)", "t"), ("y.json", "u")]


def test_a_trace_counts_once_for_each_cluster_with_that_clusters_error():
    files = [("/refused.json", "t", "c", 1), ("/refused.json", "t", "c", 2)]
    assert trace_files("trace, files, replay_error", *files) == [
        ("refused.json on 1", 1, "too large"),
        ("refused.json on 2", 1, None),
    ]


def test_only_the_chosen_copy_of_a_trace_gives_jobs():
    jobs = [
        "trace_id, path, member, job_number",
        "('t', '/a.json', null, 1), ('t', '/copy.json', null, 1)",
        "('u', '/b.tar', 'x.json', 2), ('u', '/b.tar', 'copy.json', 2)",
    ]
    assert rows("int_trace_jobs", "*", stored_trace_jobs=jobs, int_trace_files=FILES) == [("packed", 2), ("plain", 1)]


def test_skips_are_the_jobs_left_out_of_the_chosen_copy():
    problems = [
        "path, member, line, kind, message",
        "('/a.json', null, 1, 'skipped', 'header is broken'), ('/a.json', null, 5, 'skipped', 'no tasks')",
        "('/a.json', null, 9, 'repaired', 'a comma'), ('/b.tar', 'copy.json', 5, 'skipped', 'no tasks')",
    ]
    assert rows("int_trace_skips", "*", stored_problems=problems, int_trace_files=FILES) == [("plain", 5, "no tasks")]


def test_a_refused_replay_is_a_problem_unless_it_is_stored_already():
    given = {
        "int_trace_placements": [
            "path, member, line, error",
            "('/new', null::text, 3, 'too large'), ('/old', null, 3, 'too large'), ('/fine', null, null, null)",
        ],
        "stored_problems": [
            "path, member, line, kind, message",
            "('/old', null::text, 3, 'repaired', 'not replayed: too large')",
        ],
    }
    assert rows("int_trace_problems", "*", **given) == [("/new", None, 3, "repaired", "not replayed: too large")]


def test_a_job_is_in_three_scopes_even_without_a_user():
    jobs = ["job_number, queue, user", "(1, 'q', 'u'), (2, 'q', null)"]
    assert rows("int_trace_scopes", "job_number, scope, name", trace_jobs=jobs) == [
        (1, "queue", "q"),
        (1, "trace", None),
        (1, "user", "u"),
        (2, "queue", "q"),
        (2, "trace", None),
        (2, "user", None),
    ]


def test_each_resource_peaks_at_its_own_instant_over_the_whole_trace():
    demand = [
        "trace, scope, containers, memory_mb, vcores",
        "('t', 'trace', 4, 100, 5), ('t', 'trace', 1, 900, 2), ('t', 'trace', 2, 200, 8), ('u', 'queue', 1, 1, 1)",
    ]
    assert rows("int_trace_peaks", "*", trace_demand=demand) == [("t", 4, 900, 8)]


def totals(columns, *jobs):
    """Each job is its copies, its MB-seconds over all of them, and its start and time on an unlimited cluster."""
    scopes = [
        "copies, memory_mb_s, ideal_start_s, ideal_s, trace, scope, name,"
        " tasks, containers, container_s, vcore_s, largest_memory_mb, recorded_wait_s, recorded_s",
        *(f"({job}, 't', 'trace', null, 1, 1, 1, 1, 1, null::double, null::double)" for job in jobs),
    ]
    return rows("int_trace_totals", columns, int_trace_scopes=scopes)


def test_each_copy_counts_as_a_job_in_the_totals():
    columns = "jobs, memory_mb_s, largest_job_share, mean_arrival_gap_s, mean_ideal_s, ideal_makespan_s"
    assert totals(columns, "3, 600, 10, 100", "1, 400, 40, 20") == [(4, 1000, 0.4, 10, 80, 100)]


def test_the_ideal_makespan_leaves_out_empty_jobs_and_is_unknown_if_a_job_never_starts():
    assert totals("ideal_makespan_s", "1, 0, 0, 0", "1, 5, 10, 20") == [(20,)]
    assert totals("ideal_makespan_s", "1, 5, null, 20", "1, 5, 10, 20") == [(None,)]

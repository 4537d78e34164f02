"""Services other than managers, and the hours that the catalog covers: rows in, rows out."""

from tests.identity.given import rows


def test_a_services_update_is_kept_once_and_from_history_if_it_is_there():
    updates = [("json", "a", 1, 1, 9), ("history", "b", 1, 1, 1), ("history", "b", 1, 1, 2)]
    others = [("json", "a", 2, 1, 3), ("json", "a", 1, 2, 4)]
    services = [
        "format, path, port, observed_at, line, type, name,"
        " address, project, owner, version, starttime, fields, member",
        *(
            f"('{format}', '{path}', {port}, moment({at}), {line}, 'chirp', 'h'{', null' * 7})"
            for format, path, port, at, line in updates + others
        ),
    ]
    assert rows("int_services", "port, epoch(observed_at), format, line", stored_services=services) == [
        (1, 1, "history", 2),
        (1, 2, "json", 4),
        (2, 1, "json", 3),
    ]


def test_a_factorys_updates_share_an_id_even_without_a_port():
    services = [
        "update, type, address, port, name",
        "(1, 'wq_factory', '10.0.0.1', null, 'h'), (2, 'wq_factory', '10.0.0.1', null, 'h')",
        "(3, 'wq_factory', '10.0.0.1', -7, 'h'), (4, 'vine_factory', '10.0.0.1', -7, 'h')",
        "(5, 'chirp', '10.0.0.1', 9094, 'h')",
    ]
    columns = "update, min(update) over (partition by factory_id), length(factory_id)"
    assert rows("int_factory_updates", columns, int_services=services) == [
        (1, 1, 12),
        (2, 1, 12),
        (3, 3, 12),
        (4, 4, 12),
    ]


def test_each_file_tells_when_its_services_were_heard_in_each_hour():
    services = [
        "part, observed_at",
        "('a', moment(10)), ('a', moment(3599)), ('a', moment(3600)), ('a', null), ('b', moment(20))",
    ]
    columns = "part, epoch(hour), epoch(begins_at), epoch(ends_at)"
    assert rows("int_part_service_hours", columns, changed_part_services=services) == [
        ("a", 0, 10, 3599),
        ("a", 3600, 3600, 3600),
        ("b", 0, 20, 20),
    ]


def test_an_hour_of_services_reaches_over_all_files():
    parts = ["part, hour, begins_at, ends_at", "('a', 0, 10, 30), ('b', 0, 20, 50), ('b', 3600, 3700, 3800)"]
    assert rows("int_service_hours", "*", int_part_service_hours=parts) == [(0, 10, 50), (3600, 3700, 3800)]


def test_an_hour_is_covered_by_a_listed_manager_or_a_service_but_not_by_a_log():
    given = {
        "int_run_hours": ["hour, is_in_catalog", "(1, true), (2, true), (2, true), (3, false)"],
        "int_service_hours": ["hour", "(2), (4)"],
    }
    assert rows("int_covered_hours", "hour", **given) == [(1,), (2,), (4,)]

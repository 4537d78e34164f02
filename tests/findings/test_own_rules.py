"""A user's rule that does not keep to our severities."""

from queuescope.store.connect import open_warehouse
from tests.report.sites import build_site, failing_manager, run_page, write_poll


def test_an_unknown_severity_is_a_note(tmp_path):
    failing = failing_manager(project="okapi", port=1)
    sound = failing_manager(project="tapir", port=2, tasks_failed=0, tasks_waiting=0)
    write_poll(tmp_path / "raw/poll.json", failing, sound)
    (tmp_path / "models/rules").mkdir(parents=True)
    (tmp_path / "models/rules/greeting.sql").write_text(
        "select run_id, 'info' as severity, 'Hello.' as evidence, 'Carry on.' as advice from run_totals"
    )
    settings = build_site(tmp_path, tmp_path / "raw", models=tmp_path / "models")
    with open_warehouse(settings) as con:
        verdicts = con.execute("select top_rule, severity_rank >= 2 from runs order by project").fetchall()
        greetings = con.execute("select distinct severity, severity_rank from findings where rule = 'greeting'")
        assert greetings.fetchall() == [("note", 1)]
    assert verdicts == [("tasks_failing", True), ("greeting", False)]
    for project in ("okapi", "tapir"):
        assert "Carry on." in run_page(settings, project).read_text()

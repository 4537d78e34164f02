"""Databases of earlier formats. Parquet parts need no step here: a build gives them any columns that they lack."""

import os
import warnings
from pathlib import Path

from duckdb import DuckDBPyConnection

from queuescope.config import Settings
from queuescope.models.graph import Graph
from queuescope.models.sql_files import RULE_PREFIX
from queuescope.models.state import STATE_TABLE, Built, write_state
from queuescope.quoting import quote_name, quote_text
from queuescope.store.engine import connect_to_draft
from queuescope.store.last_build import LastBuild, Part
from queuescope.store.ledger import create_ledger
from queuescope.store.roots import Remembered, Root

# Format 1 did not note which models were a user's. They are all but these.
_OURS_IN_FORMAT_1 = """
    categories changed_part_records changed_records changed_runs changed_snapshots counter_fields coverage_daily
    coverage_gaps factories factory_runs findings fleet_hourly fleet_worker_losses fraction_at gauge_fields grade
    longest_silence_s millionths not_below_zero option_for part_of predicted_duration problems quotient readable_bytes
    readable_count readable_duration readable_number readable_share run_activity run_comparisons run_scaling
    run_situations run_sources run_timeline run_totals run_verdicts running_at runs seconds_between services shortfall
    snapshots sources span_counters span_gauges step_ratio stg_copies stg_counter_matches stg_covered_hours
    stg_factory_updates stg_keys stg_log_names stg_milestones stg_part_keys stg_rule_application_bound
    stg_rule_compute_wasted stg_rule_forgotten stg_rule_idle_beside_backlog stg_rule_idle_workers
    stg_rule_manager_saturated stg_rule_no_workers stg_rule_resource_exhaustion stg_rule_results
    stg_rule_room_to_scale stg_rule_stalled stg_rule_tasks_do_not_fit stg_rule_tasks_failing stg_rule_tasks_too_short
    stg_rule_whole_worker_tasks stg_rule_workers_lost stg_run_hours stg_run_keys stg_situations stg_spans
    stg_start_matches stg_trace_files stg_trace_jobs stg_trace_scopes stg_trace_totals stored_documents stored_files
    stored_problems stored_records stored_run_names stored_services stored_trace_files stored_trace_jobs
    stored_trace_schedule stored_trace_tasks threshold thresholds timeline_step_s trace_arrivals trace_demand
    trace_demand_changes trace_distributions trace_flags trace_jobs trace_queues trace_replay_jobs
    trace_replay_timeline trace_replays trace_schedule trace_stragglers trace_tasks trace_users traces usage_by
    usage_by_owner usage_by_project usage_by_version usage_daily usage_monthly usage_yearly what_if
"""


def read_format_1(con: DuckDBPyConnection) -> LastBuild:
    [(paths, is_samples)] = con.execute("select raw, is_samples from builds").fetchall()
    parts = [Part(name) for (name,) in con.execute("select name from build_parts order by position").fetchall()]
    return LastBuild(1, "", Remembered({path: Root([], os.path.isfile(path)) for path in paths}, is_samples), parts)


def from_format_1(draft: Path, graph: Graph, settings: Settings) -> None:
    """Move what is the user's into a file that DuckDB 1.4 can read. The models then make all the rest again."""
    old = draft.replace(draft.with_name("format_1.duckdb"))
    with connect_to_draft(draft, settings) as con:
        con.execute(f"attach {quote_text(str(old))} as format_1")
        users_models = {}
        for name, kind in con.execute("select name, kind from format_1.build_state where kind != 'audit'").fetchall():
            if kind == "input":
                kind = "view" if name.startswith("stored_") else "table" if name == "thresholds" else "macro"
            model, is_ours = graph.models.get(name), name in _OURS_IN_FORMAT_1.split()
            is_made_again = model is not None and not model.is_ours
            if is_ours or is_made_again or name.startswith(RULE_PREFIX):
                con.execute(f"drop {kind} if exists format_1.{quote_name(name)}")
                if not is_ours and not is_made_again:
                    rule = name.removeprefix(RULE_PREFIX)
                    warnings.warn(f"Your rule {rule} has no findings until you build with --models.", stacklevel=1)
            elif model is None:  # One whose name is now ours makes way, like a table made by hand.
                users_models[name] = Built(kind, f"main.{quote_name(name)}", is_ours=False)
        for table in ("builds", "build_parts", "build_state"):
            con.execute(f"drop table format_1.{table}")
        con.execute(f"copy from database format_1 to {quote_name(draft.stem)}; detach format_1; {STATE_TABLE}")
        write_state(con, users_models)
        create_ledger(con)

"""Replays a Work Queue or TaskVine run's own tasks: on other pools, and with one cause of delay taken away."""

from queuescope.replay.model import PythonModel

_CHANGED = "semi join changed_runs using (run_id)"

MODEL = PythonModel(
    name="int_replays",
    function="queuescope.replay.tasks.scenarios:replays",
    inputs={
        "runs": f"select run_id, attempts, slots, queue_limit from int_replay_runs {_CHANGED} order by run_id",
        "steps": f"""
            select
                position, cold_s, hold_s, send_s, receive_s, size, is_result,
                if(is_by_the_clock, 0, results_before) as results_before,
                if(is_by_the_clock, clock_lag_s, lag_s) as lag_s
            from int_replay_steps {_CHANGED} inner join int_replay_runs using (run_id)
            order by run_id, position
        """,
        "waits": f"select run_id, position, after_position from int_replay_waits {_CHANGED}",
        "pools": f"from int_replay_pools {_CHANGED} order by run_id, cause, at_s",
        "changes": f"from int_replay_changes {_CHANGED} order by run_id, cause, position",
    },
    columns={"run_id": "varchar", "cause": "varchar", "concurrency": "bigint", "predicted_s": "double"},
    incremental="run_id",
    requires=("attempts",),
)

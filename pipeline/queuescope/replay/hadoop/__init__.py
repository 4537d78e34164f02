"""Places the containers of a Hadoop trace on a cluster."""

from queuescope.replay.model import PythonModel

MODEL = PythonModel(
    name="int_trace_placements",
    function="queuescope.replay.hadoop.model:placements",
    inputs={
        "clusters": "from int_trace_clusters",
        "jobs": """
            select path, member, job_number, line, job_id, copies, after_job_id, after_job_number, ideal_start_ms
            from stored_trace_jobs
        """,
        "tasks": """
            select
                path, member, entry, job_number, phase, count, duration_ms, memory_mb, vcores,
                coalesce(delay_ms, 0) as delay_ms
            from stored_trace_tasks
            where phase is not null
        """,
    },
    columns=dict.fromkeys(["path", "member", "error"], "varchar")
    | dict.fromkeys(
        ["nodes", "line", "entry", "copy", "node", "containers", "submit_ms", "ready_ms", "start_ms"], "bigint"
    ),
)

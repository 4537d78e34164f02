"""Places the containers of a Hadoop trace on a cluster."""

from queuescope.replay.model import PythonModel

_OF_CHANGED_FILES = """
    as stored semi join changed_part_trace_files as files
        on stored.path = files.path and stored.member is not distinct from files.member
"""

MODEL = PythonModel(
    name="int_trace_placements",
    function="queuescope.replay.hadoop.model:placements",
    inputs={
        "clusters": "from int_trace_clusters where part in (select part from changed_part_trace_files)",
        "jobs": f"""
            select path, member, job_number, line, job_id, copies, after_job_id, after_job_number, ideal_start_ms
            from stored_trace_jobs {_OF_CHANGED_FILES}
        """,
        "tasks": f"""
            select
                path, member, entry, job_number, phase, count, duration_ms, memory_mb, vcores,
                coalesce(delay_ms, 0) as delay_ms
            from stored_trace_tasks {_OF_CHANGED_FILES}
            where phase is not null
        """,
    },
    columns=dict.fromkeys(["part", "path", "member", "error"], "varchar")
    | dict.fromkeys(
        ["nodes", "line", "entry", "copy", "node", "containers", "submit_ms", "ready_ms", "start_ms"], "bigint"
    ),
    incremental="part",
)

"""The field registry: every manager field's type, unit, kind, old names and meaning, stated once."""

from typing import Literal, NamedTuple

Type = Literal["integer", "real", "text", "json", "boolean"]
Kind = Literal["identity", "gauge", "counter"]


class Field(NamedTuple):
    name: str
    type: Type
    kind: Kind
    unit: str
    meaning: str
    aliases: tuple[str, ...] = ()


def _identity(name: str, type: Type, meaning: str, *aliases: str, unit: str = "") -> Field:
    return Field(name, type, "identity", unit, meaning, aliases)


def _gauge(name: str, unit: str, meaning: str, *aliases: str, type: Type = "integer") -> Field:
    return Field(name, type, "gauge", unit, meaning, aliases)


def _counter(name: str, unit: str, meaning: str, *aliases: str) -> Field:
    return Field(name, "integer", "counter", unit, meaning, aliases)


def _resource(name: str, unit: str, noun: str) -> tuple[Field, ...]:
    return (
        _gauge(f"{name}_total", unit, f"{noun} on all connected workers.", f"total_{name}"),
        _gauge(f"{name}_inuse", unit, f"{noun} allocated to tasks; not measured use.", f"committed_{name}"),
        _gauge(f"{name}_smallest", unit, f"{noun} on the smallest worker; most versions send 0.", f"min_{name}"),
        _gauge(f"{name}_largest", unit, f"{noun} on the largest worker.", f"max_{name}"),
        _gauge(f"tasks_total_{name}", unit, f"{noun} allocated now, plus what waiting tasks declare."),
        _gauge(f"capacity_{name}", unit, f"{noun} that capacity_tasks tasks would hold; NULL after an overflow."),
    )


FIELDS: tuple[Field, ...] = (
    _identity("type", "text", "wq_master for Work Queue, vine_manager for TaskVine."),
    _identity("project", "text", "Name under which the manager advertises; many runs may share it."),
    _identity("owner", "text", "Account that runs the manager."),
    _identity("version", "text", "CCTools version of the manager, as free text."),
    _identity("name", "text", "Host name that the catalog found for the sender."),
    _identity("address", "text", "IP address from which the catalog heard the manager."),
    _identity("port", "integer", "Port on which the manager listens."),
    _identity("starttime", "integer", "Start of the run by the manager's clock, rounded down.", unit="epoch s"),
    _identity(
        "time_when_started", "integer", "Start of the run by the manager's clock.", "start_time", unit="epoch µs"
    ),
    _identity("lastheardfrom", "integer", "Arrival at the catalog; up to a day stale in history.", unit="epoch s"),
    _identity("working_dir", "text", "Working directory of the manager."),
    _identity("priority", "integer", "Priority with which the manager attracts workers."),
    _identity("manager_preferred_connection", "text", "How workers should connect.", "master_preferred_connection"),
    _identity("network_interfaces", "json", "Addresses of the manager's host."),
    _identity("my_manager", "text", "Parent of a foreman; 127.0.0.1:-1 means none.", "my_master"),
    _identity("ssl", "boolean", "Whether workers must connect over TLS."),
    _identity("protocol", "integer", "Version of the protocol between manager and worker."),
    _identity("tlq_url", "text", "Address of the manager's debug log in TLQ."),
    _identity("taskvine_uuid", "text", "Random identifier of a TaskVine manager."),
    _gauge("workers", "workers", "Same as workers_connected."),
    _gauge("workers_connected", "workers", "Workers connected.", "total_workers_connected"),
    _gauge("workers_init", "workers", "Connections that have not yet identified themselves."),
    _gauge("workers_idle", "workers", "Workers with no task.", "workers_ready"),
    _gauge("workers_busy", "workers", "Workers with at least one task.", "workers_active"),
    _gauge("workers_able", "workers", "Workers large enough for the largest task seen; no proof that tasks fit."),
    _gauge("workers_blocked", "hosts", "Names of blocked hosts.", "workers_blacklisted", type="json"),
    _gauge("workers_total", "workers", "Workers, summed as a resource."),
    _gauge("workers_inuse", "workers", "Usually 0; not a count of busy workers."),
    _gauge("workers_smallest", "workers", "Always 0."),
    _gauge("workers_largest", "workers", "Most workers behind one connection; above 1 for a foreman."),
    _counter("workers_joined", "workers", "Workers that connected.", "total_workers_joined"),
    _counter("workers_removed", "workers", "Workers that left, for any reason.", "total_workers_removed"),
    _counter("workers_released", "workers", "Workers that the manager let go, as it does at shutdown."),
    _counter("workers_idled_out", "workers", "Workers that left for lack of work.", "total_workers_idled_out"),
    _counter("workers_lost", "workers", "Connections that broke; time-outs are left out.", "total_workers_lost"),
    _counter(
        "workers_fast_aborted",
        "workers",
        "Workers dropped for being slow; TaskVine's workers_slow.",
        "workers_slow",
        "total_workers_fast_aborted",
    ),
    _counter("workers_blocked_total", "workers", "Times a host was blocked; a performance log's workers_blocked."),
    _gauge("tasks_waiting", "tasks", "Tasks in the queue."),
    _gauge("tasks_on_workers", "tasks", "Tasks dispatched whose outputs have not been fetched."),
    _gauge("tasks_running", "tasks", "Tasks executing; lags in Work Queue, where workers report it."),
    _gauge("tasks_with_results", "tasks", "Tasks finished whose outputs wait to be fetched."),
    _gauge("tasks_left", "tasks", "The application's hint of work not yet submitted."),
    _counter("tasks_submitted", "tasks", "Tasks submitted by the application.", "total_tasks_dispatched"),
    _counter("tasks_dispatched", "attempts", "Attempts sent to workers."),
    _counter("tasks_done", "attempts", "Attempts retrieved, successful or not.", "total_tasks_complete"),
    _counter("tasks_complete", "attempts", "Same as tasks_done."),
    _counter("tasks_failed", "tasks", "Results other than success; a non-zero exit code alone is not one."),
    _counter("tasks_successful", "attempts", "Successful attempts, from TaskVine 7.17."),
    _counter("tasks_cancelled", "tasks", "Tasks that the application withdrew.", "total_tasks_cancelled"),
    _counter("tasks_exhausted_attempts", "attempts", "Attempts that went over a resource limit."),
    _counter("tasks_recovery", "tasks", "Tasks run again to restore lost files.", "recovery_tasks_submitted"),
    _counter("time_send", "µs", "Manager time spent matching tasks to workers and sending them.", "total_send_time"),
    _counter("time_receive", "µs", "Manager time spent fetching outputs.", "total_receive_time"),
    _counter("time_status_msgs", "µs", "Manager time spent on worker messages and new connections."),
    _counter("time_internal", "µs", "Manager time spent on its own bookkeeping."),
    _counter("time_polling", "µs", "Manager time spent waiting for workers: time to spare, not waste."),
    _counter("time_application", "µs", "Time spent in the application, outside the wait call."),
    _counter("time_scheduling", "µs", "The part of time_send spent choosing workers."),
    _counter("time_send_good", "µs", "Always 0."),
    _counter("time_receive_good", "µs", "Time spent fetching the outputs of successful attempts."),
    _counter(
        "time_workers_execute",
        "task-µs",
        "Run time of all retrieved attempts, not weighted by cores.",
        "time_execute",
        "total_execute_time",
    ),
    _counter(
        "time_workers_execute_good",
        "task-µs",
        "Run time of successful attempts.",
        "time_execute_good",
        "total_good_execute_time",
    ),
    _counter(
        "time_workers_execute_exhaustion",
        "task-µs",
        "Run time of attempts that went over a resource limit.",
        "time_execute_exhaustion",
    ),
    _counter("bytes_sent", "bytes", "File bytes that the manager sent to workers.", "total_bytes_sent"),
    _counter("bytes_received", "bytes", "File bytes that the manager fetched from workers.", "total_bytes_received"),
    _gauge("bandwidth", "MB/s", "Bytes over transfer time since the start; a default at first.", type="real"),
    _gauge("capacity_tasks", "tasks", "Tasks the manager thinks it could keep running; 10 is its floor.", "capacity"),
    _gauge("capacity_instantaneous", "tasks", "Capacity judged from the last task alone."),
    _gauge("capacity_weighted", "tasks", "Moving average of capacity_instantaneous."),
    _gauge("manager_load", "fraction", "Busy share of loop passes; 0 in full records.", "master_load", type="real"),
    _gauge("idle_percentage", "fraction", "Share of wall time spent polling, before version 6.", type="real"),
    _gauge("efficiency", "fraction", "An unreliable figure from before version 6; can exceed 1.", type="real"),
    *_resource("cores", "cores", "Cores"),
    *_resource("memory", "MB", "Memory"),
    *_resource("disk", "MB", "Disk"),
    *_resource("gpus", "GPUs", "GPUs"),
    _gauge("inuse_cache", "MB", "Disk that TaskVine workers use for cached files."),
    _gauge("categories", "", "Figures for each task category; they need not add up to the run's.", type="json"),
)

TYPES = {field.name: field.type for field in FIELDS}

# Every spelling of a field, in lower case, to its current name.
CURRENT_NAMES = {spelling: field.name for field in FIELDS for spelling in (field.name, *field.aliases)}

# Disjoint parts of the manager's time, which add up to about its age.
BUCKETS = ("time_send", "time_receive", "time_status_msgs", "time_internal", "time_polling", "time_application")

SYSTEMS = {"wq_master": "work_queue", "vine_manager": "taskvine"}

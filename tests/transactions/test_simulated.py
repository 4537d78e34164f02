"""Simulated runs, written in each generation of the log, are read back as they happened."""

import random
from dataclasses import astuple

import pytest

from bench.make_transactions import GENERATIONS, SECOND, Plan, Run
from queuescope.readers import dispatch
from queuescope.sources import decode

ATTEMPT = (
    "task_id, attempt, category, worker, host, epoch_us(queued_at), epoch_us(dispatched_at), epoch_us(ended_at),"
    " outcome, exit_code"
)


def plan(seed, generation):
    chance = random.Random(seed)
    return Plan(
        tasks=chance.randint(1, 300),
        workers=chance.randint(1, 6),
        seed=seed,
        generation=generation,
        start_us=Plan.start_us + list(GENERATIONS).index(generation) * SECOND,
        trouble=chance.choice([0.001, 0.02, 0.06]),
        categories=("fit", "stage 2", "Ünïcode {x}", "RUNNING"),
    )


PLANS = {f"{generation}-{seed}": plan(seed, generation) for generation in GENERATIONS for seed in range(12)}


@pytest.fixture(scope="module")
def simulated(read_logs):
    runs = {name: Run(plan) for name, plan in PLANS.items()}
    return runs, read_logs({name: "".join(run) for name, run in runs.items()})


@pytest.mark.parametrize("name", PLANS)
def test_the_same_attempts_are_read_back(simulated, name):
    runs, rows = simulated
    assert rows(name, "attempts", ATTEMPT) == sorted(map(astuple, runs[name].attempts))
    assert rows(name, "problems", "line") == []


@pytest.mark.parametrize("name", PLANS)
def test_the_account_agrees_with_the_attempts_and_the_workers(simulated, name):
    _, rows = simulated
    [(offered,)] = rows(name, "workers", "sum(cores * connected_s)")
    [(useful,)] = rows(name, "attempts", "coalesce(sum(run_s), 0)", "outcome = 'succeeded'")
    [account] = rows(name, "run_core_time", "pool_core_s, useful_core_s")
    assert account == (pytest.approx(offered), pytest.approx(useful, abs=0.01))


def test_a_long_log_is_the_same_however_it_is_cut_up(read_logs, monkeypatch):
    runs = [Run(Plan(tasks=300, workers=3, seed=seed, trouble=0.02)) for seed in (1, 2)]
    interleaved = sorted((line for run in runs for line in run), key=lambda line: line[:16])
    monkeypatch.setattr(decode, "BLOCK_BYTES", 1 << 16)
    monkeypatch.setattr(dispatch, "DOCUMENT_CHARS", 1 << 16)
    rows = read_logs({"shared": "".join(interleaved)})
    assert rows("shared", "attempts", ATTEMPT) == sorted(astuple(attempt) for run in runs for attempt in run.attempts)
    assert rows("shared", "problems", "line") == []


def test_no_damage_stops_a_build_or_invents_work(read_logs):
    chance, logs, runs = random.Random(1), {}, {}
    for name, each in PLANS.items():
        runs[name] = Run(each)
        text = bytearray("".join(runs[name]).encode())
        for _ in range(5):
            at, size = chance.randrange(100, len(text)), chance.choice([1, 10, 4096])
            text[at : at + size] = chance.choice([b"", b"\n", bytes(size), chance.randbytes(size)])
        logs[name] = bytes(text)
    rows = read_logs(logs)
    for name, run in runs.items():
        [(attempts, succeeded)] = rows(name, "attempts", "count(*), count(*) filter (outcome = 'succeeded')")
        assert attempts <= len(run.attempts)
        assert succeeded <= sum(attempt.outcome == "succeeded" for attempt in run.attempts)

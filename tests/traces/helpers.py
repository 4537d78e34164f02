import json

from tests.conftest import ROOT

SAMPLE = ROOT / "raw/samples/pages/elastic-yarn-3jobs.txt"


def task(seconds=1, memory=1024, count=1, kind="map", vcores=1):
    return {"c.dur": seconds * 1000, "c.mem": memory, "c.nr": count, "c.type": kind, "c.cores": vcores}


def job(name, *tasks, start=0, queue="q", **more):
    keys = {f"job.{key.replace('_', '.')}": value for key, value in more.items()}
    return {"job.id": name, "job.start.ms": start, "job.queue.name": queue, **keys, "job.tasks": list(tasks)}


def dag(name, *tasks, **more):
    return job(name, *tasks, **more) | {"yarn.sls.am.type": "dag"}


def delayed(seconds, entry):
    return entry | {"container.request.delay": seconds * 1000}


def text_of(*objects):
    return "".join(f"{json.dumps(each)}\n" for each in objects)


def write(path, *objects):
    path.write_text(text_of(*objects))
    return path

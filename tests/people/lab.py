"""A small lab's catalog, from October 2024 to noon on 10 January 2025, in which each person has one story."""

from tests.findings.scripted import save, script

END = 1_736_510_400
DAY = 86_400
FAILING = {"failed": 6}  # Of 8 results a minute, each of 60 s: critical, and 0.1 hours lost a minute.
SHAKY = {"failed": 2}  # A warning.
HOSTILE = "*eve* <b>[x](http://e.example) `id` @all\x1b[31m\n# =1+1"

TODAY = ["zelda", HOSTILE, "yuri"]  # To be contacted, in this order.
OWNERS = [*TODAY, "zelda2", "xavier", "wanda", "victor", "ursula", "tomas"]
PROJECTS = ["quasar", "pulsar", "nebula", "comet", "meteor", "galaxy", "aurora", "eclipse", "stardust"]


def run(owner, project, days_ago, phase=None, minutes=30, **fields):
    """A run that ends this long before the archive does."""
    start = END - round(days_ago * DAY) - 60 * minutes
    return script(project, (phase or {}) | {"minutes": minutes}, start=start, owner=owner, **fields)


def runs():
    return [
        run("zelda", "quasar", 0, FAILING, minutes=120),
        run("zelda", "quasar", 0.5, FAILING),
        run("zelda", "quasar", 11, FAILING),
        run("zelda2", "pulsar", 12),
        run(HOSTILE, "nebula", 0.1, FAILING, minutes=40),
        # Loses more than the hostile name's run does, but only earns a warning.
        run("yuri", "comet", 0.2, SHAKY, minutes=180, type="vine_manager"),
        run("yuri", "comet", 13),
        run("xavier", "meteor", 3, FAILING),
        run("xavier", "meteor", 20),
        *[run("wanda", "galaxy", days, FAILING) for days in (10, 11, 12, 13)],
        *[run("wanda", "galaxy", days) for days in (2, 3, 4, 5)],
        run("victor", "aurora", 85, version="7.3.3"),
        run("ursula", "eclipse", 1.5),
        *[run("tomas", "stardust", 15 + n / 24, minutes=2) for n in range(60)],
    ]


def write(folder, *more):
    folder.mkdir(exist_ok=True)
    return save(folder, [*runs(), *more])

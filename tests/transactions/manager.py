"""A TaskVine or Work Queue application, run by the Python that comes with CCTools. It prints its port."""

import sys

from ndcctools import taskvine, work_queue

if sys.argv[1] == "taskvine":
    manager, make_task = taskvine.Manager(port=0), taskvine.Task
else:
    manager, make_task = work_queue.WorkQueue(port=0, stats_log="stats.log", transactions_log="tr.log"), work_queue.Task
print(manager.port, flush=True)
for command in sys.argv[2:]:
    manager.submit(make_task(command))
while not manager.empty():
    manager.wait(1)

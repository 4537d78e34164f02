"""A small Work Queue application, run by the Python that comes with CCTools. It prints its port, then its count."""

import sys

from ndcctools import work_queue

queue = work_queue.WorkQueue(port=0, name="fetch-test")
print("port", queue.port, flush=True)
for _ in range(int(sys.argv[1])):
    queue.submit(work_queue.Task("true"))
while not queue.empty():
    queue.wait(1)
print("done", queue.stats.tasks_done, flush=True)
del queue  # Sends the last update.

"""Simulations, run as models. A module listed here must be quick to import, so it names its function as text."""

from queuescope.replay import hadoop, tasks
from queuescope.replay.model import PythonModel

MODELS: tuple[PythonModel, ...] = (hadoop.MODEL, tasks.MODEL)

"""queuescope: scheduler snapshots in, a warehouse and a report out."""

__version__ = "0.1.0"

"""Hadoop workload traces: reading them, and replaying them on a model cluster."""

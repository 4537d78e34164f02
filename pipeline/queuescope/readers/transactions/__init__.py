"""Transactions logs, and the task graphs that lie beside them."""

"""Whole processes, timed side by side with their peers. Run `python -m bench --help`."""

"""Performance logs, and the workflow.json that names their runs."""

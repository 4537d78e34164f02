"""The graph and runner of SQL and Python models, and the dictionary."""

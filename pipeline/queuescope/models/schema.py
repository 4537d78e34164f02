"""The schema that holds what users do not query, so that `show tables` lists only what they do."""

INTERNAL = "internal"
REACH_INTERNALS = f"set search_path = 'main,{INTERNAL}'"

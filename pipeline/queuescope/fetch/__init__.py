"""From a catalog server into the archive. This is the only code that adds to `raw/`."""

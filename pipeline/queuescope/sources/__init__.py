"""List, unpack and decode raw files."""

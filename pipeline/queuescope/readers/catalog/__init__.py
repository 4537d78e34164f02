"""Catalog records: exports, saved pages and history."""

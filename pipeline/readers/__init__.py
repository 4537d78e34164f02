"""Readers: documents in, stored tables out. They open no file and compute no metric."""

from pipeline.readers.dispatch import SCHEMAS, Document, read_documents
from pipeline.units import unit_of

__all__ = ["SCHEMAS", "Document", "read_documents", "unit_of"]

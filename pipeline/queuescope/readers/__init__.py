"""Readers: documents in, stored tables out. They open no file and compute no metric."""

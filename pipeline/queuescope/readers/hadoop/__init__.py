"""Hadoop SLS and Rumen traces."""

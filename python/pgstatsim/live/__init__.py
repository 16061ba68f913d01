"""Experiments on throw-away PostgreSQL servers."""

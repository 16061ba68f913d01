"""Exports of pg_stat_statements and of its info view."""

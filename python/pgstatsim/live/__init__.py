"""Starts throw-away PostgreSQL servers, and drives them with pgbench."""

"""Runs that come as a table or as a list of numbers."""

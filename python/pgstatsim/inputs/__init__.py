"""Turns the files that a scenario names into what the core takes."""

"""Scenarios and their TOML files."""

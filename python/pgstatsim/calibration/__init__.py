"""Finds the costs of this machine."""

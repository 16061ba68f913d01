"""Turns a file's bytes into text, for every reader."""

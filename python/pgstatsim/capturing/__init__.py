"""Saves the statistics of a live server, where it changes nothing."""

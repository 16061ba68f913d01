"""Whether the difference between benchmark runs is real."""

"""Shows what is read from a file."""

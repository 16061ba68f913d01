"""Opens the results that this and earlier releases have written."""

"""Readers of the files that users bring, in the forms in which they save them."""

"""Opens any file: it shows what is read from it, or gives a stored result back."""

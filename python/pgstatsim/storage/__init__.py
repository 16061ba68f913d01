"""Where the program's own files go, which formats they have, and how they are written."""

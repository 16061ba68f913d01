"""Whether the module hurts a server, and what to change."""

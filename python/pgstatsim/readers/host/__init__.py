"""What describes a server: its settings and its processors."""

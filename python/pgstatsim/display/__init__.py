"""What all results share, and how they are shown: as text, as HTML and as plots."""

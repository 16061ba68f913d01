"""How results are shown: as text, as HTML and as plots."""

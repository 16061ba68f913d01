"""Measured cases beside their predictions, and the fit of machine profiles to them."""

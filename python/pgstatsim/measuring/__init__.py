"""Measures a difference on throw-away servers, and holds it against the model."""

"""Finds a table in a text, in any of the forms that psql and spreadsheets write."""

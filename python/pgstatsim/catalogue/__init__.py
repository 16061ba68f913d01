"""The shipped machine profiles, and the one that is nearest to another machine."""

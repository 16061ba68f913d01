"""A stretch of simulated time, backend by backend."""

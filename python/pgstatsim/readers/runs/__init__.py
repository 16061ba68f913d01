"""The results of benchmarks."""

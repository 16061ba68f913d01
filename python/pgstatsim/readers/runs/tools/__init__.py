"""The results of benchmarks other than pgbench."""

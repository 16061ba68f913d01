"""What pgbench prints and logs."""

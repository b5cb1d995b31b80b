"""What makes the algorithms fast and safe to run: compilation, vector lanes, threads and memory limits."""

"""Side-by-side timings. Run one as `python -m benchmarks.NAME`."""

"""The DuckDB file, what lands in it, and running dbt on it."""

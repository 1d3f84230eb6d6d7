"""Leakage and quality checks, judged by Great Expectations."""

"""Prefect flows: the order of steps, retries and fan-out."""

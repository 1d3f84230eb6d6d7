"""The minute study: its rows, folds and models."""

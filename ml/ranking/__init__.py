"""The ranking study: one score for every stock on each decision date."""

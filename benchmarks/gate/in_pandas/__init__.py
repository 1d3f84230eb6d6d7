"""The gate's battery rewritten in pandas, for `foldhouse.check_leaks`."""

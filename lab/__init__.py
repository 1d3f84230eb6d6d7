"""`foldhouse.open`: the commands as methods, for notebooks and scripts."""

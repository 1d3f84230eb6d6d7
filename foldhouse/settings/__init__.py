"""Typed settings. Flags override FOLDHOUSE_* variables, which override foldhouse.toml."""

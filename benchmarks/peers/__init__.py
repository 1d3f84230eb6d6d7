"""Foldhouse against Qlib, mlforecast and TA-Lib. The modules under `drivers` run in the peers' own environment."""

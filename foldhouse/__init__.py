"""Foldhouse: a research warehouse that tells you whether a forecast is real."""

import os
import sys

__version__ = "0.2.0"

# The libraries read these as they are imported, so they are set before anything else runs.
os.environ.update(
    DO_NOT_TRACK="1",
    DBT_SEND_ANONYMOUS_USAGE_STATS="false",
    GX_ANALYTICS_ENABLED="false",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
)
# There XGBoost and PyTorch each load an OpenMP of their own, and the two crash once either starts threads.
if sys.platform == "darwin":
    os.environ.setdefault("OMP_NUM_THREADS", "1")


# Imported when first asked for, so that `import foldhouse` stays quick.
_PUBLIC = {
    "check_leaks": "foldhouse.expectations.feature_files.any_function:check_leaks",
    "open": "foldhouse.lab.opening:open",
}


def __getattr__(name: str) -> object:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'foldhouse' has no attribute {name!r}")
    from pkgutil import resolve_name

    return resolve_name(_PUBLIC[name])


def __dir__() -> list[str]:
    return [*globals(), *_PUBLIC]

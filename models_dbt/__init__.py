"""The dbt project: every feature, target and metric, in SQL."""

import hashlib
from pathlib import Path

PROJECT = Path(__file__).parent


def project_hash() -> str:
    digest = hashlib.sha256()
    folders = (PROJECT / name for name in ("macros", "models", "seeds", "tests"))
    for path in [PROJECT / "dbt_project.yml", *sorted(p for f in folders for p in f.rglob("*.*"))]:
        digest.update(bytes(path.relative_to(PROJECT)) + path.read_bytes())
    return digest.hexdigest()

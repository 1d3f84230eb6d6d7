import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDERS = ("foldhouse", "cli", "expectations", "flows", "lab", "ml", "models_dbt", "reports", "warehouse")


def test_the_wheel_holds_every_source_file_under_one_import_name(tmp_path):
    source = tmp_path / "source"
    made = shutil.ignore_patterns("__pycache__", "target", "logs", ".*")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=made)
    expected = {
        f"foldhouse/{path.relative_to(source).as_posix().removeprefix('foldhouse/')}"
        for path in source.rglob("*.*")
    }
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)

    build = "from setuptools.build_meta import build_wheel; build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)

    [wheel] = tmp_path.glob("*.whl")
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected

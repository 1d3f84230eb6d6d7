"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_example_feature_and_model_run(market, foldhouse, query, tmp_path, monkeypatch):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL))
    (market.features / "momentum.sql").write_text(blocks["sql"])
    (tmp_path / "my_model.py").write_text(blocks["python"])
    monkeypatch.chdir(tmp_path)

    done = foldhouse(*shlex.split(blocks["sh"].replace("AAPL", "A"))[1:])

    assert done.status == 0, done.err
    assert "adds momentum_60, below_high, gap_in_ranges" in done.out
    assert query("select n from metrics.model_comparison where model = 'Bayes'") == [(220,)]

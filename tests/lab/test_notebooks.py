"""The examples, in a real kernel with its event loop running."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

EXAMPLES = Path(__file__).parents[2] / "examples"
# Run after each notebook's own cells.
CHECKS = {
    "your_own_model": """
verdicts = run.verdicts.set_index(["ticker", "model"]).magnitude
assert verdicts["PLANTED", "Carry"] == "skill" and "skill" not in set(verdicts["NOISE"]), verdicts
assert not run.verdicts.too_good_to_be_true.any()
assert not foldhouse.check_leaks(make_features, lab.sql("select ticker, date, close from raw.daily_bars")).passed
""",
    "rank_stocks": """
assert scored.summary.rank_ic.item() > 0.05
assert len(run.added_value) and "skill" not in set(run.added_value.verdict), run.added_value
""",
}
SHOW_EVERY_BAR = "import foldhouse.progress; foldhouse.progress.SECONDS_BEFORE_BAR = 0"


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.ipynb")), ids=lambda path: path.stem)
@pytest.mark.slow
def test_an_example_runs_with_progress_bars_and_shows_its_verdict(path, tmp_path):
    notebook, cell = nbformat.read(path, as_version=4), nbformat.v4.new_code_cell
    notebook.cells = [cell(SHOW_EVERY_BAR), *notebook.cells, cell(CHECKS[path.stem])]
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for each in notebook.cells for output in each.get("outputs", ())]
    pages = [output.get("data", {}).get("text/html", "") for output in outputs]
    assert any("<h3>" in page and "SIMULATED" in page for page in pages)
    printed = "".join(output.get("text", "") for output in outputs)
    assert "% |" in printed and "Warning" not in printed and "Traceback" not in printed

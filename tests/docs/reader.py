"""A reader who follows one page from top to bottom, in a folder with a workspace and the example files.

| block | what is done with it |
|---|---|
| `sh` | each command is run, unless `ONLY_PARSED` or `NOT_RUN` gives a reason |
| `sql` | a query must give rows; a feature, which has `{{` or names its file, is saved and built |
| `toml` | it is read as the settings file |
| `json` | it is saved as a suite, which must pass a build |
| `python` | it is run; one that names its file is saved too |
| `text output` | the block before must have printed these lines. `text output within 10%` allows more than 0.2% |
| `text` | nothing |
"""

import importlib.util
import re
import runpy
from itertools import cycle, takewhile
from pathlib import Path
from unittest.mock import patch

import pytest
import typer

from foldhouse.cli.main import app
from foldhouse.cli.studies.options import given_settings
from foldhouse.ml.daily.registry import choose_models
from foldhouse.ml.decomposition.models import choose_pairs
from foldhouse.settings.loading import load_settings
from foldhouse.workspace import Workspace
from tests.docs.pages import ROOT, commands_of

# The real command line parses these and checks their settings.
ONLY_PARSED = {
    r"foldhouse (fetch|.* --fetch)\b": "needs a service",
    r"foldhouse .*cluster\.address=": "needs a cluster",
    r"foldhouse (serve|docs|.* --watch)\b": "goes on until Ctrl-C",
    r"foldhouse (-w \S+ )?demo$": "has made the workspace that every page starts from",
    r"foldhouse (calibrate|run (revenue|minute|decomposition))\b": "trains for minutes",
    r"foldhouse run daily .*--models \S*(bilstm|transformer|stack|all)": "trains networks for minutes",
}
NOT_RUN = {
    r"source \.venv/bin/activate$": "the tests run in that environment",
    r".*\bpip install ": "needs the package index",
    r"cd models_dbt && dbt build$": "test_dbt_by_hand.py runs it, outside the checkout",
    r"(prefect|dask) ": "tests/flows starts these servers",
    r"python -c .* > epochs\.json$": "only writes the input of a benchmark",
}


class Reader:
    def __init__(self, foldhouse, workspace, run_ids, monkeypatch, capsys):
        self.foldhouse, self.workspace = foldhouse, workspace
        self.monkeypatch, self.capsys = monkeypatch, capsys
        self.run_ids = cycle(run_ids)
        self.printed = self.variables = ""
        self.names = {"__name__": "__main__"}
        self.has_unbuilt_features = False

    def follow(self, blocks):
        for block in blocks:
            try:
                assert block.language in ("sh", "sql", "toml", "json", "python", "text"), (
                    "name the block's language"
                )
                getattr(self, block.language)(block)
            except BaseException as error:
                error.add_note(f"in the block at {block.place}")
                raise
        if self.has_unbuilt_features:
            self._run("build", "--ticker", "AAPL")

    def sh(self, block):
        self.printed = ""
        for words in commands_of(block.text):
            variables = list(takewhile(re.compile(r"[A-Z_]+=").match, words[words[0] == "export" :]))
            with self.monkeypatch.context() as patch:
                for variable in variables:
                    patch.setenv(*variable.split("=", 1))
                if words[0] == "export":
                    load_settings(self.workspace)
                else:
                    self._command(words[len(variables) :])

    def sql(self, block):
        self.printed = ""
        if block.file_name or "{{" in block.text:
            (self.workspace.root / (block.file_name or "features/example.sql")).write_text(block.text)
            self.has_unbuilt_features = True
        elif block.text.startswith("set variable"):
            self.variables += block.text
        else:
            self._run("sql", self.variables + block.text)

    def toml(self, block):
        elsewhere = Workspace.at("elsewhere")  # so that no later command fetches or connects because of it
        elsewhere.create()
        elsewhere.settings_file.write_text(block.text)
        load_settings(elsewhere)

    def json(self, block):
        self.workspace.expectations.mkdir(exist_ok=True)
        (self.workspace.expectations / "example.json").write_text(block.text)
        self.has_unbuilt_features = True

    def python(self, block):
        if block.file_name:
            Path(block.file_name).write_text(block.text)
            runpy.run_path(block.file_name, run_name="__main__")
        else:
            exec(compile(block.text, block.place, "exec"), self.names)
        self.printed = self.capsys.readouterr().out

    def text(self, block):
        if block.remark:
            tolerance = float(re.fullmatch(r"output(?: within (\d+)%)?", block.remark)[1] or 0.2) / 100
            printed = [_cells(line) for line in self.printed.splitlines()]
            for line in block.text.splitlines():
                expected = [
                    pytest.approx(x, rel=tolerance) if isinstance(x, float) else x for x in _cells(line)
                ]
                assert expected in printed, f"{line}\nis not in\n{self.printed}"

    def _command(self, words):
        line = " ".join(words)
        if any(re.match(pattern, line) for pattern in NOT_RUN):
            return
        if words[0] == "make":
            assert re.search(f"(?m)^{words[1]}:", (ROOT / "Makefile").read_text()), line
        elif line.startswith("python -m benchmarks."):
            assert importlib.util.find_spec(words[2]), line
        else:
            assert words[0] == "foldhouse", f"{line}\nGive the reason for not running it in NOT_RUN."
            arguments = takewhile(lambda word: word not in (">", "|"), words[1:])
            arguments = [next(self.run_ids) if word == "RUN" else word for word in arguments]
            if any(re.match(pattern, line) for pattern in ONLY_PARSED):
                parse(arguments)
            else:
                self._run(*arguments)

    def _run(self, *arguments):
        outcome = self.foldhouse(*arguments)
        assert outcome.status == 0, f"{arguments}\n{outcome.err}"
        self.printed += outcome.out
        if arguments[0] == "sql":
            heading_lines = 1 if "--format" in arguments else 2
            assert len(outcome.out.splitlines()) > heading_lines, f"no rows from {arguments[1:]}"
        if arguments[0] in ("build", "forecast") or arguments[:2] in (("run", "daily"), ("run", "ranking")):
            self.has_unbuilt_features = False


def parse(arguments):
    """Everything that the command line does before it starts work."""
    with patch.object(typer.core.TyperCommand, "invoke", lambda _, context: _check_settings(context)):
        typer.main.get_command(app).main(arguments, standalone_mode=False)


def _check_settings(context):
    if "assignments" in context.params:
        study = context.info_name if context.parent.info_name == "run" else "daily"
        models = getattr(given_settings(context, study), study).models
        # The other studies' settings know their own models.
        {"daily": choose_models, "decomposition": choose_pairs}.get(study, list)(models)


def _cells(line):
    return [float(word) if re.fullmatch(r"-?\d+\.\d+", word) else word for word in line.split()]

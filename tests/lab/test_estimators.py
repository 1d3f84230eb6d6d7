"""When two estimator objects are the same trial, and when they are not."""

import pickle
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from foldhouse.errors import InputError
from foldhouse.lab.estimators import model_names
from foldhouse.ml.daily.models.external import UserCode
from foldhouse.settings.daily import DailySettings
from foldhouse.workspace import Workspace

CELL = """
import numpy as np
from dataclasses import dataclass
from sklearn.base import BaseEstimator

SHRINK = 0.5

def shrunk(value):
    return SHRINK * value if "mean" in {"mean", "median", "mode"} else 0

@dataclass
class Mean(BaseEstimator):
    power: int = 1

    def fit(self, X, y):
        self.mean_ = super().__getattribute__("power") * np.mean(y)
        return self

    @property
    def level(self):
        return shrunk(self.mean_)

    def predict(self, X):
        return np.array([self.level for _ in X])

model = Mean()
"""
X, Y = np.eye(3), np.array([1.0, 2, 3])


def run_cell(text, name="cell"):
    exec(compile(text, name, "exec"), names := {"__name__": "__main__"})
    return names


@pytest.fixture
def saved(workspace):
    return lambda estimator: UserCode.read(model_names(workspace, [estimator])[0])


def test_a_cell_that_is_run_again_or_elsewhere_is_the_same_trial(saved, workspace):
    first = saved(run_cell(CELL)["model"])
    again = run_cell(f"# a remark\n\n{CELL}", "another cell")["model"].fit(X, Y)
    assert saved(again).identity == first.identity
    script = f"{CELL}\nfrom foldhouse.lab.estimators import model_names, Workspace\n"
    script += f"print(*model_names(Workspace.at({str(workspace.root)!r}), [model]))"
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert UserCode.read(printed.strip()).identity == first.identity


def test_a_class_is_the_same_trial_once_its_annotations_have_been_read(saved):
    model = run_cell(CELL.replace("@dataclass", ""))["model"]
    first = saved(model)
    assert type(model).__annotations__ == {"power": int}
    assert saved(model).identity == first.identity


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Mean()", "Mean(2)"),
        ("= 0.5", "= 0.6"),
        ("SHRINK *", "SHRINK +"),
        ("np.mean", "np.median"),
        ("(self.mean_)", "(1)"),
    ],
)
def test_any_edit_is_another_trial(saved, old, new):
    assert (
        saved(run_cell(CELL.replace(old, new))["model"]).identity != saved(run_cell(CELL)["model"]).identity
    )


def test_a_lambda_in_a_pipeline_counts_by_its_code(saved):
    def pipeline(function):
        return saved(make_pipeline(FunctionTransformer(function), Ridge())).identity

    assert pipeline(lambda x: x + 1) == pipeline(lambda x: x + 1) != pipeline(lambda x: x + 2)


def test_a_run_leaves_the_users_class_reading_their_variables(saved):
    names = run_cell(CELL)
    copy = pickle.loads(saved(names["model"]).source)
    names["SHRINK"] = 1
    assert (copy.fit(X, Y).level, names["model"].fit(X, Y).level) == (1, 2)


def test_a_module_of_the_users_is_saved_whole_and_its_edits_count(saved, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    versions = []
    for text in (CELL, CELL.replace("= 0.5", "= 0.25")):
        (tmp_path / "my_models.py").write_text(text)
        versions.append(saved(__import__("my_models").model))
        del sys.modules["my_models"]
    assert [pickle.loads(code.source).fit(X, Y).level for code in versions] == [1, 0.5]
    assert "my_models" not in sys.modules


def test_what_an_estimator_has_learnt_is_dropped(saved):
    assert not hasattr(pickle.loads(saved(Ridge().fit(X, Y)).source), "coef_")


def test_objects_are_named_by_class_or_key_and_a_name_is_no_trial(tmp_path):
    given = ["zero", Ridge(1), Ridge(2), {"strong": Ridge(2)}]
    _, *references = DailySettings(models=model_names(Workspace.at(tmp_path / "a, b"), given)).models
    codes = [UserCode.read(reference) for reference in references]
    assert [code.attribute for code in codes] == ["Ridge", "Ridge_2", "strong"]
    assert codes[0].identity != codes[1].identity == codes[2].identity


def test_what_cannot_be_saved_is_refused_by_name(saved):
    with pytest.raises(InputError, match=r"PosixPath is no estimator"):
        saved(Path())
    holder = type("Holder", (), {"fit": None, "predict": None, "lock": threading.Lock()})
    with pytest.raises(InputError, match=r"Holder cannot be saved .*inside fit"):
        saved(holder())

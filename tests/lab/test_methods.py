import inspect
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import typer
from sklearn.linear_model import Ridge

import foldhouse as package
from benchmarks.common.markets import random_bars
from foldhouse.cli.main import app
from foldhouse.errors import FoldhouseError, InputError
from foldhouse.lab.arguments import read_options
from foldhouse.lab.opening import Lab
from tests.stand_ins import StandIn

BARS = random_bars(["A", "B"], days=30)[["ticker", "date", "close", "volume"]].astype(
    {"date": "datetime64[s]"}
)
ONE = BARS[BARS.ticker == "A"].drop(columns="ticker")
SCRIPT = """
import numpy as np
import foldhouse
from foldhouse.flows.compute import workers

workers.COST_OF_STARTING_WORKERS = 0
print("started")

class Mean:
    def fit(self, X, y):
        self.mean = y.mean()

    def predict(self, X):
        return np.full(len(X), self.mean)

lab = foldhouse.open({root!r})
print(len(lab.run("daily", tickers="A", models=[Mean()], jobs=2).predictions))
"""


@pytest.fixture
def lab(workspace):
    return package.open(workspace.root)


def commands(group=None, words=()):
    group = group or typer.main.get_command(app)
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if hasattr(command, "list_commands"):
            yield from () if name == "run" else commands(command, (name,))
        else:
            yield "_".join([*words, name]), command


@pytest.mark.parametrize(("name", "command"), list(commands()), ids=lambda value: str(value)[:20])
def test_every_command_is_a_method_with_every_option(name, command):
    taken = set(inspect.signature(getattr(Lab, name)).parameters)
    if "reading" in taken:
        taken |= set(inspect.signature(read_options).parameters)
    elsewhere = {"undo": {"list"}, "sql": {"format"}, "fetch_prices": {"ticker"}, "fetch_macro": {"ticker"}}
    options = {each.opts[0][2:].replace("-", "_") for each in command.params if each.opts[0].startswith("--")}
    missing = {option for option in options if not {option, f"{option}s"} & taken}
    assert "settings" in taken or missing <= elsewhere.get(name, set())


def test_importing_foldhouse_imports_no_library():
    script = "import sys, foldhouse; assert 'open' in dir(foldhouse); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "pandas", "duckdb", "pydantic", "typer"} & set(loaded.split())


def test_every_shape_of_frame_gives_the_same_bars(lab, tmp_path):
    assert list(lab.load_prices(BARS).added) == [30, 30]
    by_ticker = {
        name: own.set_index("date").drop(columns="ticker").rename_axis(None)
        for name, own in BARS.groupby("ticker")
    }
    BARS.to_csv(tmp_path / "bars.csv")
    shapes = [
        by_ticker,
        pd.concat(by_ticker),
        pd.concat(by_ticker, axis=1).swaplevel(axis=1),
        {name: own.tz_localize("America/New_York") for name, own in by_ticker.items()},
        BARS.astype({"ticker": "category", "volume": "Float64"}).sample(frac=1, random_state=0),
        [own for _, own in BARS.groupby("ticker")],
        pa.Table.from_pandas(BARS),
        str(tmp_path / "bars.csv"),
        tmp_path.glob("*.csv"),
    ]
    for shape in shapes:
        loaded = lab.load_prices(shape)
        assert list(loaded.unchanged) == [30, 30] and loaded.load_id.isna().all()
    assert list(lab.changes().summary) == ["A, B from DataFrame"]
    assert lab.sql("select count(*) as n from raw.daily_bars where ticker = ?", ["A"]).n.item() == 30
    lab.remove_ticker("A")
    assert list(lab.undo().kind) == ["remove"] and len(lab.sql("from raw.daily_bars")) == 60


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda lab: lab.load_prices(np.ones((3, 3))), "Pass a DataFrame, a path"),
        (lambda lab: lab.load_prices(None), "type NoneType"),
        (lambda lab: lab.load_prices(BARS[:0]), "has no rows"),
        (lambda lab: lab.load_prices(ONE), "Add a ticker column, or pass ticker=NAME"),
        (lambda lab: lab.load_prices(BARS.drop(columns="close")), 'column={"close": "NAME"}'),
        (lambda lab: lab.load_prices(ONE.assign(close=[1.0, "x"] * 15), ticker="A"), "line 2: .*'x'"),
        (lambda lab: lab.load_prices(BARS, colum={}), "Unknown argument colum. Did you mean column"),
        (lambda lab: lab.load_prices(BARS, ticker=["A"]), r"ticker = \['A'\]: .*string"),
        (lambda lab: lab.load_macro(ONE.set_index("date").close.rename(None)), "pass series=NAME"),
        (lambda lab: lab.load_table(BARS), "name = "),
        (lambda lab: lab.load_table("mine", BARS), "known_at.*lag="),
        (lambda lab: lab.load_factors(BARS), "Pass their paths"),
        (lambda lab: lab.run("dayly"), "Did you mean daily"),
        (lambda lab: lab.run("daily", tickers=BARS), "tickers takes no table"),
        (lambda lab: lab.run("daily", modles=["ridge"]), "Did you mean models"),
        (lambda lab: lab.run("daily", models=[3]), "int is no estimator"),
        (lambda lab: lab.score([1, 2]), "Pass a pandas DataFrame"),
        (lambda lab: lab.prune(older_than=-1), "older_than"),
        (lambda lab: package.open(3), "path = 3"),
    ],
)
def test_a_wrong_argument_gets_the_remedy(lab, call, message):
    with pytest.raises(InputError, match=message):
        call(lab)


def test_fetching_and_serving_fail_as_their_commands_do(lab, monkeypatch, capfd):
    with StandIn() as service:
        monkeypatch.setenv("FOLDHOUSE_SERVICES__FRENCH_URL", service.url)
        with pytest.raises(FoldhouseError, match="no ZIP of factors"):
            lab.fetch_factors()
    with pytest.raises(InputError, match="start=2999-01-01 must lie between"):
        lab.fetch_prices("A", start=pd.Timestamp("2999-01-01"))
    with pytest.raises(FoldhouseError, match="stopped"):
        lab.serve(port=-1)
    assert "--port" in capfd.readouterr().err


def test_objects_train_from_a_script_with_no_guard_and_a_librarys_is_cached_and_counted_once(
    market, lab, tmp_path
):
    (script := tmp_path / "script.py").write_text(SCRIPT.format(root=str(market.root)))
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    started, predictions = done.stdout.split()
    first = lab.find_run()
    assert started == "started" and len(first.predictions) == int(predictions) > 100
    assert lab.rerun(first).differing.sum() == 0

    assert not market.fold_cache.exists()  # its code might read a file

    lab.run("daily", tickers="A", models=Ridge(100))
    cached = {file: file.stat().st_ino for file in market.fold_cache.rglob("*")}
    second = lab.run("daily", tickers=pd.Series(["A"]), models={"renamed": Ridge(100)})
    assert cached and cached == {file: file.stat().st_ino for file in market.fold_cache.rglob("*")}
    trials = lab.sql(
        "select count(*), count(distinct configuration) from results.models where not is_baseline"
    )
    assert trials.to_numpy().tolist() == [[3, 2]]

    assert list(second.verdicts.model) == ["renamed"] and "verdicts" in dir(second)
    assert not hasattr(second, "verdict") and second.id in str(second)
    assert len(pd.read_csv(lab.export(second, views="verdicts") / "verdicts.csv")) == 1
    assert list(lab.status().run_id[::2]) == [second.id, first.id]
    lab.backup(tmp_path / "copy")
    assert len(list((tmp_path / "copy" / "models").iterdir())) == 2

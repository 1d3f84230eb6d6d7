import pytest

from foldhouse.errors import InputError
from foldhouse.settings.loading import load_settings


def daily(workspace, toml="", flags=None, assignments=()):
    workspace.create()
    workspace.settings_file.write_text(toml)
    return load_settings(workspace, "daily", flags, assignments).daily


def test_flags_beat_the_environment_which_beats_the_file(workspace, monkeypatch):
    monkeypatch.setenv("FOLDHOUSE_DAILY__SEEDS", "2")
    monkeypatch.setenv("FOLDHOUSE_DAILY__TICKERS", "KO, PG")
    settings = daily(workspace, "[daily]\nseed = 1\nseeds = 1\ntickers = 'A'", {"seeds": 3, "seed": None})
    assert (settings.seed, settings.tickers, settings.seeds) == (1, ["KO", "PG"], 3)


def test_a_given_value_beats_the_preset(workspace):
    settings = daily(workspace, flags={"preset": "reference"}, assignments=["same_day_market=false"])
    assert (settings.same_day_market, settings.first_scored_fold) == (False, 2)


@pytest.mark.parametrize(
    ("toml", "assignment", "message"),
    [
        ("[daily]\nsed = 1", "seed=1", "Unknown setting daily.sed. Did you mean seed?"),
        ("[dayly]\nseed = 1", "seed=1", "Unknown setting dayly. Did you mean daily?"),
        ("seed = 1", "seed=1", "needs a section above it"),
        ("[daily", "seed=1", "foldhouse.toml is not valid"),
        ("", "windw=rolling", "Did you mean window?"),
        ("", "window=sliding", "daily.window = sliding"),
        ("", "start=03/04/2020", "daily.start = 03/04/2020"),
        ("", "start=2020", "daily.start = 2020"),
        ("", "horizons=1,0", "daily.horizons = 0"),
        ("", "rolling", "key=value"),
        ("[daily]\nend = 2019-01-01", "start=2020-01-01", "is not before"),
        ("[daily]\ntrain_rows = 130", "horizons=120", "train_rows"),
    ],
)
def test_a_wrong_setting_gets_one_clear_line(workspace, toml, assignment, message):
    with pytest.raises(InputError) as error:
        daily(workspace, toml, assignments=[assignment])
    assert message in str(error.value)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("variable", ["FOLDHOUSE_DAILY__SED", "FOLDHOUSE_DAYLY__SEED", "FOLDHOUSE_SEED"])
def test_a_misspelt_variable_is_refused(workspace, monkeypatch, variable):
    monkeypatch.setenv(variable, "1")
    with pytest.raises(InputError, match="Unknown"):
        daily(workspace)

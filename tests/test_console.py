import sys

from foldhouse.cli.console import print_rows

COLUMNS, ROWS = ["ticker", "hit_rate", "a_long_last_column"], [("AAPL", 0.5, 1)]


def test_a_terminal_gets_the_columns_that_fit_and_the_names_of_the_rest(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "16")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    print_rows(COLUMNS, ROWS)
    header, _, row, rest = capsys.readouterr().out.splitlines()
    assert (header, row) == ("ticker  hit_rate", "AAPL      0.5000")
    assert "a_long_last_column" in rest


def test_a_pipe_gets_every_column(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "16")
    print_rows(COLUMNS, ROWS)
    assert capsys.readouterr().out.splitlines()[0].split() == COLUMNS

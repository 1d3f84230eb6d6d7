"""The one progress bar."""

import io
import logging
import re
import sys
from types import SimpleNamespace

import pytest

from foldhouse import progress
from foldhouse.flows.compute.workers import workers
from foldhouse.ml.core.cache import FoldCache
from foldhouse.ml.core.jobs import Job


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def drawn(monkeypatch):
    """Runs some work with `stream` as stderr, and gives the percentages that it drew."""
    from tqdm import tqdm

    monkeypatch.setattr(progress, "SECONDS_BEFORE_BAR", 0)
    monkeypatch.setattr("tqdm.tqdm", lambda **options: tqdm(mininterval=0, **options))
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)

    def draw(work, stream):
        monkeypatch.setattr(sys, "stderr", stream)
        work()
        return [int(percent) for percent in re.findall(r"(\d+)% \|", stream.getvalue())]

    return draw


def nested():
    for _ in progress.tracked("ab", "Outer"):
        list(progress.tracked(iter("abcde"), "Inner", total=5))


def test_work_inside_a_step_fills_that_step_of_the_one_bar(drawn):
    terminal = Terminal()
    assert sorted(set(shown := drawn(nested, terminal))) == list(range(0, 101, 10))
    assert shown == sorted(shown)
    assert "Inner" not in terminal.getvalue()
    assert re.search(r"about \d\d:\d\d left", terminal.getvalue())


def test_a_notebook_gets_the_bar_and_a_pipe_gets_nothing(drawn, monkeypatch):
    drawn(nested, pipe := io.StringIO())
    assert pipe.getvalue() == ""
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    assert drawn(nested, io.StringIO())[-1] == 100


def test_a_log_gets_a_plain_line_each_minute_with_the_time_left(drawn, monkeypatch):
    seconds, lines = iter(range(0, 1000, 30)), []
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: next(seconds)))
    monkeypatch.setattr(progress.log, "info", lambda text, *parts: lines.append(text % parts))
    drawn(lambda: list(progress.tracked(range(5), "Training")), io.StringIO())
    assert lines == ["Training: 40%, about 01:30 left", "Training: 80%, about 00:30 left"]


def test_a_failure_closes_the_bar_and_a_logged_line_stands_alone(drawn):
    terminal = Terminal()

    def fail():
        for _ in progress.tracked("ab", "First"):
            progress.LogHandler(terminal).handle(logging.makeLogRecord({"msg": "news"}))
            raise KeyError

    with pytest.raises(KeyError):
        drawn(fail, terminal)
    assert "\rnews\n" in terminal.getvalue()
    drawn(nested, terminal)
    assert "Outer: 100%" in terminal.getvalue()


class Square(Job):
    def __init__(self, number):
        self.number = number

    def run(self):
        return self.number**2


def test_the_fan_out_counts_fresh_and_cached_jobs(drawn, tmp_path):
    def square(count):
        with workers(FoldCache(tmp_path), jobs=1) as fan_out:
            fan_out.results({number: lambda number=number: Square(number) for number in range(count)})

    assert drawn(lambda: square(2), Terminal()) == [0, 50, 100]
    assert drawn(lambda: square(4), Terminal()) == [0, 25, 50, 75, 100]

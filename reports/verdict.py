"""The top of a page: what a run found, in plain words, and on which data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from foldhouse.reports.reader import Query, Reader
from foldhouse.warehouse.evaluation.verdicts import verdict_lines
from foldhouse.warehouse.notes import notes_of
from foldhouse.warehouse.runs import StoredRun

Tone = Literal["good", "plain", "warn", "bad"]

# The folder of sql/ that words each study's verdict. The others are judged as daily forecasts.
OWN_VERDICTS = ("minute", "revenue")
MOST_SENTENCES = 12
WITHOUT_RESULTS: dict[str, tuple[str, Tone]] = {
    "finished": ("Built and checked, with no training", "plain"),
    "pruned": ("Its results were pruned", "plain"),
    "stopped": ("Stopped by the gate, so no result was stored", "bad"),
}
SIMULATED = "SIMULATED data: nothing here describes a real market or company."
LEAKY = "LEAKY: this protocol reproduces a known look-ahead, so its scores are no evidence."
QUICK = "The quick preset uses few folds and small models. It is a first look, not a result."
SURVIVORS = "The tickers came without membership dates, so the choice of them favours survivors."


@dataclass(frozen=True)
class Tally:
    question: str
    tries: int
    skill: int
    worse: int
    too_good: bool


@dataclass(frozen=True)
class Verdict:
    headline: str
    tone: Tone
    caveats: Sequence[str] = ()
    notes: Sequence[str] = ()
    data: str = ""
    tallies: Sequence[Tally] = ()
    sentences: Sequence[str] = ()
    tally_sql: str = ""


def caveats_of(run: StoredRun) -> list[str]:
    """What a reader must know before the run's first figure."""
    applies = {SIMULATED: run.simulated, LEAKY: run.leaky, QUICK: run.preset == "quick"}
    return [caveat for caveat in applies if applies[caveat]]


def verdict_of(reader: Reader, ticker: str | None = None) -> Verdict:
    """Of the whole run, or of one of its tickers."""
    run, notes = reader.run, notes_of(reader.warehouse, reader.run_id)
    if not run.has_results:
        return Verdict(*WITHOUT_RESULTS.get(run.status, ("This run did not finish", "warn")), notes=notes)
    if run.study == "refresh":
        [(headline, totals)] = reader.answer(Query.load("refresh/summary", {"run": run.run_id})).fetchall()
        return Verdict(headline, "plain", caveats_of(run), notes, totals)

    folder = run.study if run.study in OWN_VERDICTS else "daily"
    tally, data, words = (
        Query.load(f"{folder}/{name}", {"run": reader.run_id, "ticker": ticker})
        for name in ("tally", "data", "sentences")
    )
    tallies = [Tally(*row) for row in reader.answer(tally).fetchall()]
    if folder == "daily" and ticker is None:
        sentences = _merged(verdict_lines(reader.holding("metrics.verdicts"), reader.run_id, MOST_SENTENCES))
    else:
        sentences = _merged([sentence for (sentence,) in reader.answer(words).fetchall()])
        if (more := len(sentences) - MOST_SENTENCES) > 0:
            sentences[MOST_SENTENCES:] = [f"And {more:,} more."]
    # A revenue run has a note of its own on how its firms were chosen.
    if run.survivor_biased and folder != "revenue" and "survivors" not in "".join(sentences):
        notes.append(SURVIVORS)
    headline, tone = headline_of(tallies, run.leaky)
    headline += ", on simulated data" if run.simulated else ""
    [(described,)] = reader.answer(data).fetchall()
    return Verdict(headline, tone, caveats_of(run), notes, described or "", tallies, sentences, tally.sql)


def _merged(sentences: Sequence[str]) -> list[str]:
    """Sentences that differ only in the model that they name become one."""
    models: dict[tuple[str, ...], list[str]] = {}
    for sentence in sentences:
        parts = re.fullmatch(r"([^,:]+, )([^,:]+)((?:, [^:]+)?: .*)", sentence)
        before, model, after = parts.groups() if parts else (sentence, "", "")
        models.setdefault((before, after), []).append(model)
    return [
        before + ", ".join(names) + " (each)" * (len(names) > 1) + after
        for (before, after), names in models.items()
    ]


def headline_of(tallies: Sequence[Tally], leaky: bool) -> tuple[str, Tone]:
    if leaky:
        return "No verdict: this run saw the future", "warn"
    if not tallies:
        return "No verdict", "plain"
    if any(tally.too_good for tally in tallies):
        return "Too good to be true: look for a leak", "bad"
    if found := [f"{t.question} ({t.skill:,} of {t.tries:,})" for t in tallies if t.skill]:
        missing = " or ".join(tally.question for tally in tallies if not tally.skill)
        rest = f"; none in {missing}" if missing else ""
        return f"Evidence of skill in {' and '.join(found)}{rest}", "good"
    return "No evidence of skill", "plain"

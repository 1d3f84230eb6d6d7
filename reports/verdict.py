"""How a page opens: what was tested, the answer, how large the edge is, why to doubt it, and what to do next."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Literal

from foldhouse.reports.added_value import tries_features
from foldhouse.reports.edges import Edge, doubts_about
from foldhouse.reports.gate import stored_cause_of_stop
from foldhouse.reports.notes import NoteGroup, grouped, tickers_in
from foldhouse.reports.reader import Query, Reader, Scope
from foldhouse.reports.studies.outline import Outline, outline_of
from foldhouse.warehouse.results.notes import LEFT_OUT, StoredNote, findings_of, notes_of
from foldhouse.warehouse.results.runs import StoredRun
from foldhouse.wording import counted, some_of

Tone = Literal["good", "plain", "warn", "bad"]

NAMED_MODELS = 4
# The kinds of note that bear on whether to believe the answer, the gravest first.
DOUBTING_NOTES = (
    "leaky",
    "foresight",
    "fiscal_years",
    "shuffled",
    "looks_shifted",
    "survivors",
    "own_list",
    "not_checked",
)
SIMULATED = "SIMULATED data: nothing here describes a real market or company."
LEAKY = "LEAKY: this protocol reproduces a known look-ahead, so its scores are no evidence."
SAW_OUTCOME = "LEAKY: these forecasts saw their outcome, so their scores are no evidence."
QUICK = "The quick preset uses few folds and small models. It is a first look, not a result."


@dataclass(frozen=True)
class Verdict:
    question: str
    headline: str
    tone: Tone
    caveats: Sequence[str] = ()
    findings: Sequence[str] = ()
    tested: str = ""
    edges: Sequence[Edge] = ()
    doubts: Sequence[str] = ()
    next_step: str = ""
    notes: Sequence[NoteGroup] = ()
    sentences: Sequence[str] = ()  # one for each trial
    edges_sql: str = ""
    twin: str | None = None  # the run of the same study with the leak, or without it


def caveats_of(run: StoredRun) -> list[str]:
    """What a reader must know before the run's first figure."""
    leaky = SAW_OUTCOME if run.study == "score" else LEAKY
    applies = {SIMULATED: run.simulated, leaky: run.leaky, QUICK: run.preset == "quick"}
    return [caveat for caveat in applies if applies[caveat]]


def scope_of(reader: Reader, outline: Outline) -> Scope:
    """What stands for each `$name` in the queries of a whole run."""
    scope: Scope = {"run": reader.run_id, "seed": reader.run.seed, "ticker": None, "horizon": 1}
    others = _lines(reader, [outline.other_run], scope)
    return {**scope, "other": others[0] if others else None}


def verdict_of(reader: Reader, ticker: str | None = None) -> Verdict:
    """Of the whole run, or of one of its tickers."""
    run, outline = reader.run, outline_of(reader.run.shown_as)
    # A study that borrows another's outline keeps its own question.
    ask = outline.ask if run.study == outline.report else None
    question = ask(json.loads(run.settings)) if ask else outline.question
    notes = notes_of(reader.warehouse, reader.run_id, ticker)
    if not run.has_results:
        return replace(_without_results(reader, question), notes=grouped(notes))
    if run.study == "refresh":
        [(headline, totals)] = reader.answer(Query.load("refresh/summary", {"run": run.run_id})).fetchall()
        return Verdict(question, headline, "plain", caveats_of(run), tested=totals, notes=grouped(notes))

    scope = {**scope_of(reader, outline), "ticker": ticker}

    def query(name: str) -> Query:
        return Query.load(f"verdict/{name}", scope, outline.views)

    [(headline, tone)] = reader.answer(query("headline")).fetchall() or [("No verdict", "plain")]
    best = reader.answer(query("edges"))
    edges = [Edge(SimpleNamespace(**dict(zip(best.columns, row, strict=True)))) for row in best.fetchall()]
    doubting = [
        note
        for kind in DOUBTING_NOTES
        for note in notes
        if note.kind == kind and (kind != "survivors" or run.survivor_biased)
    ]
    # A bias flatters, so it is the first thing to say of skill, and the last of none.
    biases, own = list(map(str, doubting)), doubts_about(edges, _lines(reader, outline.doubts, scope))
    is_flattered = run.leaky or any(edge.has_skill or edge.is_biased for edge in edges)
    twin = _twin_of(reader)
    verdict = Verdict(
        question,
        [*_lines(reader, [outline.headline], scope), headline][0],
        tone,
        caveats_of(run),
        findings=_lines(reader, outline.findings, scope),
        tested=_tested(reader, scope, f"{outline.report if outline.views else 'daily'}/data", notes),
        edges=edges,
        doubts=[*biases, *own] if is_flattered else [*own, *biases],
        next_step=_next_step(run, outline, edges, twin),
        notes=grouped(note for note in notes if note not in doubting),
        sentences=[sentence for (sentence,) in reader.answer(query("sentences")).fetchall()],
        edges_sql=query("edges").sql,
        twin=twin,
    )
    return _led_by_added_value(reader, verdict, scope) if tries_features(run) and not ticker else verdict


def _led_by_added_value(reader: Reader, verdict: Verdict, scope: Scope) -> Verdict:
    """With --try, the run's own answer comes second."""
    answers = reader.answer(Query.load("added_value/headline", scope)).fetchall()
    if not answers:
        return verdict
    [(question, headline, tone, next_step)] = answers
    findings = [
        *_lines(reader, ["added_value/sentences"], scope)[:NAMED_MODELS],
        f"{verdict.question} With it: {verdict.headline}.",
        *verdict.findings,
    ]
    step = next_step or verdict.next_step
    return replace(
        verdict, question=question, headline=headline, tone=tone, findings=findings, next_step=step
    )


def _without_results(reader: Reader, question: str) -> Verdict:
    status, findings = reader.run.status, findings_of(reader.warehouse, reader.run_id)
    if status == "finished":
        return Verdict(question, "Built and checked: no leak found", "plain", tested="No model was trained.")
    if status == "pruned":
        return Verdict(question, "Its results were pruned", "plain", tested="It still counts as a trial.")
    if status == "stopped":
        headline = f"Stopped: {stored_cause_of_stop(reader.warehouse, reader.run_id)}"
        step = (
            "Put that right and run again. This run stored no result, and earlier results are as they were."
        )
        return Verdict(question, headline, "bad", findings=findings, next_step=step)
    step = "Run it again. It goes on from the folds that were done."
    return Verdict(question, f"This run did not finish: {status}", "warn", findings=findings, next_step=step)


def _lines(reader: Reader, queries: Sequence[str | None], scope: Scope) -> list[str]:
    answers = (reader.answer(Query.load(name, scope)).fetchall() for name in queries if name)
    return [line for rows in answers for (line,) in rows if line]


def _tested(reader: Reader, scope: Scope, data: str, notes: Sequence[StoredNote]) -> str:
    query = "select is_baseline, list(model order by model) from results.models where run_id = ? group by all"
    names = dict(reader.warehouse.execute(query, [reader.run_id]).fetchall())
    models, baselines = names.get(False, []), names.get(True, [])
    if outline_of(reader.run.study).report == "ranking":  # its bar is 0, so every model gets a verdict
        models, baselines = sorted(models + baselines), []
    what = f"Only baselines, which get no verdict: {some_of(baselines, NAMED_MODELS)}."
    if models:
        against = f", against {counted(len(baselines), 'baseline')}" if baselines else ""
        what = f"{counted(len(models), 'model')} ({some_of(models, NAMED_MODELS)}){against}."
    parts = [what, *_lines(reader, [data], scope)]
    left_out = tickers_in(note for note in notes if note.kind in LEFT_OUT)
    if left_out and not scope["ticker"]:
        parts.append(f"Left out: {counted(len(left_out), 'ticker')}.")
    return " ".join(parts)


def _twin_of(reader: Reader) -> str | None:
    return next(iter(_lines(reader, ["decomposition/twin"], {"run": reader.run_id})), None)


def _next_step(run: StoredRun, outline: Outline, edges: Sequence[Edge], twin: str | None) -> str:
    if run.leaky:
        return "Go by the run without the leak." if twin else "Take out the leak, and run it again."
    if not edges:
        return "To get a verdict, run a model that is no baseline."
    if edges[0].best.any_too_good:
        return "Look for the leak: check that each input was public before the period that it forecasts."
    if any(edge.is_biased for edge in edges):
        return "Load membership dates, and the same data for the stocks that left as for the rest. Then run it again."
    if run.preset == "quick":
        return "Run it again with `--preset standard` before you conclude anything."
    return outline.if_skill if any(edge.has_skill for edge in edges) else outline.if_no_skill

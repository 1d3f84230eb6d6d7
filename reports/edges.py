"""The size of the edge on each question, from its best trial, and the reasons to doubt it."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import SimpleNamespace

from foldhouse.wording import counted

MEANINGS = {
    "direction": "up or down",
    "magnitude": "size of the move",
    "beats_mean": "whether volatility can be forecast at all",
    "beats_baselines": "whether a model adds to the standard ones",
    "money": "profit after costs",
    "beyond_factors": "profit beyond the known factors",
    "beats_composite": "against the plain mean of its features",
}
TOO_GOOD = "A score is higher than honest forecasts reach, which nearly always means a leak."


@dataclass(frozen=True)
class Edge:
    """`best` is a row of sql/verdict/edges.sql."""

    best: SimpleNamespace

    @property
    def question(self) -> str:
        return self.best.question_in_words[0].upper() + self.best.question_in_words[1:]

    @property
    def meaning(self) -> str:
        return MEANINGS.get(self.best.question, "")

    @property
    def has_skill(self) -> bool:
        return self.best.with_skill > 0

    @property
    def is_biased(self) -> bool:
        return self.best.verdict == "biased"

    @property
    def answer(self) -> str:
        best = self.best
        if self.is_biased:
            return "biased"
        if best.with_skill:
            return f"skill in {best.with_skill:,} of {best.trials:,} trials" if best.trials > 1 else "skill"
        if best.denied_by in ("no test", "too few periods"):
            return "no test was possible"
        return "worse than the benchmark" if best.worse == best.trials else "no evidence"

    @property
    def trial(self) -> str:
        best, horizon = self.best, getattr(self.best, "horizon", 1)
        where = f" on {best.ticker}" if best.tickers > 1 else ""
        return f"{best.model}{where}" + (f", {horizon} days ahead" if horizon > 1 else "")

    @property
    def size(self) -> str:
        best = self.best
        which = f"Most significant of {best.trials:,}: {self.trial}" if best.trials > 1 else self.trial
        return f"{which}, {best.edge_in_words or 'no score'}. {self._p_value}".strip()

    @property
    def _p_value(self) -> str:
        best = self.best
        p = best.p_worse_holm if best.verdict == "worse" else best.p_holm
        if p is None:
            return ""
        value = "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"
        value += " for being worse" * (best.verdict == "worse")
        if best.family_size > best.trials:  # on the page of one ticker among many
            return f"{value}, corrected for the run's {best.family_size:,} testable trials."
        return f"Corrected {value}." if best.family_size > 1 else f"{value}."


def doubts_about(edges: Sequence[Edge], of_study: Sequence[str]) -> list[str]:
    """The gravest first. Where there is skill, the doubt is whether it is real; else whether some was missed."""
    found = [edge for edge in edges if edge.has_skill]
    doubts = [TOO_GOOD] * any(edge.best.any_too_good for edge in edges)
    questions: dict[tuple[str, str], list[str]] = {}
    for edge in sorted(edges, key=lambda edge: not edge.has_skill):
        if edge.best.doubt_in_words:
            questions.setdefault((edge.trial, edge.best.doubt_in_words), []).append(
                edge.best.question_in_words
            )
    doubts += [f"{trial} ({', '.join(asked)}): {doubt}" for (trial, doubt), asked in questions.items()]
    doubts += of_study
    if not edges or any(edge.is_biased for edge in edges):
        return doubts
    if not found:
        missable = [(edge.trial, text) for edge in edges if (text := edge.best.missable_in_words)]
        sized = [f"For {trial}, {text[0].lower()}{text[1:]}" for trial, text in missable]
        missed = sized[0] if sized else "A small edge could have been missed."
        return [*doubts, f"No evidence is not proof of none. {missed}"]
    best = found[0].best
    if lost := [edge.best.question_in_words for edge in found if not edge.best.survives_trials]:
        made = counted(best.workspace_trials_so_far, "trial")
        doubts.append(
            f"Skill in {' and '.join(lost)} is not significant once all {made} made so far are counted."
        )
    if best.family_size > 1:
        doubts.append(
            "The best of several trials is partly luck. Its p-value allows for that, but its size does not."
        )
    return [
        *doubts,
        "It is a back-test. The p-values cannot count ideas that were tried and dropped elsewhere.",
    ]

"""From a revenue run's frozen rows to what its models train on, with a note for all that is left out."""

from dataclasses import dataclass

import pandas as pd

from foldhouse.errors import InputError
from foldhouse.flows.run.record import Run
from foldhouse.ml.core.folds import Fold, days_before
from foldhouse.ml.revenue.classifiers import GROWTH_FEATURE
from foldhouse.ml.revenue.cohorts import Cohorts
from foldhouse.settings.revenue import RevenueSettings
from foldhouse.warehouse.build.frozen import FrozenRows
from foldhouse.warehouse.build.revenue import Coverage
from foldhouse.warehouse.results.notes import AddNote, no_note
from foldhouse.wording import counted, some_of

NAMED = 4
FIRM_COLUMNS = [
    "cohort",
    "cik",
    "name",
    "ticker",
    "sic",
    "period_end",
    "growth",
    "peer_median",
    "outperform",
    "is_listed",
]


@dataclass(frozen=True)
class StudyRows:
    cohorts: Cohorts
    folds: list[Fold]
    firms: pd.DataFrame  # as results.revenue_firms
    macro: pd.DataFrame  # as results.revenue_macro


def study_rows(frozen: FrozenRows, settings: RevenueSettings, note: AddNote = no_note) -> StudyRows:
    rows, macro = frozen.table("revenue"), frozen.table("macro")
    macro = macro[macro["cohort"].isin(rows["cohort"])]
    features = _usable_features(note, rows)
    if settings.macro:
        descriptors = _macro_features(note, macro)
        rows, features = rows.join(descriptors, on="cohort"), [*features, *descriptors.columns]
    cohorts = Cohorts.of(rows, features)
    folds = cohorts.folds(settings.train_cohorts, heed_filing_dates=settings.timing == "filed")
    if not folds:
        raise InputError(_why_too_short(rows, settings))
    decided = [cohorts.decided_on[fold.test].min() for fold in folds]
    if not (folds := folds[days_before(decided, settings.test_start) :]):
        raise InputError(f"The newest cohort is decided on {decided[-1]}. Pass an earlier --test-start.")
    if settings.shuffle_labels:
        note(
            "shuffled", "The labels are SHUFFLED within each cohort. This is a control: expect an AUC of 0.5."
        )
        cohorts = cohorts.with_shuffled_labels(settings.seed)
        rows = rows.assign(outperform=pd.array(cohorts.y, "boolean"), growth=None, peer_median=None)
    if rows["is_open"].any():
        message = "is provisional: its decision date comes after the newest filing that is loaded."
        note("open_cohort", f"Cohort {rows['cohort'].max()} {message}")
    industry = rows["sic"] // 100
    first_label = rows["cohort"].where(rows["outperform"].notna()).groupby(industry).transform("min")
    rows = rows.assign(is_listed=(first_label < rows["cohort"]).fillna(False).astype(bool))
    firms = rows.loc[rows["cohort"].isin([fold.fold_id for fold in folds]), FIRM_COLUMNS]
    newest = firms[firms["cohort"] == firms["cohort"].max()]
    if unlisted := int((~newest["is_listed"]).sum()):
        message = (
            f"{unlisted:,} of the newest cohort's {len(newest):,} firms are left off the list. Their industries have "
            "always had too few firms for a label, so the model has never been tried on them."
        )
        note("not_listed", message)
    return StudyRows(cohorts, folds, firms, macro)


def describe_filings(run: Run, filings: Coverage) -> None:
    """Mark the run, and say what its reader should know about the filings."""
    if not filings.firms:
        raise InputError(
            "None of the loaded filings is a US filer's 10-K for a year of 350 to 380 days. Load more."
        )
    run.record.simulated = filings.simulated
    run.record.survivor_biased = filings.is_a_selection
    if run.record.survivor_biased:
        run.note(
            "own_list",
            "These firms are a selection, not all filers. Hindsight in choosing them flatters a model.",
        )
    if count := filings.undated_industries:
        run.note(
            "undated_industry",
            f"The industry of {counted(count, 'firm')} comes from today's profile, not from a filing.",
        )
    if count := filings.without_industry:
        run.note(
            "no_industry", f"Filings of {counted(count, 'firm')} have no industry code, so give no label."
        )
    if years := filings.misscaled_years:
        run.note(
            "misscaled_revenue",
            f"Revenue changes 500-fold or more, as when thousands are filed as dollars, for {some_of(years, NAMED)}. "
            "Such a year has no growth or label until it is restated. See is_misscaled in staging.growth_versions.",
        )
    if names := filings.missing_metrics:
        run.note(
            "metric_missing",
            f"No filing has {len(names)} of the metrics: {some_of(names, NAMED)}. See quality.sec_audit.",
        )


def _usable_features(note: AddNote, rows: pd.DataFrame) -> list[str]:
    """A feature with no value anywhere is left out here. Each fold drops those that its own rows cannot use."""
    names = [name for name in rows.columns if name.startswith("firm_")]
    empty = [name for name in names if name != GROWTH_FEATURE and rows[name].isna().all()]
    if empty:
        message = f"{len(empty)} of the {len(names)} features are left out for want of their metrics"
        note("feature_left_out", f"{message}: {some_of(empty, NAMED)}.")
    return [name for name in names if name not in empty]


def _macro_features(note: AddNote, macro: pd.DataFrame) -> pd.DataFrame:
    revised = macro.groupby("descriptor")["revised"].transform("any")
    if revised.all():
        raise InputError(
            "The setting macro needs series with vintages, since revised values were not known at the time. "
            "Run `foldhouse fetch macro` with FRED_API_KEY set, or load ALFRED files."
        )
    if revised.any():
        names = some_of(sorted(set(macro.loc[revised, "descriptor"])), NAMED)
        note("feature_left_out", f"These have no vintages, so they are not features: {names}.")
    return macro[~revised].pivot(index="cohort", columns="descriptor", values="value")


def _why_too_short(rows: pd.DataFrame, settings: RevenueSettings) -> str:
    labelled = rows.loc[rows["outperform"].notna(), "cohort"].nunique()
    return (
        f"The study trains on {settings.train_cohorts} cohorts with labels before it ranks the next, and these "
        f"filings give {rows['cohort'].nunique()} cohorts, {labelled} with labels. A label needs the next year's "
        "10-K and 20 peers in the industry. Load more years or firms, or lower the setting train_cohorts."
    )

"""What a failed check found and what to do, in plain words."""

from collections.abc import Sequence

from foldhouse.expectations.check import Check
from foldhouse.expectations.foresight import EARLY_TABLE
from foldhouse.warehouse.build.user_features import TABLE
from foldhouse.wording import some_of

NAMED_TICKERS = NAMED_COLUMNS = 5
LATER_DATA = "{what} uses future data: its value{where} changes when later data is removed."
FINDINGS = {
    "truncation": LATER_DATA,
    "truncation_whole_universe": LATER_DATA,
    "truncation_off_calendar": LATER_DATA
    + " That ticker's close is unknown, so it may use nothing of its own day.",
    "label_truncation": "The label's " + LATER_DATA,
    "macro_truncation": "The macro " + LATER_DATA,
    "later_split": (
        "{what} uses future data: its value{where} changes if the stock later splits, "
        "because an adjusted price or volume has all later splits in it."
    ),
    "correlation": "{what} all but gives away the next return of {tickers}: their correlation is {correlation:.2f}.",
    "future_members": (
        "{what} uses future data: its value{where} depends on stocks that joined the universe only later."
    ),
    "rank_correlation": "{what} all but gives away the coming returns: their rank correlation is {correlation:.2f}.",
    "future_swap": "Model {subject} uses future data: its forecast{where} changes when what follows is made up.",
    "public_by_then": "A value of {subject} was used before it was public{where}.",
    "whitelist": "The column {subject} is missing from the features, or is not on their list.",
}
REMEDIES = {
    "future_members": "Compare a stock with that day's members alone: join staging.universe_days.",
    "later_split": "Use a ratio, such as close / last_close, or the prices as traded in staging.traded_bars.",
    "future_swap": "Fit scalers and all else on the training rows alone, and forecast each row by itself.",
}
SUSPECT_BARS = (
    "A built-in feature does that only on faulty bars: the prices of one row may be of different days. "
    "Load a better file with --replace, drop the ticker with `foldhouse remove ticker`, or name others with --ticker."
)


def findings(failed: Sequence[Check]) -> list[str]:
    """One for each subject, from the first check that it failed."""
    first: dict[str, Check] = {}
    for check in failed:
        first.setdefault(check.subject if check.rows_examined else check.name, check)
    return [finding(check) for check in first.values()]


def finding(check: Check) -> str:
    if not check.rows_examined and check.name == "user_suite":
        return f"Your suite had no rows to examine in {check.subject}, which counts as a failure."
    if not check.rows_examined:
        return (
            f"The check {check.name} had no rows to examine in {check.subject}, so a leak cannot be ruled out. "
            "Load more data, or widen the dates."
        )
    if check.name == "reads_only_staging":
        return str(check.cause)
    sample = check.samples[0] if check.samples else {}
    if "observed" in sample:
        return f"Your suite failed on {check.subject}: it found {sample['observed']}."
    where = f" for {sample['ticker']}" if sample.get("ticker") else ""
    where += f" on {check.first_failure}" if check.first_failure else ""
    if check.name == "data_test":
        relation, _, rule = check.subject.partition(": ")
        example = ", ".join(f"{name} = {value}" for name, value in list(sample.items())[:NAMED_COLUMNS])
        return (
            f'{relation} fails its dbt test "{rule}" in {check.rows_failed:,} case(s), such as {example}. '
            "Fix the model if you edited it, or take back the load of those rows with `foldhouse undo`."
        )
    if check.name not in FINDINGS:
        where += f", from model {sample['model']}" if sample.get("model") else ""
        what = "Your suite" if check.name == "user_suite" else f"The check {check.name}"
        return (
            f"{what} failed on {check.rows_failed:,} of {check.rows_examined:,} rows of "
            f"{check.subject}{where and ', first'}{where}. The quality report gives its rule and the rows."
        )
    found = FINDINGS[check.name].format(
        what=f"Your feature `{check.subject}` ({check.file})" if check.file else f"`{check.subject}`",
        subject=check.subject,
        where=where,
        tickers=some_of(list(dict.fromkeys(str(row.get("ticker")) for row in check.samples)), NAMED_TICKERS),
        correlation=sample.get("correlation"),
    )
    return f"{found} {check.cause or _remedy(check)}"


def _remedy(check: Check) -> str:
    if check.name == "correlation" and not check.file:
        return SUSPECT_BARS
    if check.name.endswith("correlation") and str(check.file).startswith(TABLE):
        return EARLY_TABLE
    return REMEDIES.get(check.name, "Fix or remove it.")

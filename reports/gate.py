"""What the checks of a run came to, in one line."""

from collections.abc import Sequence

from foldhouse.warehouse.store import Connection
from foldhouse.wording import some_of

# A check that fails has found a leak if its name begins with one of these. The others find faults in the data.
LEAK_CHECKS = (
    *(
        "truncation",
        "label_truncation",
        "macro_truncation",
        "later_split",
        "scale",
        "foresight",
        "correlation",
    ),
    *("public_by_then", "filed_by_then", "no_backward_fill", "reads_only_staging", "future_swap"),
    *("training_precedes_testing", "stack_saw_earlier_folds", "labels_known"),
)


def cause_of_stop(failed: Sequence[tuple[str, str, int]]) -> str:
    """From the name, the subject and the rows examined of each check that stopped the run."""
    leaks = [subject for name, subject, rows in failed if rows and name.startswith(LEAK_CHECKS)]
    if leaks:
        return f"a leak in {some_of(list(dict.fromkeys(leaks)), 3)}"
    if failed and not any(rows for *_, rows in failed):
        return "nothing to check, so a leak cannot be ruled out"
    return "rows that fail a check"


def stored_cause_of_stop(connection: Connection, run_id: str) -> str:
    query = (
        "select check_name, subject, rows_examined from quality.checks "
        "where run_id = ? and not passed and on_failure = 'stop' order by subject"
    )
    return cause_of_stop(connection.execute(query, [run_id]).fetchall())

"""Every call into Great Expectations. Its SQL source does not work on DuckDB, so it gets pandas frames."""

import html
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from foldhouse.errors import InputError
from foldhouse.expectations.check import Check
from foldhouse.threads import finish_imports, import_meanwhile, second_thread

EVERY_INDEX = {
    "result_format": "COMPLETE",
    "exclude_unexpected_values": True,
    "return_unexpected_index_query": False,
}


@contextmanager
def importing_meanwhile() -> Iterator[None]:
    """Import Great Expectations, which takes as long as a small build, beside the block."""
    import_module("tqdm")  # both threads need it
    with second_thread() as thread:
        import_meanwhile(thread, "great_expectations")
        yield


def _new_context() -> tuple[Any, Any]:
    """A context in memory, and its definition of a batch."""
    finish_imports()
    import great_expectations as gx
    from great_expectations.data_context.types import base
    from great_expectations.execution_engine import pandas_execution_engine

    pandas_execution_engine.HASH_THRESHOLD = 0  # a fingerprint of each frame would double the time
    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(),
        progress_bars=base.ProgressBarsConfig(globally=False),
        analytics_enabled=False,
    )
    context = gx.get_context(project_config=config, mode="ephemeral")
    asset = context.data_sources.add_pandas("gate").add_dataframe_asset("rows")
    return context, asset.add_batch_definition_whole_dataframe("run")


_context = cache(_new_context)


def parse_expectation(saved: dict[str, Any]) -> Any:
    """ExpectationSuite would leave out one that it does not know, and go on."""
    _context()
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    return ExpectationConfiguration(**saved).to_domain_obj()


def validate(expectation: Any, rows: pd.DataFrame, where: str, parameters: Any, form: Any = "BASIC") -> Any:
    batch = _context()[1].get_batch({"dataframe": rows})
    # pandas compares no column with a date, and an expectation's own format might not give the counts.
    bounds = {name: pd.Timestamp(value) for name, value in vars(expectation).items() if type(value) is date}
    expectation = expectation.copy(update=bounds | {"result_format": form})
    try:
        result = batch.validate(expectation, result_format=form, expectation_parameters=parameters)
        # What it caught is listed either by itself, or under each metric.
        for caught in (result.exception_info, *result.exception_info.values()):
            if hasattr(caught, "get") and caught.get("exception_message"):
                raise ValueError(caught["exception_message"])
    except Exception as error:
        raise InputError(
            f"{where}: {expectation.expectation_type} cannot be run: {one_line(error)}"
        ) from None
    return result


def unexpected_rows(
    expectation: Any, rows: pd.DataFrame, where: str, parameters: Any = None
) -> NDArray[np.intp]:
    result = validate(expectation, rows, where, parameters, EVERY_INDEX).result
    return np.array(result["unexpected_index_list"], np.intp)


def one_line(error: Exception) -> str:
    return " ".join(str(error).split())


def write_data_docs(checks: Sequence[Check], folder: Path) -> None:
    """A run's stored outcomes as one validation. The rows that it checked may have changed since."""
    import great_expectations as gx
    from great_expectations.expectations import ExpectColumnValuesToBeBetween as Between

    context, batch = _new_context()
    suite = gx.ExpectationSuite("gate")
    for name in dict.fromkeys(check.name for check in checks):
        suite.add_expectation(Between(column=f"{name} examined", min_value=1))
        suite.add_expectation(Between(column=f"{name} failed", max_value=0))
    # Each rule has two columns, empty on the other rules' rows. Data Docs do not escape what they show.
    counts = pd.DataFrame(
        [{f"{c.name} examined": c.rows_examined, f"{c.name} failed": c.rows_failed} for c in checks],
        index=[f"{position} {html.escape(check.subject)}" for position, check in enumerate(checks)],
    )
    validation = gx.ValidationDefinition(name="gate", data=batch, suite=context.suites.add(suite))
    context.validation_definitions.add(validation).run(batch_parameters={"dataframe": counts})
    backend = {"class_name": "TupleFilesystemStoreBackend", "base_directory": str(folder)}
    site = {"class_name": "SiteBuilder", "site_index_builder": {"class_name": "DefaultSiteIndexBuilder"}}
    context.add_data_docs_site("run", site | {"store_backend": backend})
    context.build_data_docs(site_names=["run"])

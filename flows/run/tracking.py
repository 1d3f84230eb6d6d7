"""Flows and their steps run through Prefect wherever there is a server to keep the record.

With no server, Prefect would start a temporary one, which takes seconds and is then thrown away unseen.
"""

import logging
import os
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from inspect import signature
from typing import Any

from foldhouse.errors import FoldhouseError, TransientError

SECONDS_BEFORE_RETRIES = [10.0, 60.0]


def is_tracked() -> bool:
    return bool(os.environ.get("PREFECT_API_URL"))


def _is_news(record: logging.LogRecord) -> bool:
    """Prefect logs a traceback at each level. For an error that the user can act on, its message is enough."""
    from prefect.exceptions import FailedRun

    return not (record.exc_info and isinstance(record.exc_info[1], FoldhouseError | FailedRun))


for _logger in ("prefect.flow_runs", "prefect.task_runs"):
    logging.getLogger(_logger).addFilter(_is_news)


def flow[**Parameters, Result](
    name: str,
) -> Callable[[Callable[Parameters, Result]], Callable[Parameters, Result]]:
    """`name` may hold `{argument}`."""

    def decorate(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
        @wraps(function)
        def call(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
            if not is_tracked():
                return function(*arguments, **keywords)
            import prefect
            from prefect.context import FlowRunContext

            # Inside another flow it is a step, so that its artifacts land on the run that the user started.
            if FlowRunContext.get():
                return step(function, retries=0)(*arguments, **keywords)
            require_server()
            given = signature(function).bind(*arguments, **keywords).arguments
            tracked = prefect.flow(
                name=name.format_map(given), validate_parameters=False, persist_result=False
            )
            return tracked(function)(*arguments, **keywords)

        return call

    return decorate


def step[**Parameters, Result](
    function: Callable[Parameters, Result],
    label: str | None = None,
    retries: int = len(SECONDS_BEFORE_RETRIES),
) -> Callable[Parameters, Result]:
    """A task of a flow. `label` names each run of it, and may hold `{argument}`."""

    @wraps(function)
    def call(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        if not is_tracked():
            return function(*arguments, **keywords)
        import prefect
        from prefect.cache_policies import NO_CACHE

        # Prefect would otherwise hash the arguments, which takes seconds for large ones.
        tracked = prefect.task(
            task_run_name=label,
            cache_policy=NO_CACHE,
            persist_result=False,
            retries=retries,
            retry_delay_seconds=SECONDS_BEFORE_RETRIES,
            retry_condition_fn=_may_pass,
        )
        return tracked(function)(*arguments, **keywords)

    return call


def _may_pass(task: Any, task_run: Any, state: Any) -> bool:
    return isinstance(state.data, TransientError)


def require_server() -> None:
    from prefect import get_client
    from prefect.exceptions import PrefectHTTPStatusError

    with get_client(sync_client=True) as client:
        if client.api_healthcheck():
            raise FoldhouseError(
                "No Prefect server answers at PREFECT_API_URL. Start it, or unset the variable."
            )
        try:
            client.hello()
        except PrefectHTTPStatusError as error:
            if error.response.status_code == HTTPStatus.UNAUTHORIZED:
                raise FoldhouseError(
                    "The Prefect server at PREFECT_API_URL wants its password in PREFECT_API_AUTH_STRING. "
                    "`foldhouse serve` keeps its own in the workspace's prefect/password."
                ) from None

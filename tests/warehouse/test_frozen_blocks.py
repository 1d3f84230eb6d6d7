"""Runs share frozen rows, and each still reads what it froze."""

import shutil

import pandas as pd
import pytest

from foldhouse.errors import InputError
from foldhouse.features import BUILT_IN
from foldhouse.warehouse.build.frozen import freeze
from foldhouse.warehouse.build.frozen_blocks import with_lenders
from foldhouse.warehouse.store import writing
from foldhouse.workspace import bytes_in

TICKERS = ["A", "B", "C"]


@pytest.fixture
def frozen(market):
    with writing(market) as draft:

        def after(statement="checkpoint"):
            draft.connection.execute(statement)
            rows = freeze(market, draft.connection, TICKERS, BUILT_IN, [1, 5])
            query = "from features.daily where ticker in ('B', 'C') order by ticker, feature_date"
            expected = draft.connection.sql(query).to_arrow_table().to_pandas(date_as_object=False)
            pd.testing.assert_frame_equal(
                rows.read(["B", "C"])[0], expected[rows.read(["A"])[0].columns], rtol=1e-13
            )
            return rows

        yield after


def test_only_a_quarter_that_changed_is_written_again(frozen):
    first = frozen()
    before = first.read(TICKERS)
    second = frozen(
        "update features.daily set macd = macd + 1e-6 where ticker = 'B' and feature_date = '2025-06-03'"
    )
    assert second.fingerprint != first.fingerprint and bytes_in(second.folder) < bytes_in(first.folder) / 5
    assert second.read(TICKERS)[1].equals(before[1]) and first.read(TICKERS)[0].equals(before[0])
    assert with_lenders(first.folder.parent, [second.fingerprint]) == {first.fingerprint, second.fingerprint}
    assert with_lenders(first.folder.parent, [first.fingerprint]) == {first.fingerprint}


def test_the_last_bits_of_a_window_sum_make_no_new_rows(frozen):
    assert frozen().folder == frozen("update features.daily set macd = macd * (1 + 2e-16)").folder


def test_lost_or_damaged_rows_are_named_and_the_next_run_brings_them_back(frozen):
    first, second = frozen(), frozen("delete from features.daily where feature_date = '2025-06-03'")
    content = bytearray((file := first.file("features")).read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)
    with pytest.raises(InputError, match=r"features\.parquet is damaged"):
        second.read(TICKERS)
    shutil.rmtree(first.folder)
    with pytest.raises(InputError, match="frozen rows are gone"):
        type(second)(second.folder).read(TICKERS)
    assert frozen().folder == second.folder

import lzma
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from foldhouse.errors import InputError
from foldhouse.warehouse.db import migrations
from foldhouse.warehouse.store import connect, quote_name, writing

COUNT = "select count(*) from raw.universe"


def add_row(workspace):
    with writing(workspace) as draft:
        draft.connection.execute("insert into raw.universe (ticker) values ('A')")


def rows_in(workspace, columns):
    with connect(workspace) as connection:
        return {
            name: connection.sql(
                f"select {', '.join(map(quote_name, own))} from {name} order by all"
            ).fetchall()
            for name, own in columns.items()
        }


def test_a_failed_write_changes_nothing(workspace):
    add_row(workspace)
    before = workspace.database.read_bytes()
    with pytest.raises(ZeroDivisionError), writing(workspace) as draft:
        draft.connection.execute("delete from raw.universe")
        raise ZeroDivisionError
    assert workspace.database.read_bytes() == before
    assert not list(workspace.root.glob(".draft-*"))


def test_an_open_notebook_does_not_block_a_writer_and_connect_sees_the_new_file(workspace):
    add_row(workspace)
    with duckdb.connect(workspace.database, read_only=True) as notebook, connect(workspace) as earlier:
        add_row(workspace)
        assert notebook.sql(COUNT).fetchall()[0] == earlier.sql(COUNT).fetchall()[0] == (1,)
        assert connect(workspace.root).sql(COUNT).fetchall()[0] == (2,)


def test_eight_writers_at_once_lose_no_update(workspace, query):
    script = (
        "import sys; from foldhouse.warehouse.store import writing; from foldhouse.workspace import Workspace\n"
        "for _ in range(3):\n"
        "    with writing(Workspace.at(sys.argv[1])) as d:\n"
        "        d.connection.execute('insert into raw.universe (ticker) select count(*) from raw.universe')"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, workspace.root]) for _ in range(8)]
    assert [writer.wait() for writer in writers] == [0] * 8
    assert query("select list(ticker::int order by ticker::int) from raw.universe") == [(list(range(24)),)]


def test_a_stored_warehouse_of_every_format_opens_whole(workspace, foldhouse, query):
    fixtures = sorted((Path(__file__).parent / "formats").glob("*.duckdb.xz"))
    assert [int(file.name.split(".")[0]) for file in fixtures] == list(
        range(migrations.FIRST_VERSION, migrations.current_version() + 1)
    )
    workspace.create()
    for fixture in fixtures:
        workspace.database.write_bytes(lzma.decompress(fixture.read_bytes()))
        tables = query(
            "select schema_name || '.' || table_name from duckdb_tables() "
            "where table_name not in ('format', 'revenue_timing', 'overnight_jumps')"  # format 3 drops those two
        )
        views = ["results.predictions", "results.outcomes", "metrics.model_comparison", "metrics.verdicts"]
        relations = {*(name for (name,) in tables), *views}
        with connect(workspace) as old:
            columns = {name: old.sql(f"from {name}").columns for name in relations}
        before = rows_in(workspace, columns)
        assert len(before["results.predictions"]) > 100 and before["metrics.verdicts"]
        assert "finished" in foldhouse("status").out
        with writing(workspace):
            pass
        assert query("select max(version) from meta.format") == [(migrations.current_version(),)]
        after = rows_in(workspace, columns)
        assert set(after.pop("results.notes")) >= set(
            before.pop("results.notes")
        )  # a migration may add a note
        assert after == before


def test_a_file_that_is_mostly_deleted_rows_shrinks_and_keeps_its_views_and_descriptions(market, query):
    described = "select table_name, column_name, comment, is_nullable from duckdb_columns() order by all"
    with writing(market) as draft:
        draft.connection.execute("create table ballast as select random() as x from range(9e6::int)")
    large, before = market.database.stat().st_size, query(described)
    with writing(market) as draft:
        draft.connection.execute("delete from ballast")
    assert market.database.stat().st_size < large / 4
    assert query(described) == before
    assert query("select count(*) > 1000, (select count(*) from metrics.verdicts) from targets.daily") == [
        (True, 0)
    ]


def test_a_killed_writer_leaves_nothing_that_the_next_one_replays(workspace, query):
    add_row(workspace)
    script = (
        "import os, sys; from foldhouse.warehouse.store import writing; from foldhouse.workspace import Workspace\n"
        "with writing(Workspace.at(sys.argv[1])) as d: d.connection.execute('delete from raw.universe'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, workspace.root]).returncode == 9
    add_row(workspace)
    assert query(COUNT) == [(2,)]
    assert not list(workspace.root.glob(".draft-*"))


def test_an_older_format_is_migrated_and_a_newer_one_refused_untouched(
    workspace, query, tmp_path, monkeypatch
):
    add_row(workspace)
    following = migrations.current_version() + 1
    formats = shutil.copytree(migrations.FORMATS, tmp_path / "formats")
    (formats / str(following)).mkdir()
    (formats / str(following) / "note.sql").write_text("alter table raw.universe add column note varchar;")
    with monkeypatch.context() as newer_release:
        newer_release.setattr(migrations, "FORMATS", formats)
        with writing(workspace):
            pass
        assert query("select ticker, note, (select max(version) from meta.format) from raw.universe") == [
            ("A", None, following)
        ]
    before = workspace.database.read_bytes()
    for use in (add_row, connect):
        with pytest.raises(InputError, match=f"format {following}"):
            use(workspace)
    assert workspace.database.read_bytes() == before


def test_a_file_that_is_no_warehouse_is_refused_untouched(workspace):
    workspace.create()
    workspace.database.write_text("not a database")
    with pytest.raises(InputError, match="cannot be opened"):
        add_row(workspace)
    assert workspace.database.read_text() == "not a database"

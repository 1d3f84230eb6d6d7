"""What a write costs as the warehouse grows: its spare, and the merging of row groups."""

import os
import shutil

import pytest

from foldhouse.warehouse.db import copies
from foldhouse.warehouse.db.copies import Copies
from foldhouse.warehouse.store import writing
from tests.warehouse.test_accidents import MEMBERS, add_member


@pytest.fixture
def outgrow(monkeypatch):
    """Makes any warehouse too large for a copied spare. `clone` then stands for the file system's."""

    def set_limit(clone=lambda file, target: False):
        monkeypatch.setattr(copies, "LARGEST_COPIED_SPARE", 0)
        monkeypatch.setattr(copies, "clone", clone)

    return set_limit


def test_a_large_warehouse_has_no_spare_and_says_so(workspace, foldhouse, query, outgrow, tmp_path):
    add_member(workspace, "A")
    assert "no spare" not in foldhouse("status").out
    outgrow()
    (members := tmp_path / "members.csv").write_text("ticker,start,end\nA,2020-01-02,\nB,2020-01-02,\n")
    assert "too large for a spare" in foldhouse("load", "universe", members, "--replace").err
    assert not Copies.of(workspace).has_spare and "no spare" in foldhouse("status").out
    add_member(workspace, "C")
    assert query(MEMBERS) == [(["A", "B", "C"],)]


@pytest.mark.parametrize("damage", [os.remove, lambda file: os.truncate(file, 300_000)])
def test_with_no_spare_a_lost_file_is_not_started_afresh_and_a_backup_brings_it_back(
    workspace, foldhouse, query, outgrow, tmp_path, damage
):
    outgrow()
    add_member(workspace, "A")
    assert foldhouse("backup", tmp_path / "backup").status == 0
    damage(workspace.database)
    with pytest.raises(Exception, match="foldhouse restore"):
        add_member(workspace, "B")
    assert "Name a backup" in foldhouse("restore").err
    assert foldhouse("restore", tmp_path / "backup").status == 0
    assert query(MEMBERS) == [(["A"],)]


def test_where_files_are_cloned_a_warehouse_of_any_size_has_a_spare(workspace, foldhouse, query, outgrow):
    outgrow(shutil.copy)
    add_member(workspace, "A")
    os.truncate(workspace.database, 300_000)
    assert foldhouse("restore").status == 0 and query(MEMBERS) == [(["A"],)]


def test_a_write_needs_no_cp_command(workspace, query, monkeypatch):
    monkeypatch.setenv("PATH", "")
    for ticker in "AB":
        add_member(workspace, ticker)
    assert query(MEMBERS) == [(["A", "B"],)] and Copies.of(workspace).spare_is_current


def test_row_groups_do_not_pile_up_over_many_loads(workspace, foldhouse, query, tmp_path):
    groups = []
    for number in range(10):
        (members := tmp_path / "members.csv").write_text(f"ticker,start,end\nT{number},2020-01-02,\n")
        assert foldhouse("load", "universe", members, "--replace").status == 0
        with writing(workspace) as draft:
            draft.connection.execute("create table if not exists mine (x int); insert into mine values (1)")
        groups += query("select count(distinct row_group_id) from pragma_storage_info('mine')")[0]
    assert query("select count(*) from mine") == [(10,)]
    assert 2 < max(groups) <= 5

import sys

import pytest

from foldhouse.threads import finish_imports, import_meanwhile, read_ahead, second_thread


def test_reading_ahead_keeps_the_order_and_empty_items_and_passes_an_error_on():
    def items():
        yield from ([1], [], [2])
        raise ZeroDivisionError

    usual, seen = sys.getswitchinterval(), []
    with pytest.raises(ZeroDivisionError):
        seen.extend(read_ahead(items()))
    assert seen == [[1], [], [2]] and sys.getswitchinterval() == usual


def test_an_import_is_whole_once_it_is_waited_for(tmp_path, monkeypatch):
    (tmp_path / "slow_library.py").write_text("import time\ntime.sleep(0.2)\nIS_WHOLE = True")
    monkeypatch.syspath_prepend(tmp_path)
    with second_thread() as thread:
        import_meanwhile(thread, "slow_library")
        import_meanwhile(thread, "no_such_library")
        finish_imports()
        assert sys.modules.pop("slow_library").IS_WHOLE

"""Run a user's Python file, and report its faults as theirs."""

import sys
import traceback
import types
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from foldhouse.errors import InputError
from foldhouse.threads import finish_imports


def module_of(path: str, source: bytes) -> types.ModuleType:
    """The file may import the modules beside it."""
    name = f"foldhouse_user_code_{zlib.crc32(path.encode() + source):x}"
    if name not in sys.modules:
        finish_imports()
        module = sys.modules[name] = types.ModuleType(name)
        module.__file__ = path
        if (folder := str(Path(path).parent)) not in sys.path:
            sys.path.append(folder)
        try:
            exec(compile(source, path, "exec"), module.__dict__)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def forget_modules(folder: Path) -> None:
    """Have the files of a folder run again when they are next asked for, as they may have been edited."""
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.startswith(f"{folder}/"):
            del sys.modules[name]


@contextmanager
def blamed(path: str, name: str, shown_as: str = "") -> Iterator[None]:
    """Whatever `name` raises is an error at a line of the file at `path`, not in Foldhouse."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path
        ]
        place = (shown_as or path) + (f", line {lines[-1]}" if lines else "")
        reason = str(error).strip().split("\n")[0]
        raise InputError(f"{place}: {name} raised {type(error).__name__}: {reason}") from error

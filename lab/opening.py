"""foldhouse.open"""

import logging
import sys
from pathlib import Path

from foldhouse.lab.arguments import checked
from foldhouse.lab.data import DataCommands
from foldhouse.lab.studies import StudyCommands
from foldhouse.lab.upkeep import UpkeepCommands
from foldhouse.progress import LogHandler
from foldhouse.workspace import Workspace


class Lab(DataCommands, StudyCommands, UpkeepCommands):
    """A workspace, with a method for every command. It holds no file open between calls."""


@checked
def open(path: Path | None = None) -> Lab:
    """The workspace in `path`, else in FOLDHOUSE_WORKSPACE, else in ./workspace. The first load creates it."""
    log = logging.getLogger("foldhouse")
    # A program that has set up logging keeps its own.
    if not log.hasHandlers():
        log.addHandler(LogHandler(sys.stderr))
        log.setLevel(log.level or logging.INFO)
        log.propagate = False
    return Lab(Workspace.at(path))

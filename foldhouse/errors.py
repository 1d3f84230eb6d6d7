"""Errors that a user can act on. The command line prints them without a traceback."""


class FoldhouseError(Exception):
    """Something outside the program failed: a service, the disk, a lock."""

    exit_status = 1


class InputError(FoldhouseError):
    """A file, a setting or an argument is wrong. The message names the place, the value and the way out."""

    exit_status = 2


class GateError(FoldhouseError):
    """A leakage check failed, so no result was stored."""

    exit_status = 3

"""Errors that reach the user as one line, with no traceback."""


class SightlineError(Exception):
    """The work failed. The command exits with status 1."""

    exit_status = 1


class InputError(SightlineError):
    """Bad input. The message names the file or value and the cause; the exit status is 2."""

    exit_status = 2

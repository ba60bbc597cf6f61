"""The errors that users see. Each message says what is wrong, where, and what to do."""


class Error(Exception):
    """Any failure that ductda reports."""

    exit_status = 1


class InputError(Error):
    """The data or an option is not usable."""

    exit_status = 2


class LimitError(Error):
    """The work would not fit in the disk, the memory or a limit that the user set."""

    exit_status = 3

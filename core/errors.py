"""The errors that a user can meet."""


class SitingError(Exception):
    """Something the user can mend. The message names the file, the cause and the cure."""


class Cancelled(Exception):
    """The user stopped the run."""

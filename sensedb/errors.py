"""The errors that sensedb raises."""


class Error(Exception):
    """The base of every sensedb error. Its message is fit to show to a user."""


class UsageError(Error, ValueError):
    """An argument or a setting is not one that sensedb accepts."""


class InputError(Error):
    """An input file cannot be read as what it was given for."""

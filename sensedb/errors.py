"""The errors that sensedb raises."""


class Error(Exception):
    """The base of every sensedb error. Its message is fit to show to a user."""


class UsageError(Error, ValueError):
    """An argument or a setting is not one that sensedb accepts."""


class InputError(Error):
    """An input file cannot be read as what it was given for."""


class DatabaseError(Error):
    """A database file cannot be opened, read or written."""


class NotFoundError(Error, LookupError):
    """No sense has the id that was asked for."""


class WordNetError(Error):
    """`sensedb.wordnet` has no such name or language, or needs NLTK's own WordNet to answer."""

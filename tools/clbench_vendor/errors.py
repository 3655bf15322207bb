"""The two ways in which a vendor run goes wrong."""


class UsageError(Exception):
    """Nothing can be measured: a bad flag, an unreadable file or a missing library."""


class WrongResultError(Exception):
    """A library returned something other than the product or factorisation asked for."""

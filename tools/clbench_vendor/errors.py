"""The failure of one row. Bad usage is a `TrackError`, as in the other tools."""


class WrongResultError(Exception):
    """A library returned something other than the product or factorisation asked for."""

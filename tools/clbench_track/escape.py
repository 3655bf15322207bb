"""Keeps text from result files as text in each output format."""

import re

# Controls, line separators, direction overrides, lone surrogates, and the two that XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# An underscore inside a word marks nothing up; a colon or a dot matters only where it starts a link.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~#!$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE)


def printable(text: str) -> str:
    """One line that is safe for a terminal and for XML: control characters are spelled out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def markdown(text: str) -> str:
    """Text for a Markdown paragraph or table cell."""
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def csv_text(text: str) -> str:
    """A text cell that a spreadsheet will not run as a formula. Leave quoting to the csv module."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text

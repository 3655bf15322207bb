"""Keeps text from result files as text in each output format."""

import re

# Controls, line separators, direction overrides, lone surrogates, and the two that XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# An underscore inside a word marks nothing up; a colon or a dot matters only where it starts a link.
_MARKUP = re.compile(
    r"[\\`*\[\]<>|&~#!$@]|%(?=\w)|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE
)
# GitHub finds mentions and issues in the rendered text, so a backslash does not stop them.
_REFERENCE = re.compile(r"@(?=[^\s\u200b])|#(?=[0-9])|\bGH-(?=[0-9])", re.IGNORECASE)
# GitLab runs a line such as /merge as a command.
_COMMAND = re.compile(r"^ *(?=/)", re.MULTILINE)
_ZERO_WIDTH_SPACE = "\u200b"


def printable(text: str) -> str:
    """One line that is safe for a terminal and for XML: control characters are spelled out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def markdown(text: str) -> str:
    """Text for a Markdown paragraph or table cell."""
    return _MARKUP.sub(r"\\\g<0>", without_actions(printable(text)))


def without_actions(text: str) -> str:
    """Text that looks the same in a comment, but notifies nobody, links no issue and runs no command."""
    for pattern in (_REFERENCE, _COMMAND):
        text = pattern.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", text)
    return text


def csv_text(text: str) -> str:
    """A text cell that a spreadsheet will not run as a formula. Leave quoting to the csv module."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text

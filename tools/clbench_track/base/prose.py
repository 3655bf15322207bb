"""Tells the files that are for people to read from those that a program may."""

import re

_PROSE = re.compile(r"\.(md|markdown|rst|adoc)$|(^|/)(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS)(\.txt)?$")


def is_prose(name: str) -> bool:
    return bool(_PROSE.search(name))

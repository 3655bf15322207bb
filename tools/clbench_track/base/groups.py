"""Sorts things into groups."""

import re
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    """Groups and their members keep the order of `items`."""
    groups: dict[_Key, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def one_of_each(messages: Iterable[str]) -> list[str]:
    """Messages that differ only in their figures are the same. Empty ones are left out."""
    return list({re.sub(r"[0-9]+", "", text): text for text in messages if text}.values())

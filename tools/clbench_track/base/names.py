"""Names of benchmarks, commits and files, and filters that select by them."""

import re
import unicodedata
from collections.abc import Callable, Iterable


def exact_filter(names: Iterable[str]) -> str:
    """A POSIX extended regular expression for just these names. `re.escape` would escape too much."""
    escaped = (re.sub(r"[.\[\\()*+?{|^$]", r"\\\g<0>", name) for name in names)
    return f"^({'|'.join(escaped)})$"


def short_name(name: str) -> str:
    """A benchmark's name without the suffix that every clbench row has."""
    return name.removesuffix("/manual_time")


def numbered_name(name: str, number: int) -> str:
    """Tells apart the benchmarks of one file that share a name. The first keeps it."""
    return name if number == 1 else f"{name} #{number}"


def listed_name(name: str) -> str:
    """Undoes `numbered_name`: the name that the program lists, and that its filter matches."""
    return re.sub(r" #[0-9]+\Z", "", name)


def short_commit(commit: str) -> str:
    """Abbreviates a full hash, and leaves tags and any `-dirty` alone."""
    stem, dash, rest = commit.partition("-")
    return f"{stem[:10]}{dash}{rest}" if len(stem) in (40, 64) else commit


def slug(text: object, length: int = 64) -> str:
    plain = unicodedata.normalize("NFKD", str(text)).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", plain.lower())[:length].strip("-")


def parse_pattern(value: object) -> re.Pattern[str]:
    if not isinstance(value, str):
        raise ValueError(f"a pattern is a string, not {value!r}")
    try:
        return re.compile(value)
    except (re.error, OverflowError) as error:
        raise ValueError(f"{value!r} is not a regular expression: {error}") from None


def selector(text: str) -> Callable[[str], bool]:
    """A regular expression to search names for. As in Google Benchmark, a leading `-` negates it."""
    pattern = parse_pattern(text.removeprefix("-"))
    return lambda name: bool(pattern.search(name)) != text.startswith("-")

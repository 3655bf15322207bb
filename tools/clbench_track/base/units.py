"""Numbers as people read them. Nothing here depends on the locale."""

from collections.abc import Iterable

NANOSECONDS = {"ns": 1.0, "us": 1e3, "ms": 1e6, "s": 1e9}

_TIME_UNITS = ((1e9, "s"), (1e6, "ms"), (1e3, "µs"), (1.0, "ns"))


def format_number(value: float) -> str:
    """Three significant digits, with an exponent only for extremes."""
    return f"{value:,.0f}" if 999.5 <= abs(value) < 1e9 else f"{value:#.3g}".rstrip(".")


def format_time(nanoseconds: float) -> str:
    scale, unit = next((pair for pair in _TIME_UNITS if nanoseconds >= 0.9995 * pair[0]), _TIME_UNITS[-1])
    return f"{format_number(nanoseconds / scale) if nanoseconds else 0} {unit}"


def format_bytes(size: float) -> str:
    units = ((1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB"))
    return next(
        (f"{format_number(size / scale)} {unit}" for scale, unit in units if size >= scale), f"{size:.0f} B"
    )


def rate_parts(value: float, unit: str) -> tuple[str, str]:
    """The figure and its unit. Very many items take a larger prefix, and a very low rate a smaller one."""
    for prefix, larger in ("MG", "GT"):
        if unit.startswith(f"{prefix} ") and value >= 10_000:
            value, unit = value / 1000, larger + unit[1:]
    for prefix, smaller in ("GM", "Mk"):
        if unit.startswith((f"{prefix}B/s", f"{prefix}FLOPS", f"{prefix} ")) and 0 < value < 0.1:
            value, unit = value * 1000, smaller + unit[1:]
    return format_number(value), unit


def format_rate(value: float, unit: str) -> str:
    return " ".join(rate_parts(value, unit))


def format_change(change: float) -> str:
    """0.25 is `+25.0%`. From ten times up, a factor is easier to read."""
    if change >= 9:
        return f"×{format_number(change + 1)}"
    text = f"{change:+.1%}"
    return "0.0%" if text[1:] == "0.0%" else text


def count(number: int, noun: str) -> str:
    """`1 row`, `2 rows`, `2 processes`."""
    return f"{number} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def some(items: Iterable[str], most: int = 3) -> str:
    """`a, b, c and 2 more`."""
    every = list(items)
    return ", ".join(every[:most]) + (f" and {len(every) - most} more" if len(every) > most else "")

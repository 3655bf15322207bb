"""A sweep as an SVG chart. All its bars start at zero and share a scale."""

from collections.abc import Iterator, Sequence
from html import escape

from clbench_figures.cells import times
from clbench_figures.sweeps import Bar, contests
from clbench_track.base.units import format_rate

_LINE, _LEFT, _SPAN, _WIDTH = 15, 150, 315, 800


def chart(bars: Sequence[Bar]) -> str:
    groups = contests(bars)
    scale = _SPAN / max(1, *(bar.speed for bar in bars))
    height = _LINE * sum(len(group) + 3 for group in groups)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}"',
        '  font-family="sans-serif" font-size="11" fill="#1f2328">',
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    top = 0
    for group in groups:
        lines += _panel(group, top, scale)
        top += _LINE * (len(group) + 3)
    return "\n".join([*lines, "</svg>\n"])


def _panel(bars: Sequence[Bar], top: int, scale: float) -> Iterator[str]:
    title = f"{bars[0].benchmark} beside {bars[0].peer} ({bars[0].device})"
    yield _text(8, top + 22, title, 'font-size="13" font-weight="bold"')
    y = first = top + 2 * _LINE
    for bar in bars:
        colour = "#2a78d6" if bar.speed >= 1 else "#9ec5f4"
        wall = f"; {times(bar.wall_speed)} by the host's clock" if bar.wall_speed else ""
        yield f'<rect x="{_LEFT}" y="{y + 3}" width="{bar.speed * scale:.1f}" height="10" fill="{colour}"/>'
        y += _LINE
        yield _text(_LEFT - 6, y - 3, bar.shape, 'text-anchor="end"')
        yield _text(_LEFT + _SPAN + 8, y - 3, times(bar.speed), 'font-weight="bold"')
        yield _text(_LEFT + _SPAN + 52, y - 3, format_rate(bar.rate, bar.unit) + wall, 'fill="#59636e"')
    yield f'<path d="M{_LEFT + scale:.1f} {first}V{y + 2}" stroke="#1f2328"/>'
    yield _text(_LEFT + scale, y + _LINE - 2, "1×", 'text-anchor="middle"')


def _text(x: float, y: int, text: str, style: str) -> str:
    return f'<text x="{x:.0f}" y="{y}" {style}>{escape(text, quote=False)}</text>'

"""Renders a template, with its styles, scripts and data, into one file that opens offline."""

import base64
import gzip
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from clbench_track import __version__
from clbench_track.base.escape import printable
from clbench_track.base.units import count, rate_parts

_PACKAGE = Path(__file__).parents[1]


def render_page(template: str, **values: object) -> str:
    """`template` is a path inside the package. Its scripts find `values["data"]` as `DATA`."""
    return _environment().get_template(template).render(**values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PACKAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.globals.update(inline=_inline, packed_plotly=_packed_plotly, version=__version__)
    environment.filters.update(counted=count, rate=lambda rate: rate_parts(*rate))
    return environment


def _inline(*paths: str) -> Markup:
    return Markup("\n".join((_PACKAGE / path).read_text(encoding="utf-8") for path in paths))


@cache
def _packed_plotly() -> Markup:
    """Plotly's licence notice, then its code compressed to a quarter, so that a page can be mailed."""
    from plotly.offline import get_plotlyjs

    source: str = get_plotlyjs()
    notice = source.partition("*/")[0].removeprefix("/**") if source.startswith("/*") else ""
    packed = base64.b64encode(gzip.compress(source.encode(), compresslevel=5, mtime=0)).decode()
    return Markup('<!--{}-->\n<script id="plotly" type="text/plain">{}</script>').format(notice, packed)

"""Building a report, and finding things in it."""

from clbench_track.cli import main


def section(title):
    return f'section[aria-label="{title}"]'


def build(folder, *paths):
    assert main(["report", *map(str, paths), "-o", str(folder / "report.html")]) == 0
    return folder / "report.html"


def drawn(page, selector, read="chart.data"):
    """Brings a chart on screen, and reads something from it once Plotly has drawn it."""
    chart = page.reveal(f"{selector} .chart")
    page.wait(lambda: page.run("return !!arguments[0].querySelector('.main-svg')", chart))
    return page.run(f"const chart = arguments[0]; return {read}", chart)

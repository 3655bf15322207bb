"""The manual's worked examples run as they are written, and its links lead somewhere."""

import re

import pytest
import support
import worked_examples
from worked_examples import PAGES, opening

# A row's name starts its line. What a compiler or a CPU's name adds to the output is left aside.
ROW = re.compile(r"^\w[\w-]*/\S+", re.M)
LINK = re.compile(r"\]\((?!https:)([^)# ]*)#?([^) ]*)\)")


@pytest.mark.system_packages
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_opening_example_gives_the_rows_that_it_shows(clbench, tmp_path, page):
    language, script, shown = opening(page)
    if language == "yaml":
        assert script in (support.ROOT / "examples/ci/github-actions.yml").read_text()
        return
    printed = worked_examples.run(script, clbench, tmp_path)
    assert set(ROW.findall(shown)) <= set(ROW.findall(printed))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_to_every_page():
    readme, broken, reached = support.ROOT / "README.md", [], set()
    for page in (readme, *PAGES):
        for path, anchor in LINK.findall(page.read_text(encoding="utf-8")):
            target = (page.parent / path).resolve() if path else page
            reached |= {target} if page == readme else set()
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
    assert set(PAGES) <= reached

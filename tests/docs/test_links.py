import re
from itertools import pairwise
from urllib.parse import urlsplit

import pytest

from support.manual import PAGES, ROOT, tokens


def links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    targets = [urlsplit(child.attrGet("href") or child.attrGet("src") or "") for child in inline if child.attrs]
    return [target for target in targets if not target.scheme]


def anchors(page):
    headings = [title.content for opening, title in pairwise(tokens(page)) if opening.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    def is_broken(link):
        target = (ROOT / page).parent / link.path if link.path else ROOT / page
        return not target.exists() or (link.fragment and link.fragment not in anchors(target))

    assert [link.geturl() for link in links(page) if is_broken(link)] == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - {link.path for link in links("README.md")} == {"README.md"}

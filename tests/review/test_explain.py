import subprocess

import pytest
from markdown_it import MarkdownIt

from support.review_cases import BROKEN_TRACE
from support.running import TRACEMELON
from tracemelon.dashboard.review.media import Markdown, Text
from tracemelon.dashboard.review.post_mortem import post_mortem
from tracemelon.queries.review.loading import load_review


def explain(store_path, *arguments):
    return subprocess.run(
        [*TRACEMELON, "explain", *arguments, "--db", store_path], capture_output=True, encoding="utf-8"
    )


def test_the_command_prints_the_pages_post_mortem(store, store_path):
    review = load_review(store, "leave-12-days-ko")
    printed = explain(store_path, review.focus.trace_id, "--format", "md").stdout
    assert printed == post_mortem(review, Markdown())
    assert printed.startswith("# All green, yet failed: session ` leave-12-days-ko `")


def test_an_unknown_id_is_not_found(store_path):
    result = explain(store_path, "nope")
    assert (result.returncode, result.stdout) == (1, "")
    assert "nope was not found" in result.stderr


def test_trace_text_cannot_steer_the_terminal(store_path):
    printed = explain(store_path, "hostile").stdout
    assert "\\x1b[2J" in printed
    assert "\x1b" not in printed


def test_trace_text_is_only_ever_code_in_markdown(store):
    markdown = post_mortem(load_review(store, "hostile"), Markdown())
    tokens = [token for block in MarkdownIt().parse(markdown) for token in (block, *(block.children or ()))]
    holders = {token.type for token in tokens if any(w in token.content for w in ("127.0.0.1", "<", "Title"))}
    assert holders - {"inline"} == {"code_inline", "fence"}
    assert not {token.type for token in tokens} & {"image", "link_open", "html_inline", "html_block"}
    assert "\x1b" not in markdown


@pytest.mark.parametrize("medium", [Text(), Markdown()])
def test_secrets_are_masked_even_where_they_are_cut_or_read_as_numbers(store, medium):
    document = post_mortem(load_review(store, "secret"), medium)
    assert "[masked]" in document
    assert [secret for secret in ("sk-A1", "4111", "73914628") if secret in document] == []


def test_it_holds_the_mark_and_the_burn(own_store):
    own_store.set_review("burning", "fixed", "Raised the limit")
    text = " ".join(post_mortem(load_review(own_store, "burning"), Text()).split())
    assert "“Raised the limit”" in text
    assert "Near: 920 of 1,000 (the trace's limit)" in text
    assert "so far, after a compaction" in text


def test_a_plain_trace_names_its_red_span(store):
    assert "span 2: “Disk full”" in post_mortem(load_review(store, BROKEN_TRACE), Text())

from pathlib import Path

import click

from tracemelon.cli.options import store_option
from tracemelon.queries.errors import UserError


@click.command()
@click.argument("any_id", metavar="SESSION_OR_TRACE_ID")
@click.option("--format", "output_format", type=click.Choice(["text", "md"]), default="text", show_default=True)
@store_option
def explain(any_id: str, output_format: str, store_path: Path) -> None:
    """Print the review of a session, with obvious secrets masked.

    \b
    Example:
      tracemelon explain leave-12-days-en --format md > post-mortem.md
    """
    from tracemelon.dashboard.review.media import Markdown, Text
    from tracemelon.dashboard.review.post_mortem import post_mortem
    from tracemelon.ingest.store.opening import open_store
    from tracemelon.queries.review.loading import load_review

    with open_store(store_path, read_only=True) as store:
        review = load_review(store, any_id)
    if review is None:
        raise UserError(f"Session, trace or span {any_id} was not found in {store_path}.")
    click.echo(post_mortem(review, Markdown() if output_format == "md" else Text()), nl=False)

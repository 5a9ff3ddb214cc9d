from pathlib import Path

import click

from tracemelon.cli.commands.ingest import load_on_spark, spark_folder_option, spark_option
from tracemelon.cli.options import store_option
from tracemelon.cli.terminal import say, say_verdicts
from tracemelon.queries.printable import printable


@click.group()
def policy() -> None:
    """Draft, apply or show the policy: budgets, risk classes, roles and prices."""


@policy.command()
@store_option
def init(store_path: Path) -> None:
    """Print a commented policy drafted from the tools seen.

    \b
    Example:
      tracemelon policy init > policy.toml
    """
    from tracemelon.ingest.store.opening import open_store
    from tracemelon.queries.policy.draft import draft_policy
    from tracemelon.queries.policy.seen import seen_tools

    with open_store(store_path, read_only=True) as store:
        click.echo(draft_policy(seen_tools(store)), nl=False)


@policy.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@spark_option
@spark_folder_option
@store_option
def apply(file: Path, master: str | None, spark_folder: Path | None, store_path: Path) -> None:
    """Store a policy and judge everything again. A store that was loaded with --spark needs --spark here too.

    \b
    Example:
      tracemelon policy apply policy.toml
    """
    from tracemelon.cli.loading import policy_text
    from tracemelon.ingest.store.opening import open_store

    if master is not None:
        load_on_spark(master, [], file, spark_folder, store_path)
        say(f"Applied {file}.")
        return
    source = policy_text(file)
    with open_store(store_path) as store:
        verdicts = store.apply_policy(source).verdicts
    say(f"Applied {file}.")
    say_verdicts(verdicts)


@policy.command()
@store_option
def show(store_path: Path) -> None:
    """Print the stored policy.

    \b
    Example:
      tracemelon policy show
    """
    from tracemelon.ingest.store.opening import open_store

    with open_store(store_path, read_only=True) as store:
        source = store.policy_source()
    click.echo(printable(source), nl=False)
    if not source:
        say("No policy is stored. Draft one with: tracemelon policy init")

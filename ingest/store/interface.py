"""What every command may ask of a store."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

import msgspec
from xxhash import xxh3_64_hexdigest

from tracemelon.queries.database import Database
from tracemelon.queries.judgement.tables import rules_digest

if TYPE_CHECKING:
    from tracemelon.queries.policy.model import Policy

ReviewStatus = Literal["confirmed", "false_alarm", "fixed"]


class Staged(msgspec.Struct, frozen=True):
    pieces: list[str]  # paths without their suffixes; see staging.py
    judged_by: str  # the rules and policy that their normal form was written under
    whole_files: list[str] = []  # digests of the files that they hold in full


class Handover(msgspec.Struct, frozen=True):
    """A scratch folder through which Spark and the store pass Parquet files."""

    folder: str
    judged_by: str  # the rules and policy that Spark judges by
    whole_files: list[str] = []


class Loan(msgspec.Struct, frozen=True):
    files: list[str]  # those that hold the traces in `elsewhere.parquet`
    is_outdated: bool  # some of them must be judged again, even if no span is new


class Merged(msgspec.Struct):
    new_spans: int = 0
    new_logs: int = 0
    repeated: int = 0  # spans and log records that the store already had
    verdicts: dict[str, int] = {}  # of the sessions that were judged


class Pruned(msgspec.Struct):
    sessions: int = 0
    other_traces: int = 0  # traces that are no session
    spans: int = 0  # log records included
    reviews: int = 0
    spans_elsewhere: int = 0  # those of `spans` that are in Spark's Parquet files, which pruning leaves alone


class Store(Database, Protocol):
    path: Path

    def policy_source(self) -> str:
        """The applied policy's TOML; "" when there is none."""

    def loaded_files(self) -> set[str]: ...

    def merge(self, staged: Staged) -> Merged:
        """Stores the new spans and judges the sessions that they touch, in one transaction."""

    def apply_policy(self, source: str, spark_follows: bool = False) -> Merged:
        """Stores the policy and judges everything again, in one transaction.

        Sessions whose spans lie elsewhere can be judged only on Spark, so with any of those it needs `spark_follows`.
        """

    def lend(self, handover: Handover) -> Loan:
        """Writes out what Spark must judge along with the traces in `named/`, and all that is out of date.

        The store's own spans go to `lent/`, and the traces that lie elsewhere to `elsewhere.parquet`.
        """

    def adopt(self, handover: Handover) -> Merged:
        """Takes the folders of results, `elsewhere` and `kept` in place of what it had, in one transaction."""

    def set_review(self, session_id: str, status: ReviewStatus | None, note: str) -> None:
        """No status removes the review."""

    def prune(self, before: datetime) -> Pruned:
        """Deletes the sessions and other traces that ended before this UTC time, and gives their disk space back."""

    def copy_to(self, target: str) -> None:
        """Writes a consistent copy of the store to a new file in a scratch folder."""


def judged_by(policy_source: str) -> str:
    return f"{rules_digest()}-{xxh3_64_hexdigest(policy_source.encode())}"


def stored_policy(store: Store) -> tuple["Policy", str]:
    """The applied policy, and the `judged_by` for spans staged under it."""
    from tracemelon.queries.policy.parse import parse_policy

    source = store.policy_source()
    return parse_policy(source), judged_by(source)

"""What can be read out of English and Korean text. These functions supply columns; the rules judge them."""

from tracemelon.queries.prose.actions import ClaimedAction, claimed_actions
from tracemelon.queries.prose.approvals import approval_claim
from tracemelon.queries.prose.claims import Claim, claimed_quantities, claims_in
from tracemelon.queries.prose.masking import mask_secrets
from tracemelon.queries.prose.sources import has_field_with, numbers_in, numbers_of_result
from tracemelon.queries.prose.tool_names import actions_of_tool

__all__ = [
    "Claim",
    "ClaimedAction",
    "actions_of_tool",
    "approval_claim",
    "claimed_actions",
    "claimed_quantities",
    "claims_in",
    "has_field_with",
    "mask_secrets",
    "numbers_in",
    "numbers_of_result",
]

"""What to call a failure, and what to do about it."""

from tracemelon.queries.catalog import load_rules
from tracemelon.queries.report.model import Failure

_KINDS = {
    "failed_call": ("Call failed", "Look up the example in the tool's own logs."),
    "partial_result": ("Partial result", "Fetch the rest, or have the model say that its answer is incomplete."),
    "unverified_call": (
        "Empty result, then a wrong answer",
        "Have the tool return a status, so that an error differs from a true empty result, "
        "and tell the model to state only what a tool returned.",
    ),
    "failed_model_call": ("Model call failed", "Retry with backoff, then fall back to another model."),
    "crash": ("The run crashed", "Catch the exception in the harness, and end the run with a message to the user."),
    "no_answer": ("No answer", "Have the harness ask the model again when a run is about to end without an answer."),
    "cut_off": ("Answer cut off", "Raise the limit for output tokens, or ask for shorter answers."),
}
_CAUSES = {
    "schema_invalid": "Make the tool's schema and description say what it accepts.",
    "not_found": "Check where the model gets the id, and give it a way to look one up.",
    "nonzero_exit": "Run the example's command by hand to see why it exits.",
    "permission_denied": "Give the tool's credentials the access that they lack, or stop offering it to these users.",
    "budget_exceeded": "Raise the quota, or call the tool less often.",
    "approval_rejected": "Have the model tell the user that the action was refused.",
    "rate_limit": "Retry with backoff, cache results, or raise the limit.",
    "timeout": "Find what makes it slow, and retry with backoff where that is safe.",
    "service_unavailable": "Take it to the owner of the service behind the tool, and retry with backoff.",
}
_IF_SILENT = "Mark the span as failed, and hand the model the error."


def title_and_advice(failure: Failure) -> tuple[str, str]:
    rules = {rule.name: (rule.title, rule.advice) for rule in load_rules()}
    title, advice = (_KINDS | rules)[failure.kind]
    if failure.kind != "failed_call":
        return title, advice
    advice = _CAUSES.get(failure.cause or "", advice)
    return ("Failed behind a green span", f"{advice} {_IF_SILENT}") if failure.silent else (title, advice)

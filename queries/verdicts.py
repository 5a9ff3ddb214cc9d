"""The five verdicts, worst first, with the words that people see."""

VERDICT_LABELS = {
    "erroring": "Erroring",
    "silent_failure": "All green, yet failed",
    "degraded": "Degraded",
    "unverified": "Unverified",
    "healthy": "Healthy",
}
VERDICTS = tuple(VERDICT_LABELS)

"""One colour per verdict, for light and dark alike. They differ in lightness too, and never appear without a label."""

VERDICT_COLOURS = {
    "erroring": "#b5331f",
    "silent_failure": "#fb6f92",
    "degraded": "#e9b430",
    "unverified": "#9db4dc",
    "healthy": "#17806f",
}

OUTCOME_LABELS = {
    "error": "Failed",
    "degraded": "Partial",
    "unverified": "Unverified",
    "ok": "OK",
    "not_run": "Not run",
}

NEUTRAL = "#8b958f"  # what carries no judgement: reference lines, calls that did not run
ACCENT = "#3f7fbf"  # a measure that is no verdict, such as tokens or time
RED_SPAN = VERDICT_COLOURS["erroring"]
GREEN_SPAN = VERDICT_COLOURS["healthy"]
HIDDEN = VERDICT_COLOURS["silent_failure"]

OUTCOME_COLOURS = {
    "error": RED_SPAN,
    "degraded": VERDICT_COLOURS["degraded"],
    "unverified": VERDICT_COLOURS["unverified"],
    "ok": GREEN_SPAN,
    "not_run": NEUTRAL,
}

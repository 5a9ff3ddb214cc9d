"""One colour per verdict, for light and dark alike, chosen to stay apart under the three kinds of colour blindness."""

VERDICT_COLOURS = {
    "erroring": "#c4370f",
    "silent_failure": "#ff7fae",
    "degraded": "#e9b430",
    "unverified": "#8fb8f5",
    "healthy": "#147560",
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

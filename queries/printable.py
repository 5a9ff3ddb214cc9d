"""Trace text that cannot steer the terminal that it is shown in."""

import re

# Control codes other than tab and line feed, and the marks that reverse the direction of text.
STEERS_A_TERMINAL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return STEERS_A_TERMINAL.sub(lambda match: ascii(match[0])[1:-1], text)

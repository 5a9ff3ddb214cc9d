"""Reads a tool's result and tells whether the call failed, whatever the colour of its span."""

from tracemelon.queries.results.causes import cause_of
from tracemelon.queries.results.read import read_result
from tracemelon.queries.results.reading import Cause, Reading, State
from tracemelon.queries.results.templates import template_of

__all__ = ["Cause", "Reading", "State", "cause_of", "read_result", "template_of"]

"""The result contract, as code that a tool's owner can paste."""

import keyword
import re

_RECIPE = """\
from opentelemetry import trace


def reported(status, data=None, cause=None):
    span = trace.get_current_span()  # the tool's own span
    span.set_attribute("agent.tool.status", status)
    if cause:
        span.set_attribute("error.type", cause)
    if status not in ("ok", "degraded"):
        span.set_status(trace.StatusCode.ERROR)
    return {{"status": status, "data": data, "error_type": cause}}  # the model sees it too


def {name}_with_contract(*args, **kwargs):
    try:
        data = {name}(*args, **kwargs)  # it must raise on a failure, not return an empty result
    except PermissionError:
        return reported("denied", cause="permission_denied")
    except TimeoutError:
        return reported("timeout", cause="timeout")
    except Exception as error:
        return reported("error", cause=type(error).__name__)
    return reported("ok", data)  # or "degraded", when part of the data is missing
"""


def contract_recipe(tool: str) -> str:
    """The tool's name comes from a trace and the code will be run, so only a plain identifier is kept of it."""
    name = re.sub(r"\W", "_", tool, flags=re.ASCII).strip("_")[:60]
    return _RECIPE.format(name=name if name.isidentifier() and not keyword.iskeyword(name) else "my_tool")

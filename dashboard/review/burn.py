"""How a session used one budget, model call by model call."""

import plotly.graph_objects as go

from tracemelon.dashboard.ui.charts import styled
from tracemelon.dashboard.ui.colours import ACCENT, NEUTRAL, RED_SPAN
from tracemelon.queries.review.model import Budget, BurnPoint

_UNITS = {"tokens_per_turn": "tokens", "cost_usd": "US dollars", "steps": "steps", "seconds": "seconds"}


def burn_chart(budget: Budget, points: list[BurnPoint]) -> go.Figure:
    calls, used = [point.call for point in points], [getattr(point, budget.name) for point in points]
    unit, is_set = _UNITS[budget.name], budget.limit_source != "reference"
    figure = go.Figure()
    figure.add_scatter(
        x=calls,
        y=used,
        customdata=[point.turn for point in points],
        mode="lines+markers" if len(points) <= 60 else "lines",
        line={"color": ACCENT},
        showlegend=False,
        hovertemplate=f"Model call %{{x}}, in turn %{{customdata}}<br>%{{y:,.5~r}} {unit}<extra></extra>",
    )
    figure.add_scatter(
        x=[0.5, calls[-1] + 0.5],
        y=[budget.allowed] * 2,
        name="Limit" if is_set else "Reference",
        mode="lines",
        line={"color": RED_SPAN if is_set else NEUTRAL, "dash": "dash", "width": 1.5},
        hoverinfo="skip",
    )
    top = 1.08 * max(budget.allowed, *(amount or 0 for amount in used))
    if compactions := [point.call - 0.5 for point in points if point.follows_compaction]:
        figure.add_scatter(
            x=[x for call in compactions for x in (call, call, None)],
            y=[0, top, None] * len(compactions),
            name="Compaction",
            mode="lines",
            line={"color": NEUTRAL, "dash": "dot", "width": 2},
            hoverinfo="skip",
        )
    figure.update_layout(showlegend=True, yaxis_range=[0, top], xaxis_dtick=1 if calls[-1] <= 10 else None)
    return styled(figure, x_title="model call", y_title=unit, height=220)

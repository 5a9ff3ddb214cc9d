"""Verdicts over time, as stacked bars with the worst at the bottom, where heights are easiest to compare."""

import plotly.graph_objects as go

from tracemelon.dashboard.ui.charts import styled, whole_ticks
from tracemelon.dashboard.ui.colours import VERDICT_COLOURS
from tracemelon.dashboard.ui.formats import period
from tracemelon.queries.browse.overview import STEPS, Stretch
from tracemelon.queries.verdicts import VERDICT_LABELS


def verdict_timeline(stretches: list[Stretch], step: str) -> go.Figure:
    length = STEPS[step]
    milliseconds = length.total_seconds() * 1000
    figure = go.Figure(layout={"barmode": "stack", "showlegend": True})
    for verdict, label in VERDICT_LABELS.items():
        rows = [row for row in stretches if row.verdict == verdict]
        figure.add_bar(
            name=label,
            x=[row.start_time for row in rows],
            y=[row.sessions for row in rows],
            width=milliseconds * 0.85,
            offset=0,
            marker_color=VERDICT_COLOURS[verdict],
            customdata=[[row.start_time.isoformat(), verdict] for row in rows],
            hovertext=[period(row.start_time, row.start_time + length) for row in rows],
            hovertemplate=f"%{{hovertext}}<br>{label}: %{{y:,}}<extra></extra>",
        )
    if stretches:  # a lone bar would otherwise fill the chart
        end = stretches[-1].start_time + length
        figure.update_xaxes(range=[min(stretches[0].start_time, end - 12 * length), end])
    figure.update_yaxes(**whole_ticks(max((row.sessions for row in stretches), default=0)))
    return styled(figure, x_title="Start of the session (UTC)", y_title=f"Sessions per {step}", height=300)

"""The Budgets page's charts."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

import plotly.graph_objects as go

from tracemelon.dashboard.audit.budget_words import STANDINGS
from tracemelon.dashboard.audit.pieces import BAD
from tracemelon.dashboard.ui.charts import styled, whole_ticks
from tracemelon.dashboard.ui.colours import NEUTRAL
from tracemelon.queries.audit.budgets.use import Bar, Day

_LAST_BAR = 150
_DAY_MS = 86_400_000
_WEEK = timedelta(weeks=1)


def spread_chart(bars: Sequence[Bar], reference: str | None = None) -> go.Figure:
    """Sessions by the share that they used of their limit, or of the `reference` line when they have none."""
    figure = go.Figure()
    for standing, (label, colour) in STANDINGS.items():
        if own := [bar for bar in bars if bar.standing == standing]:
            figure.add_bar(
                x=[bar.from_percent + 5 for bar in own],
                y=[bar.sessions for bar in own],
                width=8.5,
                name=label,
                marker_color=colour,
                customdata=[[_range(bar.from_percent), standing] for bar in own],
                hovertemplate=f"%{{customdata[0]}}: %{{y:,}} sessions<extra>{label}</extra>",
            )
    # The few sessions at the limit matter most, and their bars are too low to read.
    totals: Counter[int] = Counter()
    for bar in bars:
        totals[bar.from_percent + 5] += bar.sessions
    for middle, total in totals.items():
        text = f"{total:,}" if total < 10_000 else f"{total / 1000:,.0f}k"
        figure.add_annotation(x=middle, y=total, text=text, showarrow=False, yanchor="bottom", font_size=11)
    line = {"color": NEUTRAL, "dash": "dot", "width": 1.5} if reference else {"color": BAD, "width": 2}
    caption = f"Reference: {reference}<br>not a limit" if reference else "Limit"
    figure.add_vline(100, line=line, annotation={"text": caption, "align": "left"})
    styled(figure, x_title=f"Use, as a share of the {'reference line' if reference else 'limit'}", y_title="Sessions")
    figure.update_layout(barmode="stack", showlegend=True)
    ticks = [0, 50, 100, _LAST_BAR]
    figure.update_xaxes(range=[0, _LAST_BAR + 10], tickvals=ticks, ticktext=["0%", "50%", "100%", "150%+"])
    return figure.update_yaxes(range=[0, 1.15 * max(totals.values())], **whole_ticks(max(totals.values())))


def pressure_chart(days: Sequence[Day]) -> go.Figure:
    figure = go.Figure()
    for standing in ("overrun", "exhausted", "near"):
        label, colour = STANDINGS[standing]
        figure.add_bar(
            x=[day.day for day in days],
            y=[getattr(day, standing) for day in days],
            width=0.8 * _DAY_MS,
            name=label,
            marker_color=colour,
            customdata=[[day.day.isoformat(), standing] for day in days],
            hovertemplate=f"%{{x|%-d %b %Y}}: %{{y:,}} sessions<extra>{label}</extra>",
        )
    styled(figure, x_title="Day (UTC)", y_title="Sessions a day").update_layout(barmode="stack")
    figure.update_xaxes(tickformat="%-d %b")
    if days[-1].day - days[0].day < _WEEK:  # a lone bar would otherwise fill the chart
        end = days[-1].day + timedelta(hours=12)
        figure.update_xaxes(range=[end - _WEEK, end], dtick=_DAY_MS)
    return figure.update_yaxes(**whole_ticks(max(day.overrun + day.exhausted + day.near for day in days)))


def _range(from_percent: int) -> str:
    return f"Over {from_percent}%" if from_percent == _LAST_BAR else f"{from_percent}% to {from_percent + 10}%"

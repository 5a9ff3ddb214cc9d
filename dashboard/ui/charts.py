"""The look that all charts share. Nothing here needs Streamlit."""

import plotly.graph_objects as go

CONFIG = {"displayModeBar": False}


def styled(figure: go.Figure, *, x_title: str = "", y_title: str = "", height: int = 280) -> go.Figure:
    """An axis title names its unit. Text and grid colours are left to the theme."""
    figure.update_layout(
        height=height,
        margin={"l": 0, "r": 8, "t": 8, "b": 0},
        legend={"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "title": None, "traceorder": "normal"},
        paper_bgcolor="rgba(0,0,0,0)",
        plot_bgcolor="rgba(0,0,0,0)",
        bargap=0.2,
    )
    figure.update_xaxes(title=x_title or None, fixedrange=True, automargin=True)
    figure.update_yaxes(title=y_title or None, fixedrange=True, automargin=True)
    return figure


def whole_ticks(highest: int) -> dict[str, int]:
    """For an axis that counts, which Plotly would divide into halves when the counts are low."""
    return {"dtick": 1} if highest < 6 else {}

"""The weekly report in words, and as HTML, Markdown and JSON. Nothing here imports Streamlit or Plotly."""

"""The Streamlit pages, the report's rendering and the server."""

"""Parts of the pages for browsing that need no Streamlit."""

"""The dashboard."""

import streamlit as st

st.title("tracemelon")

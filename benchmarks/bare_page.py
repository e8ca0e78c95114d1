"""The least that a Streamlit page can do with a slider and a plotly chart: the yardstick of `benchmarks.slider`."""

import plotly.graph_objects as go
import streamlit as st

value = st.slider("τ_good", 0.0, 1.0, 0.85, 0.01, key="tau")
st.plotly_chart(go.Figure(go.Bar(x=["τ_good"], y=[value], text=[f"{value:.2f}"])), key="plan_dag")

"""The dashboard's entry point: `streamlit run app.py`."""

import streamlit as st

from core.paths import BUNDLE
from pages.widgets.navigation import PAGES

st.navigation(
    [
        st.Page(page.file, title=page.title, icon=page.icon, url_path=page.url_path, default=name == "home")
        for name, page in PAGES.items()
        if (BUNDLE / page.file).exists()
    ],
    position="top",
).run()

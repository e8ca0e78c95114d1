"""The dashboard's entry point: `streamlit run app.py`."""

import streamlit as st

from pages.widgets.common.navigation import PAGES


def dashboard() -> None:
    # The pages get no icon: the browser would fetch it from Google, to use it as the favicon.
    pages = [
        st.Page(page.file, title=page.title, url_path=page.url_path, default=name == "home")
        for name, page in PAGES.items()
    ]
    st.navigation(pages, position="top").run()


# Given a script and not a function, Streamlit answers a cold server's first link with "Page not found".
app = st.App(dashboard)

if __name__ == "__main__":  # Streamlit's AppTest runs this file as a script.
    dashboard()

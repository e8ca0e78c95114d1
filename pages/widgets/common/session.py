"""Who this visitor is, and their view of the one engine that all visitors share."""

import time
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

import streamlit as st

from core.engine import Engine
from core.history.visitor import OWNER, PROXY_HEADERS, Visitor, is_loopback


def engine() -> Engine:
    """It refuses what this visitor may not do, and stores their requests. A page only hides what would be refused."""
    return _shared_engine().for_visitor(visitor(), "dashboard")


@st.cache_resource(show_spinner=False)
def _shared_engine() -> Engine:
    return Engine()


def page_state() -> dict[str, Any]:
    """What this visitor's page remembers between its runs. It is emptied on the way to another page."""
    state: dict[str, Any] = st.session_state.setdefault("_page_state", {})
    return state


def is_shared() -> bool:
    """Whether anyone but the owner may be looking. A proxy counts even where PLANSCOPE_SHARED was forgotten."""
    headers = st.context.headers
    return (
        _shared_engine().settings.shared
        or not is_loopback(st.get_option("server.address"))
        or not is_loopback(urlsplit(f"//{headers.get('Host', 'localhost')}").hostname)
        or any(name in headers for name in PROXY_HEADERS)
    )


def visitor() -> Visitor:
    """Only a trusted one may import, delete, edit, change presets, read others' history or spend model tokens."""
    if not is_shared():
        return OWNER
    if email := signed_in_email():
        allowed = _shared_engine().settings.allowed_users.lower().replace(",", " ").split()
        return Visitor(email, trusted=email in allowed)
    return Visitor(st.session_state.setdefault("_guest", f"guest-{uuid4().hex}"), trusted=False)


def signed_in_email() -> str | None:
    # Some providers let people claim any address, and say so in `email_verified`; others leave that claim out.
    verified = str(st.user.get("email_verified", True)).lower() == "true"
    email, current = st.user.get("email"), st.user.get("is_logged_in") is True and not sign_in_expired()
    return email.lower() if current and verified and isinstance(email, str) else None


def sign_in_expired() -> bool:
    """Streamlit keeps an identity for 30 days, however soon the provider said that it ends."""
    expiry = st.user.get("exp")
    return isinstance(expiry, int | float) and expiry <= time.time()

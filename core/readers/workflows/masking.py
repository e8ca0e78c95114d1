"""Keys, passwords and email addresses that people leave in notes are hidden before the notes are stored."""

import re

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@(?:[a-zA-Z0-9-]{1,63}\.){1,8}[a-zA-Z]{2,24}\b")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|\Z)", re.DOTALL)
_LOGIN_IN_URL = re.compile(r"(?<=://)[^\s/:@]{1,200}:[^\s/@]{1,200}(?=@)")
_PREFIXED_KEY = re.compile(
    r"\b(?:(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|hf|gsk|pplx|secret|ntn|shpat)[-_](?=[\w-]{0,200}\d)[\w-]{12,}"
    r"|AKIA[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|\d{8,10}:[\w-]{30,})"
)
_LABELLED_KEY = re.compile(
    r"""((?:key|token|secret|password|passwd|pwd)[*`"']{0,3} ?(?:[:=]| is )[ *`"']{0,5}|\b(?:bearer|basic) )"""
    r"""([^\s`"'<>{}$*\[(&][^\s`"'<>*&]{5,})""",
    re.IGNORECASE,
)
_RANDOM = re.compile(r"(?<![A-Za-z0-9])[A-Za-z0-9]{28,}")


def masked(text: str) -> str:
    text = _PREFIXED_KEY.sub("[key]", _LOGIN_IN_URL.sub("[key]", _PRIVATE_KEY.sub("[key]", text)))
    text = _LABELLED_KEY.sub(lambda found: f"{found[1]}[key]" if _looks_secret(found[2]) else found[0], text)
    text = _RANDOM.sub(lambda found: "[key]" if _looks_secret(found[0]) else found[0], text)
    return _EMAIL.sub("[email]", text) if "@" in text else text


def has_masks(text: str) -> bool:
    return "[key]" in text or "[email]" in text


def _looks_secret(value: str) -> bool:
    """In "Token: Create one in Settings", a word follows the label, not a secret."""
    return not value.startswith("http") and bool(re.search(r"\d|[!#%^+=]\w", value))

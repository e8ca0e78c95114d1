"""Quoted text, addresses and file names: a request's arguments, which are never split and say little of its aim."""

import mimetypes
import re

_LITERAL = re.compile(
    r"""(?P<quoted>(?<!\w)(?:"[^"\n]*"|“[^”\n]*”|'(?:[^'\n]|(?<=\w)'(?=\w))*'|‘[^’\n]*’|`[^`\n]*`)(?!\w))
    |(?P<url>(?:https?://|www\.)\S*[^\s.,;:!?)'"\]]|\b[\w-]{1,63}\.(?:com|org|net|io|gov|edu)\b(?:/\S*[\w/])?)
    |(?P<email>\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)
    |(?P<file>\b[\w/-]{1,200}\.[a-zA-Z][a-zA-Z0-9]{1,4}\b)""",
    re.X,
)
_BRACKETED = re.compile(r"\([^()\n]*\)|\[[^\[\]\n]*\]")
_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|vs|Dr|Mr|Mrs|Ms|St|Inc|No|approx|U\.S|[A-Z])\.")
_DOUBLED = re.compile(r"\b((\w+)(?: file)?)(?: named| called)?,? \2\b")  # as in "the video file talk.mp4"
_TYPES = mimetypes.MimeTypes()  # Python's own table, so that every machine reads alike.
MASK = "\ue000"
KEPT_WORDS = 3


def masked(text: str) -> str:
    """The text at the same length, with all that must not be split blotted out."""

    def blot(match: re.Match[str]) -> str:
        return MASK * len(match[0])

    return _ABBREVIATION.sub(blot, _BRACKETED.sub(blot, _LITERAL.sub(blot, text)))


def arguments(text: str) -> list[str]:
    return [match[0] for match in _LITERAL.finditer(text)]


def kinds(text: str) -> list[str]:
    """What kind of thing each argument is, in lower case: "video", "url" or, for a quotation, "text"."""
    found = (_LITERAL.fullmatch(m[0][1:-1]) or m if m["quoted"] else m for m in _LITERAL.finditer(text))
    return ["text" if match["quoted"] else _kind(match).split()[-1].lower() for match in found]


def plain(text: str) -> str:
    """The text with each argument replaced by the kind of thing it is: `talk.mp4` becomes "video"."""
    return _DOUBLED.sub(r"\1", " ".join(_LITERAL.sub(_kind, text).split()))


def _kind(match: re.Match[str]) -> str:
    found = match[0]
    if match["quoted"]:
        inner = found[1:-1]
        return plain(inner) if len(inner.split()) <= KEPT_WORDS else ""
    if match["email"]:
        return "email"
    family, _, subtype = (_TYPES.guess_type(found.rsplit("/", 1)[-1])[0] or "").partition("/")
    kind = family if family in ("audio", "image", "video") or subtype == "plain" else found.rsplit(".", 1)[-1]
    if match["url"]:
        return f"{kind} URL" if kind == family and "/" in found.removeprefix("https://") else "URL"
    return kind if family else found

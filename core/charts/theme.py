"""The look that every chart shares. One colour has one meaning, and the same figure suits light and dark pages."""

import textwrap
from collections.abc import Iterable
from typing import Any

import plotly.graph_objects as go

# Mid-tones, which stand out from a white and from a near-black page alike.
ACCENT = "#6468f0"  # what is current or selected, and any single series
GOOD = "#14a37f"  # confident, passed, right
WEAK = "#dd9410"  # usable but doubtful
BAD = "#e5566d"  # unmatched, failed, wrong
NEUTRAL = "#8a91a0"  # context: edges, cache hits, what was not chosen
DENSE = "#3d84f5"
LEXICAL = "#de72b4"
DIRECT = "#1fa5c4"
COMPOSITE = "#9670f0"
PLAN_TYPES = {"direct": DIRECT, "composite": COMPOSITE, "none": NEUTRAL}
SERIES = (ACCENT, "#1fa5c4", "#de72b4", "#8aa62f", "#c47f52", "#9670f0", NEUTRAL)  # told apart by a legend only
GRID = "rgba(138,145,160,0.18)"

# Placeholders for the page's own colours. The dashboard's style sheet overrides them, so that a change of theme needs
# no new figure; Streamlit's own placeholders are filled in only once. The HTML report swaps them before it draws.
INK = "#7c8191"
MUTED = "#7c8192"
PAPER = "#fefefd"

CONFIG = {"displayModeBar": False, "scrollZoom": False}

# Plotly reads tags, `%{}` templates and `$` formulas in text, and a `#` could start a placeholder colour.
_ENTITIES = str.maketrans({character: f"&#{ord(character)};" for character in "&<>{$#"})


def tint(colour: str, opacity: float = 0.16) -> str:
    """A see-through fill, on which `INK` is legible in both themes."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def confidence_level(confidence: float) -> tuple[str, str]:
    """The word and the colour for a probability."""
    return ("high", GOOD) if confidence >= 0.8 else ("medium", WEAK) if confidence >= 0.5 else ("low", BAD)


def label(text: object, width: int | None = None, lines: int = 1) -> str:
    """Untrusted text as a plain chart label; with `width`, wrapped, and cut with an ellipsis after `lines`."""
    tidy = " ".join(str(text).split())
    rows = [tidy] if width is None else textwrap.wrap(tidy, width, break_on_hyphens=False)
    if width and len(rows) > lines:
        rows[lines - 1 :] = [" ".join(rows[lines - 1 :])[: width - 1].rstrip() + "…"]
    return "<br>".join(row.translate(_ENTITIES) for row in rows)


def hover(title: object, *details: object) -> str:
    """Plain text for `hovertext`: a bold title, then a paragraph for each detail that is not empty."""
    return "<br>".join([f"<b>{label(title, 60, 4)}</b>", *(label(detail, 60, 6) for detail in details if detail)])


def layout(height: int, **overrides: Any) -> dict[str, Any]:
    """The shared layout. An override that is a dict, such as `xaxis`, is laid over the shared one."""
    axis = {"gridcolor": GRID, "zeroline": False, "automargin": True, "tickfont": {"color": MUTED, "size": 12}}
    shared: dict[str, Any] = {
        "template": {"layout": {"colorway": SERIES}},
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "font": {"color": INK, "size": 13},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hoverlabel": {"bgcolor": PAPER, "bordercolor": NEUTRAL, "font": {"color": INK, "size": 13}, "align": "left"},
        "hovermode": "closest",
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        "dragmode": False,
        "xaxis": axis,
        "yaxis": axis,
    }
    merged = {key: shared.get(key, {}) | value for key, value in overrides.items() if isinstance(value, dict)}
    return shared | overrides | merged


def figure(traces: Iterable[Any] = (), height: int = 320, **overrides: Any) -> go.Figure:
    return go.Figure(list(traces), layout(height, **overrides))

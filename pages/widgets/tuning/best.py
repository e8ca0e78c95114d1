"""Apply best, and the presets that it makes."""

from functools import partial

import streamlit as st

from core.charts import theme
from core.charts.tuning import metric_text
from core.evaluation.metrics import TITLES
from core.evaluation.study import Options, Study
from core.evaluation.tuning import Objective, Tuning
from core.history.presets import MAX_NAME_CHARS, NO_PRESET, Preset, preset_name
from core.report import markup
from pages.widgets.common import actions, draw
from pages.widgets.common.controls import DENSE_WEIGHT, EPSILON, MIN_MATCH, TAU, reset_sliders
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine, page_state, visitor
from pages.widgets.tuning import inputs

_OBJECTIVES: dict[str, Objective] = {"Exactly right plans": "exact", "Node F1": "node_f1"}
_VERDICTS = {"better": theme.GOOD, "unsure": theme.WEAK, "worse": theme.BAD, "unchanged": theme.NEUTRAL}


def preset_picker(collection: str) -> None:
    """Choosing a preset puts it to use for everyone, the command line too."""
    presets, who = engine().history.presets, visitor()
    saved, active = presets.all(collection), presets.active(collection)
    if not saved:
        return

    def use() -> None:
        with errors_shown():
            presets.use(collection, st.session_state["preset_in_use"])

    # The file decides, since the command line or another visitor may have changed it.
    st.session_state["preset_in_use"] = active.name if active else NO_PRESET
    st.selectbox(
        "Preset in use",
        [NO_PRESET, *(preset.name for preset in saved)],
        key="preset_in_use",
        on_change=use,
        help=draw.plain(active.note) if active else "With none, plans start from the settings.",
        disabled=not who.trusted,
    )
    if active and who.trusted:
        _delete_button(collection, active)


def _delete_button(collection: str, preset: Preset) -> None:
    def delete() -> str:
        engine().history.presets.delete(collection, preset.name)
        return f"Deleted the preset “{preset.name}”."

    question = f"Delete the preset **{draw.plain(preset.name)}**? Plans then start from the settings. There is no undo."
    actions.confirm_button(
        "Delete this preset",
        question,
        f"Delete {preset.name}",
        delete,
        key="delete_preset",
        subject=(collection, preset),
        icon=":material/delete:",
        type="tertiary",
    )


def apply_best(study: Study, options: Options, collection: str, reasoner: str) -> None:
    with st.container(border=True), errors_shown():
        draw.html(
            markup.tag("p.ps-title", "Find the best setting"),
            markup.note(
                "Searches τ_good, ε, the minimum match and the dense weight, checks the gain on queries that it "
                "did not tune on against the setting in use, and saves a preset that plans start from."
            ),
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            objective = _OBJECTIVES[st.selectbox("Maximise", list(_OBJECTIVES), key="objective", bind="query-params")]
            cap = st.number_input(
                "Mean price at most",
                0.0,
                None,
                None,
                100.0,
                "%g",
                "max_price",
                placeholder="No cap",
                bind="query-params",
            )
            name = st.text_input("Preset name", "tuned", MAX_NAME_CHARS, "preset_name")
            pressed = _apply_button(collection, name)
        if page_state().pop("awaiting_calls", None) == (study, name) or pressed:
            typed, name = name, preset_name(name)
            if reasoner == "local" or _calls_allowed(study, options, typed):
                with draw.progress() as report:
                    tuning = study.tune(options, objective, cap, report)
                engine().lab.apply(tuning, options, collection, name)
                st.session_state["_tuned"] = study, tuning, name
                reset_sliders()
                st.rerun()
        tuned_on, *outcome = st.session_state.get("_tuned", [None])
        if tuned_on is study:
            _report(*outcome)


def _apply_button(collection: str, name: str) -> bool:
    """Whether to tune now. Replacing a preset needs a confirmation of its own."""
    if not visitor().trusted:
        return st.button("Apply best", key="apply_best", disabled=True, help="Guests can't change presets.")
    if not (existing := engine().history.presets.find(collection, name)):
        return st.button("Apply best", key="apply_best", type="primary")
    question = f"There is a preset **{draw.plain(existing.name)}** already. Replace it, or type another name."
    agree = partial(page_state().update, replacing=existing)
    actions.confirm_button(
        "Apply best",
        question,
        f"Replace {existing.name}",
        agree,
        key="replace_preset",
        subject=existing,
        type="primary",
    )
    return bool(page_state().pop("replacing", None) == existing)


def _calls_allowed(study: Study, options: Options, name: str) -> bool:
    with draw.progress() as report:
        estimate = study.estimate("tune", options, report)
    if not estimate or inputs.confirmed(study, estimate, "The search", "tune"):
        return True
    page_state()["awaiting_calls"] = study, name
    return False


def _report(tuning: Tuning, name: str) -> None:
    def figure(value: float) -> str:
        return metric_text(tuning.objective, value)

    def change(value: float) -> str:
        return f"{value * 100:+.1f}" if tuning.objective == "exact" else f"{value:+.3f}"

    low, high = tuning.interval
    gain = change(tuning.gain) + (" points" if tuning.objective == "exact" else "")
    prices = [metric_text("mean_price", price) for price in (tuning.price_before, tuning.price_after)]
    sliders = zip((TAU, EPSILON, MIN_MATCH, DENSE_WEIGHT), tuning.start, tuning.best, strict=True)
    draw.html(
        markup.callout(
            markup.tag("b", f"Saved as the preset “{name}”. "), tuning.advice, colour=_VERDICTS[tuning.verdict]
        ),
        markup.stats(
            markup.stat("Held-out gain", gain, f"95% interval {change(low)} to {change(high)}"),
            markup.stat(
                f"{TITLES[tuning.objective]}, held out", figure(tuning.held_out), f"was {figure(tuning.before)}"
            ),
            markup.stat("On the queries tuned on", figure(tuning.tuned), f"best of {tuning.settings:,} settings"),
            markup.stat("Mean price", prices[1], f"was {prices[0]}"),
        ),
        markup.row(
            *(
                markup.badge(f"{slider.label} {was:.2f}")
                if was == best
                else markup.badge(f"{slider.label} {was:.2f} → {best:.2f}", theme.ACCENT)
                for slider, was, best in sliders
            )
        ),
        *map(markup.callout, tuning.notices),
    )

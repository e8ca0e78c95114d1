"""`planscope eval` and `planscope presets`."""

import json
import sys
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.commands._requests import CollectionOption, JsonOption, ReasonerOption, open_engine
from core.commands._terminal import json_option, progress_bars, say, table, warn
from core.commands.catalogue import column_mapping
from core.errors import InputError

if TYPE_CHECKING:
    from core.evaluation.learning_curve import CurvePoint, Need
    from core.evaluation.scoring import Evaluation
    from core.evaluation.study import Study
    from core.evaluation.tuning import Tuning

NEEDS_SHOWN = 10
app = typer.Typer()
presets = typer.Typer(help="List, choose or delete a collection's presets.")
app.add_typer(presets, name="presets")


class Objective(StrEnum):
    exact = "exact"
    f1 = "f1"


@app.command("eval")
def evaluate(
    file: Annotated[Path | None, typer.Argument(help="Labelled queries: JSON Lines, CSV or Excel.")] = None,
    collection: CollectionOption = None,
    as_json: Annotated[bool, json_option("Print one JSON object, and nothing else.")] = False,
    reasoner: ReasonerOption = None,
    feedback: Annotated[bool, typer.Option("--feedback", help="Add the runs marked right or corrected.")] = False,
    maps: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="COLUMN=FIELD", help="Read a column as a field; COLUMN= leaves it out."),
    ] = None,
    misses: Annotated[int, typer.Option(min=0, help="How many of the worst queries to list.")] = 5,
    preset: Annotated[str | None, typer.Option(help="Start from this preset, or from 'none'.")] = None,
    tau: Annotated[float | None, typer.Option(help="τ_good: the score that is good enough.")] = None,
    epsilon: Annotated[float | None, typer.Option(help="ε: the gain that a composite plan needs.")] = None,
    min_match: Annotated[float | None, typer.Option(help="The score at which a subtask is matched.")] = None,
    max_depth: Annotated[int | None, typer.Option(help="Rounds of refinement.")] = None,
    dense_weight: Annotated[float | None, typer.Option(help="The dense leg's share of a search score.")] = None,
    apply_best: Annotated[
        str | None, typer.Option(metavar="NAME", help="Search for the best setting, and use it as this preset.")
    ] = None,
    objective: Annotated[Objective, typer.Option(help="What --apply-best maximises.")] = Objective.exact,
    max_price: Annotated[float | None, typer.Option(help="Keep --apply-best within this mean price.")] = None,
    max_calls: Annotated[int | None, typer.Option(min=0, help="Allow up to this many model calls in all.")] = None,
    curve: Annotated[
        bool, typer.Option("--curve", help="Add the learning curve, and the workflows that most need examples.")
    ] = False,
) -> None:
    """Score labelled queries. The collection's kind decides whether they are planned, found or asked."""
    from core.history.presets import preset_name
    from core.readers.files.source import Source

    if file is None and not feedback:
        raise InputError("Give a file of labelled queries, or --feedback, or both.")
    if apply_best is None and (objective != Objective.exact or max_price is not None):
        raise InputError("--objective and --max-price go with --apply-best NAME.")
    saved_as = None if apply_best is None else preset_name(apply_best)
    engine, source = open_engine(reasoner), Source.from_path(file) if file else None
    lab = engine.lab
    name = lab.collection(collection, source).name
    labels = lab.read_labels(source, name, column_mapping(maps or [])) if source else lab.feedback_labels(name)
    if source and feedback:
        labels = labels.corrected_by(lab.feedback_labels(name))
    options = lab.options(
        name, preset, tau=tau, epsilon=epsilon, min_match=min_match, max_depth=max_depth, dense_weight=dense_weight
    )
    replaced = saved_as and engine.history.presets.find(name, saved_as)
    study, tuning = lab.study(labels, name), None
    if engine.uses_model():
        study.budget.allow(_confirmed_calls(study, options, bool(saved_as)) if max_calls is None else max_calls)
    with progress_bars() as progress:
        evaluation = study.evaluate(options, progress)
        if saved_as:
            tuning = study.tune(options, "exact" if objective == "exact" else "node_f1", max_price, progress)
            lab.apply(tuning, options, name, saved_as)
        points = lab.learning_curve(labels, name, options, progress) if curve else []
    needs = lab.needs(name, evaluation)[:NEEDS_SHOWN] if curve and options else []
    notices = [*labels.notices, *evaluation.notices, *(tuning.notices if tuning else ())]
    for notice in notices:
        warn(notice)
    if as_json:
        spent = {"claude_calls": study.budget.calls, "claude_tokens": study.budget.tokens}
        report: dict[str, Any] = {**evaluation.metrics, "queries": evaluation.queries, **spent, "notices": notices}
        report["columns"] = dict(labels.columns)
        if curve:
            report["curve"] = [{"examples": point.examples, **point.metrics} for point in points]
            report["needs"] = [need._asdict() for need in needs]
        print(json.dumps(report | ({"tuning": _tuning_json(tuning) | {"preset": saved_as}} if tuning else {})))
        return
    say(f"{evaluation.queries:,} labelled queries on {name}", "bold")
    if labels.columns:
        say("Columns read: " + ", ".join(f"{column} as {field}" for column, field in labels.columns), "dim")
    _show_evaluation(evaluation, misses)
    if curve:
        _show_curve(points, needs)
    if tuning:
        _show_tuning(tuning)
        if replaced:
            say(f"This replaces the earlier preset {saved_as!r}, which was: {_values(replaced.options)}.")
        say(f"The preset {saved_as!r} is now in use for {name}. Undo with `planscope presets use none -c {name}`.")
    if study.budget.calls:
        say(f"{study.budget.calls:,} model calls, {study.budget.tokens:,} tokens", "dim")


@presets.callback(invoke_without_command=True)
def list_presets(context: typer.Context, collection: CollectionOption = None, as_json: JsonOption = False) -> None:
    if context.invoked_subcommand:
        if collection:
            raise InputError(f"Put --collection after `{context.invoked_subcommand}`.")
        return
    engine = open_engine()
    name = engine.lab.collection(collection).name
    found = engine.history.presets.all(name)
    if as_json:
        for preset in found:
            print(preset.model_dump_json())
    elif found:
        values = [_values(preset.options) for preset in found]
        rows = ((p.name, "yes" if p.active else "", text, p.note) for p, text in zip(found, values, strict=True))
        table(("Preset", "In use", "Values", "Evidence"), rows)
    else:
        say(f"{name} has no presets. Make one with `planscope eval FILE --apply-best NAME`.")


@presets.command()
def use(name: Annotated[str, typer.Argument(help="A preset, or 'none'.")], collection: CollectionOption = None) -> None:
    """Make a preset the one that the collection's plans start from."""
    engine = open_engine()
    collection = engine.lab.collection(collection).name
    engine.history.presets.use(collection, name)
    active = engine.history.presets.active(collection)
    say(f"{collection} now uses {f'the preset {active.name!r}' if active else 'no preset'}.")


@presets.command()
def delete(name: str, collection: CollectionOption = None) -> None:
    """Delete a preset."""
    engine = open_engine()
    engine.history.presets.delete(engine.lab.collection(collection).name, name)
    say(f"Deleted the preset {name!r}.")


def _values(options: dict[str, Any]) -> str:
    return ", ".join(f"{key} {value}" for key, value in options.items())


def _confirmed_calls(study: "Study", options: dict[str, Any], tuning: bool) -> int:
    with progress_bars() as progress:
        estimate = study.estimate("tune" if tuning else "evaluate", options, progress)
    if not estimate:
        return 0
    cap = study.budget.suggested_cap(estimate)
    need = f"This needs about {estimate:,} model calls."
    if not sys.stdin.isatty():
        raise InputError(f"{need} Allow them with --max-calls {cap}, or use --reasoner local.")
    typer.confirm(f"{need} Make up to {cap:,}?", abort=True, err=True)
    return cap


def _show_evaluation(evaluation: "Evaluation", misses: int) -> None:
    from core.evaluation.labels import expected, in_words
    from core.evaluation.metrics import TITLES

    figures = evaluation.metrics.items()
    table(("Metric", "Key", "Value"), ((TITLES[k], k, f"{value:,.3f}") for k, value in figures if value is not None))
    if worst := evaluation.misses[:misses]:
        say(f"The worst {len(worst):,} of {len(evaluation.misses):,} that are not right", "bold")
        rows = ((row.label.query, row.fault, in_words(expected(row.label)), in_words(row.got)) for row in worst)
        table(("Query", "Fault", "Expected", "Got"), rows)


def _show_curve(points: "list[CurvePoint]", needs: "list[Need]") -> None:
    from core.evaluation.learning_curve import curve_metrics
    from core.evaluation.metrics import TITLES

    names = curve_metrics(points)
    rows = ((f"{point.examples:,}", *(f"{point.metrics[name]:.3f}" for name in names)) for point in points)
    table(("Examples", *map(TITLES.__getitem__, names)), rows)
    if needs:
        table(("Most in need of examples", "Examples", "Missed", "Wrongly used"), needs)


def _show_tuning(tuning: "Tuning") -> None:
    say(f"The best of {tuning.settings:,} settings", "bold")
    table(("Setting", "Before", "Best"), zip(tuning.best._fields, tuning.start, tuning.best, strict=True))
    say(tuning.summary)
    say(tuning.advice)


def _tuning_json(tuning: "Tuning") -> dict[str, Any]:
    settings = {"start": tuning.start._asdict(), "best": tuning.best._asdict()}
    return asdict(tuning) | settings | {"gain": tuning.gain, "verdict": tuning.verdict}

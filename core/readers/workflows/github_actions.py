"""GitHub Actions: a workflow file is a workflow, with its jobs, and their steps, in the order in which they run.

The values under `env` and `with`, and all of a script but its first line, are not copied.
"""

import re
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Any

from core.errors import InputError
from core.language.lists import listed
from core.readers.contents import Contents
from core.readers.files.source import Source
from core.readers.structured.documents import is_structured, read_documents
from core.readers.structured.loose import as_dict, as_list, as_text, filled, is_true
from core.readers.tabular.cells import slug
from core.readers.workflows import prose
from core.readers.workflows.fields import make_workflow
from core.readers.workflows.flow import flow_order
from core.readers.workflows.masking import masked

_EXPRESSION = re.compile(r"\$\{\{[^{}]*\}\}")
_SECRET = re.compile(r"\bsecrets\.(\w+)")
_NO_DESCRIPTION = re.compile(r"copyright|licen[cs]e|spdx|do not edit|yaml-language-server|not certified", re.IGNORECASE)
_PREPARATION = re.compile(r"[\w.-]+/(?:checkout|cache|setup-[\w-]+)(?:/\w+)?")
"""Actions that nearly every workflow starts with, and that so tell none apart."""


def recognises(source: Source) -> bool:
    if not is_structured(source):
        return False
    document = next((as_dict(one.value) for one in read_documents(source)), {})
    jobs = as_dict(document.get("jobs"))
    return "jobs" in document and ("on" in document or any("runs-on" in as_dict(job) for job in jobs.values()))


def read(source: Source) -> Contents:
    document, *others = (as_dict(one.value) for one in read_documents(source))
    if any(others):
        raise InputError(f"{source.name}: a GitHub Actions file holds one workflow, and this has more. Split it.")
    jobs = _jobs({id: job for id, job in as_dict(document.get("jobs")).items() if as_dict(job)})
    if not jobs:
        raise InputError(f"{source.name}: a GitHub Actions workflow with no jobs.")
    stem, events = PurePosixPath(source.name).stem, _events(document.get("on"))
    calls = [as_dict(events.get(name)) for name in ("workflow_dispatch", "workflow_call")]
    inputs = {name: as_dict(spec) for call in calls for name, spec in as_dict(call.get("inputs")).items()}
    title = _label(document.get("name")) or prose.title_from(stem)
    trigger = listed([_trigger(name, settings) for name, settings in events.items()], "or")
    told = [_opening_comment(source.text), *map(_summary, jobs), trigger and f"Runs on {trigger}."]
    fields = {
        "workflow_id": slug(stem) or title,
        "title": title,
        "description": prose.shortened(" ".join(filter(None, told))),
        "inputs": [name for name, spec in inputs.items() if is_true(spec.get("required"))],
        "outputs": list(as_dict(calls[1].get("outputs"))),
        "steps": jobs,
        "trigger": trigger,
        "credential_types": list(dict.fromkeys(_SECRET.findall(str(document)))),
    }
    return Contents([(source.name, make_workflow(filled(fields), source.name))], ids="derived")


def _events(on: Any) -> dict[str, Any]:
    """`on` is one event, a list of them, or an object with their settings."""
    return on if isinstance(on, dict) else dict.fromkeys(_texts(on))


def _trigger(event: str, settings: Any) -> str:
    """Such as "push (main)" or "schedule (0 3 * * 1)"."""
    filters = [
        text for key in ("types", "branches", "tags", "workflows") for text in _texts(as_dict(settings).get(key))
    ]
    filters += [as_text(as_dict(one).get("cron")) for one in as_list(settings)]
    name = event.replace("_", " ")
    return f"{name} ({', '.join(filters)})" if any(filters) else name


def _jobs(jobs: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    needs = {id: [other for other in _texts(job.get("needs")) if other in jobs] for id, job in jobs.items()}
    following: dict[str, list[str]] = {}
    for id in jobs:
        for other in needs[id]:
            following.setdefault(other, []).append(id)
    listed_jobs = []
    for id in flow_order(sorted(jobs, key=lambda id: bool(needs[id])), following):
        job = jobs[id]
        fields = {
            "title": _label(job.get("name")) or prose.title_from(id) or "Job",
            "capability": _action(job),
            "needs": needs[id],
            "steps": [step for one in as_list(job.get("steps")) if (step := _step(as_dict(one)))],
        }
        listed_jobs.append(filled(fields))
    return listed_jobs


def _step(step: dict[str, Any]) -> dict[str, Any]:
    lines = (line.strip() for line in as_text(step.get("run")).splitlines())
    command = masked(next((line for line in lines if line and not line.startswith("#")), "")[:500])[:120]
    return filled(
        {"title": _label(step.get("name")) or _action(step) or command, "capability": _action(step) or command}
    )


def _summary(job: dict[str, Any]) -> str:
    steps = [step["title"] for step in job.get("steps", []) if not _PREPARATION.fullmatch(step.get("capability", ""))]
    done = ", ".join(dict.fromkeys(steps)) or job.get("capability")
    return prose.sentence(f"{job['title']}: {done}" if done else job["title"])


def _opening_comment(text: str) -> str:
    """What the comments above the trigger say, unless they are a licence or an editor's setting."""
    head = takewhile(lambda line: line.startswith(("#", "name:", "---")) or not line.strip(), text.splitlines()[:60])
    blocks = "\n".join(line.lstrip("# ") if line.startswith("#") else "\0" for line in head).split("\0")
    return masked(prose.plain_text("\n".join(block for block in blocks if not _NO_DESCRIPTION.search(block))))


def _action(holder: dict[str, Any]) -> str:
    return as_text(holder.get("uses")).partition("@")[0]


def _label(name: Any) -> str:
    """A name without its `${{ expressions }}`, which have a value only in a run."""
    return " ".join(re.sub(r"\([\s,/-]*\)", "", _EXPRESSION.sub("", as_text(name))).split()).strip(" -/:,")


def _texts(value: Any) -> list[str]:
    return [text for item in as_list(value) or [value] if (text := as_text(item))]

"""Find: read the intent, then retrieve, answer and check in rounds until the policy stops them."""

import re
from dataclasses import replace
from datetime import date

from core.find import quality, relevance, rounds, subject
from core.find.answer import caveats
from core.find.editing import edited
from core.find.offers import NEAREST
from core.find.parser.intent import read_intent
from core.find.quality import Change
from core.find.retrieval import best_rows, plan_retrieval
from core.find.rounds import Draft
from core.find.state import Search
from core.find.types import Citation, FindOptions, Found, Intent, Outcome, RetrievalPlan, Round, Source, UnknownName
from core.records.tool import Tool


def find(search: Search) -> Found:
    search = _local_if_sure(search)
    intent = _understand(search)
    searchable = intent.tools or intent.topic or (intent.constraints and not intent.unknown_names)
    if not (intent.about_tools and searchable):
        return _declined(intent, search)
    plan = _choose_stages(intent, search)
    first = rounds.first_relevance(intent, search)
    drafts: list[Draft] = []
    history: list[Round] = []
    change: Change | None = "first search"
    while change:
        with search.context.stage(f"round {len(drafts) + 1}", change=change) as span:
            if change == "rewrite the answer":
                draft = rounds.draft(drafts[-1].retrieved, intent, search, drafts[-1].faults)
            else:
                plan = rounds.replan(drafts[-1].retrieved, change) if drafts else plan
                draft = rounds.draft(rounds.retrieve(plan, first, intent, search), intent, search)
            drafts.append(draft)
            untried = rounds.open_changes(draft, [change, *(past.change for past in history)], ranked=first is not None)
            elapsed_ms = search.context.tracer.elapsed_ms
            following, span.reason = quality.decide(draft.quality, untried, len(drafts), elapsed_ms, search.options)
            span.decision, span.outputs = following or "stop", draft.quality.model_dump()
        history.append(draft.summary(len(drafts), change, span.reason))
        change = following
    kept = quality.round_to_keep([draft.quality for draft in drafts])
    history[kept] = history[kept].model_copy(update={"kept": True})
    return _answered(drafts[kept], history, intent, search)


def _local_if_sure(search: Search) -> Search:
    """For the hybrid reasoner. It reads the bare request, so that no slider or edited chip changes who answers."""
    context = search.context
    if context.model is None or context.local_from is None:
        return search
    local = replace(context, model=None)
    with context.tracer.span("try locally", needed=context.local_from) as span:
        intent = _understand(replace(search, context=local, options=FindOptions()))
        sure = intent.about_tools and intent.confidence >= context.local_from
        span.decision, span.outputs = "answer locally" if sure else "ask the model", {"confidence": intent.confidence}
    return replace(search, context=local) if sure else search


def _choose_stages(intent: Intent, search: Search) -> RetrievalPlan:
    budgets = search.options.model_dump(include={"max_cycles", "time_budget_ms", "quality_threshold"})
    with search.context.tracer.span("policy", **budgets) as span:
        plan = plan_retrieval(intent, search.inventory, search.options.top_k)
        if plan.strategy != "metadata only" and (support := search.precedents(intent).support).any():
            tools = [search.inventory.tools[row] for row in best_rows(support, support > 0, plan.depth)]
            source = Source(kind="examples", query=search.request, tool_ids=tuple(tool.id for tool in tools))
            plan = plan.model_copy(update={"sources": (*plan.sources, source)})
        span.decision, span.outputs = plan.strategy, {"sources": [source.kind for source in plan.sources]}
        if plan.strategy == "metadata only":
            span.reason = "There is no topic or reference to rank by, so nothing is embedded or reranked."
    return plan


def _understand(search: Search) -> Intent:
    context, inventory, today = search.context, search.inventory, date.today()
    with context.stage("intent", request=search.request) as span:
        understood = search.reasoner.read(search.request, today)
        intent = edited(understood.intent, search.options, inventory, search.read_phrase)
        span.decision, span.outputs = intent.goal, {"topic": intent.topic, "chips": [c.label for c in intent.chips]}
    if search.options.on_topic:
        return intent.model_copy(update={"about_tools": True})
    if understood.subject_checked or intent.tools or not intent.topic:
        return intent
    with context.tracer.span("check the subject", topic=intent.topic) as span:
        vector, *_ = context.searcher.embed([intent.topic, *intent.paraphrases])  # One batch serves every later stage.
        chance = relevance.about_tools(subject.signals(intent.topic, vector, inventory), search.weights)
        chance, span.reason = _with_examples(chance, intent, search)
        about = chance >= subject.ON_TOPIC
        span.decision, span.outputs = "about tools" if about else "not about tools", {"chance": round(chance, 3)}
    sure = min(1.0, (chance if about else 1 - chance) + 0.2)
    update: dict[str, object] = {"about_tools": about, "confidence": intent.confidence * sure}
    if not about and " " not in intent.topic and (guesses := inventory.names.suggestions(intent.topic, close=True)):
        update["unknown_names"] = (UnknownName(typed=intent.topic, suggestions=guesses),)
    return intent.model_copy(update=update)


def _with_examples(chance: float, intent: Intent, search: Search) -> tuple[float, str]:
    """An example that nothing does a request is about its subject only if no constraint was in the way."""
    known = search.precedents(intent)
    if known.refusal and not read_intent(known.refusal, search.inventory, date.today()).constraints:
        return 0.0, "An example says that no tool does this."
    if (taught := float(known.support.max()) ** 0.5) > chance:
        return taught, "An example is near to it."
    return chance, ""


def _declined(intent: Intent, search: Search) -> Found:
    outcome: Outcome = "unknown_tool" if intent.unknown_names else "off_topic"
    remarks = caveats(intent, ())
    if not intent.unknown_names:
        lead = (
            "This doesn't read as a request for the tools in this catalogue."
            if intent.topic or not intent.about_tools
            else "There is nothing to search for."
        )
        remarks.insert(0, f"{lead} Say what a tool should do, or name one that it should be like.")
    return Found(
        query=search.request,
        options=search.options,
        outcome=outcome,
        intent=intent,
        answer=" ".join(remarks),
        confidence=round(intent.confidence, 4),
        nearest=_nearest(intent, search) if outcome == "off_topic" and intent.topic else (),
        **search.context.outcome(),
    )


def _nearest(intent: Intent, search: Search) -> tuple[Tool, ...]:
    """The few tools that a declined request could be about, if any is more than unrelated to it."""
    inventory = search.inventory
    cosines = inventory.vectors @ search.context.searcher.embed([intent.topic])[0]
    allowed = inventory.meeting([wanted for wanted in intent.constraints if wanted.hard])
    rows = best_rows(cosines, allowed & (cosines > search.cosines.unrelated_texts), NEAREST)
    return tuple(inventory.tools[row] for row in rows)


def _answered(kept: Draft, history: list[Round], intent: Intent, search: Search) -> Found:
    retrieved = kept.retrieved
    if kept.faults and kept.model:
        search.context.notice(f"The local reasoner wrote the answer, because {kept.model}'s failed the fact check.")
        kept = rounds.draft(retrieved, intent, search, local=True)
    cited = {int(number) for number in re.findall(r"\[(\d+)\]", kept.answer)}
    return Found(
        query=search.request,
        options=search.options,
        outcome="found" if retrieved.results else "blocked",
        intent=intent,
        answer="\n".join(
            filter(None, [kept.answer, " ".join(caveats(intent, retrieved.plan.loosened, retrieved.results))])
        ),
        confidence=round(intent.confidence * (kept.quality.score**0.5 if retrieved.results else 0.9), 4),
        results=tuple(retrieved.results),
        references=tuple(search.inventory[tool.id] for tool in intent.tools),
        citations=tuple(Citation(number=n, tool=tool) for n, tool in enumerate(retrieved.sources, 1) if n in cited),
        offers=tuple(retrieved.offers),
        filters=tuple(retrieved.filters),
        claims=tuple(kept.claims),
        rounds=tuple(history),
        **search.context.outcome(),
    )

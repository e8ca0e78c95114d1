"""The local reasoner's answer. `[n]` cites the n-th of the sources, and every fact comes from a record."""

from collections.abc import Sequence

from core.find.inventory import Inventory
from core.find.types import Intent, Match, Offer
from core.language.lists import listed
from core.records.tool import Tool, dollars

NAMED_IN_ANSWER = 3


def quoted(labels: Sequence[str]) -> str:
    return listed([f"“{label}”" for label in labels])


class Writer:
    def __init__(self, intent: Intent, sources: Sequence[Tool], inventory: Inventory) -> None:
        self._inventory = inventory
        self._intent = intent
        self._numbers = {tool.id: number for number, tool in enumerate(sources, 1)}
        self._named = [sources[self._numbers[tool.id] - 1] for tool in intent.tools]

    def found(self, results: Sequence[Match], offers: Sequence[Offer]) -> str:
        if self._intent.goal == "analyze":
            return " ".join(map(self._profile, self._named))
        if self._intent.goal == "compare":
            return self._comparison()
        best, *others = results[:NAMED_IN_ANSWER]
        sentences = [f"{self._described([best.tool])} is {self._role()}."]
        if best.difference and (gap := best.difference.price):
            than = f"{'less' if gap < 0 else 'more'} than {best.difference.reference}"
            sentences.append(f"It costs {dollars(abs(gap))} a month {than}.")
        if others:
            sentences.append(f"Next come{'s' * (len(others) == 1)} {self._described([m.tool for m in others])}.")
        kinds = list(dict.fromkeys(match.tool.category for match in results if match.tool.category))
        if self._intent.goal == "explore" and kinds:
            sentences.append(f"The results fall under {listed(kinds)}.")
        if offers:
            closer = self._cite(offers[0].tools[0])
            sentences.append(f"Much closer matches, such as {closer}, are ruled out by {quoted(offers[0].without)}.")
        return " ".join(sentences)

    def _role(self) -> str:
        if self._intent.cheapest_first:
            return "the cheapest good match"
        if self._named:
            return f"the closest match to {listed([self._cite(tool) for tool in self._named])}"
        return "the best match" if self._intent.topic else "the best-known match"

    def _described(self, tools: Sequence[Tool]) -> str:
        return listed([f"{self._cite(tool)} ({self._facts(tool)})" for tool in tools])

    def blocked(self, offers: Sequence[Offer]) -> str:
        if self._intent.goal == "compare":
            return self._comparison()
        if not offers:
            return "No tool meets this request."
        first = offers[0]
        nearest = self._described(first.tools)
        are = "is" if len(first.without) == 1 else "are"
        return (
            f"No tool meets this request: {quoted(first.without)} {are} in the way. "
            f"Without that, the nearest {'are' if len(first.tools) > 1 else 'is'} {nearest}."
        )

    def _comparison(self) -> str:
        sentences = [f"{self._cite(tool)}: {self._facts(tool)}." for tool in self._named]
        priced = sorted((tool for tool in self._named if tool.cost is not None), key=lambda tool: tool.cost or 0)
        if len(priced) > 1:
            known = " of those with a known price" if len(priced) < len(self._named) else ""
            cheapest = [tool.name for tool in priced if tool.cost == priced[0].cost]
            verb = (
                "start at the same price"
                if len(cheapest) == len(priced)
                else f"cost{'s' * (len(cheapest) == 1)} least{known}"
            )
            verb += known * (len(cheapest) == len(priced))
            sentences.insert(0, f"{listed(cheapest)} {verb}.")
        return " ".join(sentences + [remark for tool in self._named for remark in self._verdicts(tool, met_too=False)])

    def _profile(self, tool: Tool) -> str:
        plans = [f"{plan.name} at {dollars(plan.usd_per_month)}" for plan in tool.plans if plan.usd_per_month]
        sentences = [*self._verdicts(tool, met_too=True), f"{self._cite(tool)}: {self._facts(tool)}."]
        if len(plans) > 1:
            sentences.append(f"Its paid plans are {listed(plans)} a month.")
        return " ".join(sentences)

    def _verdicts(self, tool: Tool, *, met_too: bool) -> list[str]:
        words = {True: "meets", False: "does not meet", None: "is not known to meet"}
        verdicts = [(self._inventory.verdict(wanted, tool), wanted) for wanted in self._intent.constraints]
        return [f"{tool.name} {words[met]} “{constraint.label}”." for met, constraint in verdicts if met_too or not met]

    def _cite(self, tool: Tool) -> str:
        return f"{tool.name} [{self._numbers[tool.id]}]"

    @staticmethod
    def _facts(tool: Tool) -> str:
        return f"{tool.price_label}; {tool.license_label}"


def caveats(intent: Intent, loosened: Sequence[str], results: Sequence[Match] = ()) -> list[str]:
    """What the reader must know of how the request was read. They follow any writer's answer."""
    remarks = [
        f"No tool is called exactly “{tool.typed}”. Did you mean {tool.name}? The results take it so."
        for tool in intent.tools
        if tool.certainty < 1
    ]
    for name in intent.unknown_names:
        guess = f" Did you mean {listed(name.suggestions, 'or')}?" if name.suggestions else ""
        remarks.append(f"The catalogue has no tool called “{name.typed}”.{guess}")
    reworded = [phrase for phrase in intent.phrases if phrase.read_as and phrase.read_as != phrase.text]
    remarks += [f"“{phrase.text}” was read as “{phrase.read_as}”." for phrase in reworded]
    has_budget = any(condition.field == "cost" for wanted in intent.constraints for condition in wanted.any_of)
    if has_budget and (unpriced := [m.tool.name for m in results if m.tool.cost is None and m.tool.free]):
        remarks.append(f"Only the free plan is known to fit the price for {listed(unpriced, limit=4)}.")
    if loosened:
        remarks.append(f"Too few tools met {quoted(loosened)}, so some results don't.")
    return [*remarks, *intent.unapplied]

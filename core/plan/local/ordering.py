"""Which of the chosen workflows wait for which: from the request's words, and from what each takes and gives."""

from collections.abc import Sequence

from core.plan.local.arrays import floats
from core.plan.local.candidates import Candidates
from core.plan.local.english import CUES, VERB_STEMS
from core.plan.local.literals import kinds
from core.plan.local.models import Linear, logistic, weigh
from core.plan.local.phrases import Phrase
from core.plan.local.profile import Profile
from core.plan.local.selection import Pick
from core.plan.precedence import Precedence
from core.text import stem, words

EDGE_THRESHOLD = 0.3  # F1 is highest where the threshold is about half of it.


def in_order(candidates: Candidates, picks: Sequence[Pick]) -> list[Pick]:
    """As the request names them, with "A after B", "before A, B" and "A, but B first" turned round."""
    clauses = [part for part in candidates.phrases if part.kind == "clause"]

    def place(pick: Pick) -> tuple[int, int, int]:
        part = candidates.phrases[pick.phrase]
        return part.sentence, _shift(candidates.clause_of(part), clauses), part.start

    return sorted(picks, key=place)


def _shift(clause: Phrase, clauses: Sequence[Phrase]) -> int:
    """Whether the words move a clause before (-1) or after (1) the rest of its sentence."""
    opens = not any(other.sentence == clause.sentence and other.clause < clause.clause for other in clauses)
    joined = bool({"and", "then"} & set(words(clause.lead)))  # In "A, and after B, C" the clause belongs to C.
    if clause.subordinator == "before" and opens:
        return 1
    first = "first" in words(clause.lead) or clause.text.lower().endswith(" first")
    return -1 if not opens and (first or (clause.subordinator in ("after", "once") and not joined)) else 0


def edge_features(candidates: Candidates, picks: Sequence[Pick]) -> dict[tuple[int, int], dict[str, float]]:
    """For each pair (a, b) of picks in order: the signs that b waits for a."""
    parts = [candidates.phrases[pick.phrase] for pick in picks]
    profiles = [candidates.profiles[pick.workflow] for pick in picks]
    feeds = [[bool(set(a.outputs) & set(b.inputs)) and a is not b for b in profiles] for a in profiles]
    typed = any(map(any, feeds))
    table = {}
    for b, part in enumerate(parts):
        earlier = [other.start for other in parts if other.clause < part.clause]
        lead = " ".join(
            f"{other.lead} {other.subordinator}"
            for other in candidates.phrases
            if max(earlier, default=-1) < other.start <= part.start and other.kind in ("clause", "item")
        )
        turned = part.subordinator == "before" or any(other.start > part.start for other in parts[:b])
        sequence = turned or bool(CUES["sequence"].search(lead) or CUES["then"].search(lead))
        refers = bool(CUES["reference"].search(part.text))
        said = [stem(word) for word in part.words]
        nearest = {name: a for a in range(b) for name in profiles[a].outputs if name in profiles[b].inputs}
        for a in (a for a in range(len(parts)) if a != b):
            together = parts[a].clause == part.clause
            follows, before = a == b - 1, a < b
            recalled = _recalls(said, parts[a], profiles[a], profiles[b]) and not together
            flows = feeds[a][b]
            table[a, b] = {
                "bias": 1.0,
                "stated": follows and (turned or bool(CUES["then"].search(lead))) and not together,
                "own_input": bool(set(kinds(part.text)) & set(profiles[b].inputs)),
                "passed_on": any(feeds[a][c] and feeds[c][b] for c in range(a + 1, b)),
                "hinted": flows or (before and (sequence or refers or recalled)),
                "before": before,
                "follows": follows,
                "same_clause": together,
                "same_sentence": parts[a].sentence == part.sentence and follows,
                "sequence": sequence and follows,
                "parallel": before and bool(CUES["parallel"].search(lead)),
                "addition": before and bool(CUES["addition"].search(f"{lead} {part.text}")),
                "refers": refers and follows and not together,
                "refers_far": refers and before and not together,
                "recalled": recalled and before,
                "flows_nearest": a in nearest.values(),
                "flows_within": flows and together,
                "flows_one_way": flows and not feeds[b][a],
                "sole_source": flows and sum(row[b] for row in feeds) == 1,
                "joins": flows and len(profiles[b].inputs) > 1,
                "no_flow": typed and not flows,
                "typed_no_flow": bool(profiles[a].outputs and profiles[b].inputs) and not flows,
                "lists": part.kind == "item" and parts[a].kind == "item" and together,
                "same_material": before and parts[a].searched.split()[-2:] == part.searched.split()[-2:],
                "modifier_feeds": together and parts[a].kind == "modifier" and part.kind != "modifier",
                "transforms": flows and before and bool(set(profiles[a].outputs) & set(profiles[a].inputs)),
                "recalls_other": before
                and not recalled
                and any(_recalls(said, parts[c], profiles[c], profiles[b]) and feeds[c][b] for c in range(b)),
            }
    return table


def _recalls(said: Sequence[str], part: Phrase, profile: Profile, own: Profile) -> bool:
    """Whether the words name another part's work, as "the translated text" does."""
    theirs = {stem(word) for word in (*part.words[:1], *profile.title, *profile.description[:1])}
    shared = {stem(word) for name in (*own.title, *profile.inputs) for word in name.split()}
    return any(word in theirs and (word in VERB_STEMS or word not in shared) for word in said[1:])


def dependencies(candidates: Candidates, picks: Sequence[Pick], weights: Linear) -> list[list[int]]:
    """For each pick, the picks that it waits for.

    An edge needs some hint in the words or the data. The likeliest go in first, and none that others imply. Where the
    request says "then" or "after" and nothing else was found, its word is taken.
    """
    order = Precedence(len(picks))
    pairs = edge_features(candidates, picks).items()
    if table := {(a, b): signs for (a, b), signs in pairs if signs["hinted"]}:
        columns = {name: floats([signs[name] for signs in table.values()]) for name in weights}
        for probability, (a, b) in sorted(zip(logistic(weigh(weights, columns)), table, strict=True), reverse=True):
            repeat = picks[a].workflow == picks[b].workflow
            if probability >= EDGE_THRESHOLD and not repeat and not order.waits(b, a):
                order.add(a, b)
    for (a, b), signs in table.items():
        if signs["stated"] and not (order.parents[b] or signs["own_input"]):
            order.add(a, b)
    return order.parents

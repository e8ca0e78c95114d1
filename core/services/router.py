"""Asks each collection how well it suits a request."""

from statistics import fmean

from core import limits, routing
from core.ask.cues import cues as graph_cues
from core.calibration import calibration_for
from core.errors import InputError
from core.language.costs import read_price_words
from core.plan.listing import asks_for_a_list
from core.plan.local.phrases import opens_with_order, phrases
from core.retrieval.fusion import Fusion
from core.services.schemas import load_schema
from core.services.tools import ToolService
from core.services.workspace import DEFAULT_COLLECTIONS, Workspace
from core.store.base import Collection

MAX_COLLECTIONS = 8  # Each one that bids is loaded into memory.


def route(workspace: Workspace, text: str, collection: str | None = None) -> routing.Route:
    text = limits.checked_query(text)
    known = [workspace.index(collection).collection] if collection else workspace.store.collections()
    if not known:
        raise InputError("There is no collection yet. Make one with `planscope import FILE`.")
    usable = [own for own in known if own.embedding_model == workspace.embedder.name] or known
    usable.sort(key=lambda own: own.updated, reverse=True)
    usable.sort(key=lambda own: own.name != DEFAULT_COLLECTIONS[own.kind])
    bids = [_bid(workspace, text, own) for own in usable[:MAX_COLLECTIONS]]
    chosen = routing.choose(bids)
    if "plan" in chosen.alternatives and asks_for_a_list(text):
        listing = {"pipeline": "plan", "collection": chosen.alternatives["plan"], "search": True}
        chosen = chosen.model_copy(update=listing | {"reason": "It asks which workflows there are."})
    if not (passed_over := [own.name for own in usable[MAX_COLLECTIONS:]]):
        return chosen
    note = f"Only {MAX_COLLECTIONS} collections are tried; to use another, name it: {', '.join(passed_over[:10])}."
    return chosen.model_copy(update={"reason": f"{chosen.reason} {note}"})


def _bid(workspace: Workspace, text: str, collection: Collection) -> routing.Bid:
    name = collection.name
    if collection.kind != "graph" and not collection.count:
        return routing.empty_bid("plan" if collection.kind == "workflows" else "find", name)
    if collection.kind == "graph":
        return routing.ask_bid(
            name, text, graph_cues(load_schema(workspace.index(name)), workspace.settings.home, text)
        )
    searcher = workspace.context(collection.kind, name, reasoner="local").searcher
    if collection.kind == "workflows":
        text = read_price_words(text).task
        # A task of several parts is near no one workflow as a whole, so each part looks for its own.
        parts = [part.searched for part in phrases(text) if part.kind == "clause" and part.asks]
        (whole,), *each = searcher.search([text, *parts], 1, Fusion(dense_weight=1))
        cosine = fmean([whole.cosine, *(hit.cosine for (hit,) in each)])
        title = searcher.index.get([whole.id])[whole.id].payload["title"]
        cosines = calibration_for(collection.embedding_model).cosines
        return routing.plan_bid(name, text, opens_with_order(text), cosine, title, cosines)
    ((nearest,),) = searcher.search([text], 1, Fusion(dense_weight=1))
    tool = searcher.index.get([nearest.id])[nearest.id].payload["name"]
    return routing.find_bid(name, text, ToolService(workspace).cues(text, name), nearest.cosine, tool)

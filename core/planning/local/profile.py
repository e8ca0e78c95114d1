"""A workflow as the local reasoner sees it."""

from dataclasses import dataclass

from core.planning.local.english import content_words, word_pairs
from core.planning.local.roles import roles
from core.planning.local.setting import Setting, proper_names
from core.records.workflow import Workflow
from core.store.base import Document, Vectors
from core.text import fold, keyword, split_identifiers, terms

MAX_FIELD_WORDS = 40


@dataclass(frozen=True)
class Profile:
    """`names` are the proper names in the title, such as a product or a city that the workflow is tied to."""

    id: str
    vector: Vectors
    title: tuple[str, ...]
    description: tuple[str, ...]
    labels: tuple[str, ...]
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    source: tuple[str, ...]
    target: tuple[str, ...]
    pairs: frozenset[tuple[str, str]]
    step_terms: frozenset[str]
    setting: Setting
    names: frozenset[str]

    @classmethod
    def from_document(cls, document: Document) -> "Profile":
        workflow = Workflow.from_document(document)
        assert document.vector is not None
        labels = [workflow.task_type, workflow.state, *workflow.tags, *workflow.inputs, *workflow.outputs]
        title, description, labelled = map(
            _words, (workflow.title, workflow.description, " ".join(filter(None, labels)))
        )
        said = roles(workflow.description.partition(". ")[0])
        tied = Setting.of(f"{split_identifiers(workflow.title)}, {workflow.state or ''}")
        return cls(
            id=workflow.workflow_id,
            vector=document.vector,
            title=title,
            description=description,
            labels=labelled,
            inputs=tuple(map(keyword, workflow.inputs)),
            outputs=tuple(map(keyword, workflow.outputs)),
            source=said.source + _words(" ".join(workflow.inputs)),
            target=said.target + _words(" ".join(workflow.outputs)),
            pairs=word_pairs(document.text),
            step_terms=frozenset(term for node in workflow.nodes() for term in terms(node.text)),
            setting=Setting(tied.places, frozenset([str(workflow.year)]) if workflow.year else tied.years),
            names=frozenset(name for name in proper_names(workflow.description) if name in fold(workflow.title)),
        )


def _words(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(content_words(text)))[:MAX_FIELD_WORDS]

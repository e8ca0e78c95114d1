"""A workflow as the local reasoner sees it."""

from dataclasses import dataclass

from core.plan.local.english import content_words, word_pairs
from core.plan.local.roles import roles
from core.plan.local.setting import Setting, proper_names, qualified
from core.records.workflow import Workflow
from core.store.base import Document, Vectors
from core.text import fold, keyword, split_identifiers, stem, terms

MAX_FIELD_WORDS = 40


@dataclass(frozen=True)
class Profile:
    """`names` are the proper names in the title, such as a product or a city that the workflow is tied to.

    `topic` is the title less its padding: the words of it that the description or the tags repeat.
    """

    id: str
    vector: Vectors
    title: tuple[str, ...]
    topic: tuple[str, ...]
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
        title, description = _words(workflow.title), _words(workflow.description)
        inputs, outputs = _words(" ".join(workflow.inputs)), _words(" ".join(workflow.outputs))
        tags = _words(" ".join(filter(None, [workflow.task_type, workflow.state, *workflow.tags])))
        repeated = set(map(stem, description + tags))
        said = roles(workflow.description.partition(". ")[0])
        tied = Setting.of(f"{split_identifiers(workflow.title)}, {workflow.state or ''}")
        names = frozenset(name for name in proper_names(workflow.description) if name in fold(workflow.title))
        products = frozenset(pair for pair in qualified(workflow.description) if fold(pair[0]) in names)
        return cls(
            id=workflow.workflow_id,
            vector=document.vector,
            title=title,
            topic=tuple(word for word in title if stem(word) in repeated) or title,
            description=description,
            labels=tuple(dict.fromkeys(tags + inputs + outputs))[:MAX_FIELD_WORDS],
            inputs=tuple(map(keyword, workflow.inputs)),
            outputs=tuple(map(keyword, workflow.outputs)),
            source=said.source + inputs,
            target=said.target + outputs,
            pairs=word_pairs(title) | word_pairs(description) | word_pairs(tags + inputs + outputs),
            step_terms=frozenset(term for node in workflow.nodes() for term in terms(node.text)),
            setting=Setting(tied.places, frozenset([str(workflow.year)]) if workflow.year else tied.years, products),
            names=names,
        )


def _words(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(content_words(text)))[:MAX_FIELD_WORDS]

"""A workflow as the local reasoner sees it."""

from dataclasses import dataclass, replace

from core.language.places import with_state_name
from core.plan.local.english import READER_STEMS, content_words, is_verb, word_pairs
from core.plan.local.roles import roles
from core.plan.local.scope import PARTICLES, Scope, product_names, qualified_names
from core.records.workflow import Workflow
from core.store.base import Document, Vectors
from core.text import keyword, split_identifiers, stem, terms, words

MAX_FIELD_WORDS = 40
MAX_DESCRIPTION_CHARS = 1_000


@dataclass(frozen=True)
class Profile:
    """`title`, `description` and `labels` are content words, and `topic` is those of the title that the others repeat.

    `products` are all that it names, and `title_products` those that it is tied to. `family` is its task type or,
    without one, its parent. `only_reads` is true of a workflow that looks at something, and `changes` of one whose
    title is any other order.
    """

    id: str
    name: str
    vector: Vectors
    title: tuple[str, ...]
    topic: tuple[str, ...]
    description: tuple[str, ...]
    labels: tuple[str, ...]
    stems: frozenset[str]
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    source: tuple[str, ...]
    target: tuple[str, ...]
    pairs: frozenset[tuple[str, str]]
    step_terms: frozenset[str]
    scope: Scope
    products: dict[str, str]
    title_products: dict[str, str]
    mentions: frozenset[str]
    task_type: str | None
    family: str
    is_call: bool
    only_reads: bool
    changes: bool

    @property
    def summary(self) -> tuple[object, ...]:
        """Equal for a copy under another title."""
        return self.description, self.inputs, self.outputs, self.scope.words & PARTICLES

    @property
    def job(self) -> tuple[object, ...]:
        """Equal for two titles that don't order different things."""
        return self.title[:1], self.scope.words & PARTICLES, self.outputs

    @property
    def ties(self) -> tuple[object, ...]:
        return self.scope.places, self.scope.years, self.title_products.keys(), self.scope.targets

    @classmethod
    def from_document(cls, document: Document) -> "Profile":
        workflow = Workflow.from_document(document)
        assert document.vector is not None
        name, text = split_identifiers(workflow.title), workflow.description[:MAX_DESCRIPTION_CHARS]
        scope = Scope.of(
            f"{workflow.title if ' ' in workflow.title else name}, in {with_state_name(workflow.state or '')}"
        )

        def _words(own: str) -> tuple[str, ...]:
            """A place is matched as a place, and not as a word."""
            return tuple(word for word in dict.fromkeys(content_words(own)) if word not in scope.place_words)[
                :MAX_FIELD_WORDS
            ]

        title, description = _words(name), _words(text)
        inputs, outputs = _words(" ".join(workflow.inputs)), _words(" ".join(workflow.outputs))
        tags = _words(" ".join(filter(None, [workflow.task_type, workflow.state, *workflow.tags])))
        repeated, said = set(map(stem, description + tags)), roles(text.partition(". ")[0])
        years = frozenset([str(workflow.year)]) if workflow.year else scope.years
        products, verbs = product_names(text), [*words(name)[:1], *words(text)[:1]]
        hint = workflow.call.get("read_only") if isinstance(workflow.call, dict) else None
        only_reads = hint if isinstance(hint, bool) else any(stem(verb) in READER_STEMS for verb in verbs)
        return cls(
            id=workflow.workflow_id,
            name=name,
            vector=document.vector,
            title=title,
            topic=tuple(word for word in title if stem(word) in repeated) or title,
            description=description,
            labels=tuple(dict.fromkeys(tags + inputs + outputs))[:MAX_FIELD_WORDS],
            stems=frozenset(map(stem, title + description + tags)),
            inputs=tuple(map(keyword, workflow.inputs)),
            outputs=tuple(map(keyword, workflow.outputs)),
            source=said.source + inputs,
            target=said.target + outputs,
            pairs=word_pairs(title) | word_pairs(description) | word_pairs(tags + inputs + outputs),
            step_terms=frozenset(term for node in workflow.nodes() for term in terms(node.text)),
            scope=replace(scope, years=years, qualified=qualified_names(text)),
            products=products,
            title_products={key: product for key, product in products.items() if key in scope.words},
            mentions=frozenset(document.terms),
            task_type=workflow.task_type,
            family=keyword(
                workflow.task_type or workflow.parent_id or (workflow.workflow_id if workflow.child_ids else "")
            ),
            is_call=hint is not None,
            only_reads=only_reads,
            changes=not only_reads and any(map(is_verb, verbs[:1])),
        )

"""A collection's row in the catalogue index, which says what on the cluster makes up its newest version."""

from dataclasses import asdict, dataclass, field

from core.errors import StoreError
from core.store.base import Collection
from core.store.elastic.cluster import Json
from core.store.elastic.examples import ExampleLog
from core.store.elastic.patches import Patch, Patches

FORMAT = 2
ENTRY_MAPPING = {"dynamic": False, "properties": {"name": {"type": "keyword"}}}


@dataclass(frozen=True)
class Entry:
    """A deleted collection keeps its row, so that `generation` only ever rises.

    `stems` name the live indices and those before them, which requests in flight may still be reading.
    `earlier_examples` is kept likewise. `patches` is None for indices of format 1, which can't take any.
    `versions` are the last few, by which a writer knows that its write landed. `condition` lets a write succeed only if
    nobody has written the row since it was read.
    """

    generation: int = 0
    collection: Collection | None = None
    stems: tuple[str, ...] = ()
    total_terms: int = 0
    patches: Patches | None = None
    examples: ExampleLog = field(default_factory=ExampleLog)
    earlier_examples: str = ""
    versions: tuple[str, ...] = ()
    condition: Json = field(default_factory=lambda: {"op_type": "create"})

    @classmethod
    def from_row(cls, row: Json, index: str) -> "Entry":
        try:
            if row["format"] > FORMAT:
                raise StoreError(
                    f"The collection {row['name']!r} on Elasticsearch has format {row['format']}, and this Planscope "
                    f"reads up to {FORMAT}. It was left as it is. Upgrade Planscope to open it."
                )
            held, patches, log = row["collection"], row.get("patches"), row.get("examples")
            return cls(
                row["generation"],
                held and Collection(**{"records_version": held["version"]} | held),  # Format 1 has one version.
                tuple(row["stems"]),
                row["total_terms"],
                patches and Patches(tuple(Patch(*patch) for patch in patches["listed"]), patches["weight"]),
                ExampleLog(log["index"], tuple(log["writes"])) if log else ExampleLog(),
                row.get("earlier_examples", ""),
                tuple(row.get("versions", ())),
            )
        except (KeyError, TypeError):
            raise StoreError(
                f"The index {index} is damaged, or is not Planscope's, and was left as it is. "
                "Restore a snapshot, or set PLANSCOPE_ELASTICSEARCH_PREFIX to another prefix."
            ) from None

    def next_row(self, name: str) -> Json:
        """This entry as the generation after the one that was read."""
        row = {key: value for key, value in asdict(self).items() if key != "condition"}
        return row | {"format": FORMAT, "name": name, "generation": self.generation + 1}

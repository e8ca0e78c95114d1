"""What a reader declares about a type of entity, so that no general code needs to know its attributes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from core.records.graph import Entity


@dataclass(frozen=True)
class Traits:
    names: tuple[str, ...] = ()
    """Attributes that name a thing, besides its label."""
    description: str = ""
    """The attribute that says in words what a series' label stands for."""
    variant: str = ""
    """The attribute that tells apart several series of one quantity, such as its daily mean and its daily maximum."""
    typical: tuple[str, ...] = ()
    """The variants that can stand for the quantity itself, best first. The mean of daily maxima is not its mean."""
    variant_words: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The variants that each of "mean", "max", "min", "median", "sum", "peak" and "daily" picks."""
    totals: tuple[str, ...] = ()
    """Words in a description or a variant that mark a series whose values add up over time."""
    method: str = ""
    """The attribute that tells apart ways of measuring one variant. Their values are never averaged together."""
    derive: Callable[[Entity], Entity] = lambda entity: entity
    """Adds attributes that follow from the stored ones."""

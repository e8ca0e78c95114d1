"""A schema's outline: its types with their columns, and how well each join matches."""

import numpy as np

from core.ask.schema import Schema
from core.ask.schema.foreign_keys import can_be_referred_to, can_refer
from core.records.outline import ColumnOutline, JoinOutline, Outline, TypeOutline


def outline(schema: Schema) -> Outline:
    types = []
    for type in schema.types.values():
        names = [*type.table.attributes, *["label"] * (len(type.label_from) > 1)]
        columns = [
            ColumnOutline(
                name=one.name,
                kind="list" if one.many else one.kind,
                is_key=one.name == type.key,
                can_refer=type.is_table and one.name in type.table.columns and can_refer(one),
                is_target=can_be_referred_to(type, one),
                unjoined=type.table.foreign_keys.get(one.name) == "",
            )
            for one in map(type.attributes.__getitem__, names)
        ]
        types.append(TypeOutline(name=type.name, rows=type.count, columns=tuple(columns)))
    keys, joins = {(key.table, key.column): key for key in schema.foreign_keys}, []
    for join in schema.joins:
        matched = int(np.count_nonzero(join.pairs[1] >= 0))
        own = JoinOutline(
            source=join.source.name, relation=join.relation, target=join.target.name, matched=matched, filled=matched
        )
        if join.by_key:
            key, filled = keys[own.source, own.relation], join.source.count - join.source.attributes[own.relation].empty
            own = own.model_copy(update={"target_column": key.target_column, "why": key.why, "filled": filled})
        joins.append(own)
    return Outline(types=tuple(types), joins=tuple(joins))

"""YAML, read as JSON would be: `NO`, `007`, `12:30` and dates stay the text that was typed."""

import re
from collections.abc import Hashable, Iterator
from typing import Any, ClassVar

import yaml

from core import limits
from core.errors import InputError
from core.readers.files.source import Source
from core.readers.structured.values import TOO_DEEP, checked_value, unique_keys

_TYPED = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"-?(?:0|[1-9][0-9]*)",
    "float": r"-?(?:0|[1-9][0-9]*)\.[0-9]+(?:[eE][-+][0-9]+)?",
    "merge": r"<<",
}


class _Loader(yaml.CSafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        None: [(f"tag:yaml.org,2002:{name}", re.compile(rf"(?:{pattern})\Z")) for name, pattern in _TYPED.items()]
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        if isinstance(node, yaml.MappingNode):
            keys = [key for key, _ in node.value if isinstance(key, yaml.ScalarNode) and key.value != "<<"]
            unique_keys([(key.value, key) for key in keys])
        return super().construct_mapping(node, deep)


def yaml_values(source: Source) -> Iterator[tuple[int, Any]]:
    """Each document, with the line that it starts on."""
    try:
        _check_limits(source.text)
        loader = _Loader(source.text)
        while loader.check_node() and (node := loader.get_node()):
            yield node.start_mark.line + 1, checked_value(loader.construct_document(node))
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # The parser's own, higher limit.
            raise InputError(f"{source.name}: {TOO_DEEP}.") from None
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = " A value that holds ': ' needs quotes." if "mapping values" in str(error.problem) else ""
        raise InputError(f"{source.name}{line}: not valid YAML ({error.problem}).{hint}") from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, RecursionError) as error:
        # PyYAML lets the last three out for a tag that doesn't fit its value, such as `!!bool x`.
        raise InputError(f"{source.name}: {str(error).partition(chr(10))[0]}.") from None


def _check_limits(text: str) -> None:
    """Measure from the parser's events, before anything is built: a few aliases can stand for billions of values."""
    sizes: dict[str | None, int] = {}
    open_nodes: list[tuple[str | None, int]] = []
    total = aliases = repeated = 0
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            size = sizes.get(event.anchor, 0)
            total, aliases, repeated = total + size, aliases + 1, repeated + size
            if aliases > limits.MAX_YAML_ALIASES or repeated > limits.MAX_YAML_REPEATED_CHARS:
                raise ValueError(
                    f"its aliases pass the limit of {limits.MAX_YAML_ALIASES:,} uses "
                    f"or {limits.MAX_YAML_REPEATED_CHARS:,} repeated characters"
                )
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 2
            total += sizes[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((event.anchor, total))
            total += 4
            if len(open_nodes) > limits.MAX_NESTING:
                raise ValueError(TOO_DEEP)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_nodes.pop()
            sizes[anchor] = total - before


def to_yaml(value: Any) -> str:
    """Quoted wherever any YAML reader would take text for something else."""
    return yaml.dump(value, Dumper=yaml.CSafeDumper, allow_unicode=True, sort_keys=False, width=120)

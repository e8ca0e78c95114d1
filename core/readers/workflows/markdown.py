"""A Markdown document's front matter, and its sections and numbered lists as steps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from core.errors import InputError
from core.readers.files.source import Source, once
from core.readers.structured.documents import UNTYPED_SUFFIXES
from core.readers.structured.loose import as_dict, filled
from core.readers.workflows import prose

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

SUFFIXES = frozenset({".md", ".markdown", ".mdx"})
MAX_CHARS = 2_000_000  # The parser takes about a second, and 100 MB, for each megabyte.
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_OPENS_WITH_HEADING = re.compile(r"\s*(?:---\s.{0,3000}?\n---\s+)?# \S.{0,20000}?\n(?:## |1\. )\S", re.DOTALL)
_TEMPLATE_TAG = re.compile(r"\{\{[<%][^{}]*[>%]\}\}|\{#[\w-]+\}")
_PLAIN_FIELD = re.compile(r"^([\w-]+):[ \t]+(\S.*)$", re.MULTILINE)


@dataclass
class Section:
    """A heading, or an item of a numbered list, with the text and code under it."""

    heading: str = ""
    level: int = 0
    paragraphs: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    parts: list["Section"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(self.paragraphs)

    def all_paragraphs(self) -> Iterator[str]:
        yield from self.paragraphs
        for part in self.parts:
            yield from part.all_paragraphs()

    def steps(self) -> list[dict[str, Any]]:
        steps = []
        for part in self.parts:
            said = f"{prose.sentence(part.heading)} {part.text}".strip() if part.text else part.heading
            if said or part.code:
                step = {"title": part.heading, "thought": said or part.code[0], "code": part.code}
                steps.append(filled(step | {"steps": part.steps()}))
            else:
                steps += part.steps()
        return steps


@dataclass(frozen=True)
class Document:
    """`title` is the heading that the whole document stands under, if there is one."""

    front_matter: dict[str, Any]
    title: str
    body: Section


def is_markdown(source: Source) -> bool:
    if source.suffix in UNTYPED_SUFFIXES and b"#" in source.data[:8_000] and not source.data.startswith(b"PK"):
        return bool(_OPENS_WITH_HEADING.match(source.text))
    return source.suffix in SUFFIXES


@once
def read_document(source: Source) -> Document:
    if len(source.text) > MAX_CHARS:
        raise InputError(f"{source.name}: longer than the limit of {MAX_CHARS:,} characters for a document.")
    from markdown_it.tree import SyntaxTreeNode

    text = source.text.replace("\r\n", "\n").replace("\r", "\n")
    front = _FRONT_MATTER.match(text)
    body = Section()
    open_sections = [body]
    for block in SyntaxTreeNode(_parser().parse(text[front.end() :] if front else text)).children:
        if block.type == "heading":
            section = Section(_inline_text(block), int(block.tag[1]))
            while open_sections[-1].level >= section.level:
                open_sections.pop()
            open_sections[-1].parts.append(section)
            open_sections.append(section)
        else:
            _add_block(open_sections[-1], block)
    title = ""
    if body.parts and (first := body.parts[0]).heading and (first.level == 1 or _is_only_heading(body)):
        title = first.heading
        body = Section(paragraphs=body.paragraphs + first.paragraphs, parts=first.parts + body.parts[1:])
    return Document(_front_matter(source, front[1], front[2]) if front else {}, title, body)


def _is_only_heading(body: Section) -> bool:
    """Whether all other headings stand under one, as where a document starts with `## Title`."""
    return len(body.parts) == 1 and any(part.heading for part in body.parts[0].parts)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table")


def _front_matter(source: Source, fence: str, text: str) -> dict[str, Any]:
    import tomllib

    from core.readers.structured.yaml_values import yaml_values

    if fence == "+++":
        try:
            return {key: value for key, value in tomllib.loads(text).items() if isinstance(value, str | list)}
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"{source.name}: its front matter is not valid TOML ({error}).") from None
    try:
        return next((as_dict(value) for _, value in yaml_values(Source(source.name, f"\n{text}".encode()))), {})
    except InputError:
        # "description: Use when: ..." is not YAML, but agents accept it, so many published skills have it.
        if all(_PLAIN_FIELD.fullmatch(line) for line in text.splitlines() if line.strip()):
            return {key: value.strip() for key, value in _PLAIN_FIELD.findall(text)}
        raise


def _add_block(section: Section, block: "SyntaxTreeNode") -> None:
    if block.type == "ordered_list":
        for item in block.children:
            section.parts.append(Section())
            _add_block(section.parts[-1], item)
    elif block.type in ("fence", "code_block"):
        section.code.append(block.content.strip())
    elif block.type in ("paragraph", "heading", "tr"):
        if any(map(str.isalnum, text := _inline_text(block))):
            section.paragraphs.append(prose.sentence(text))
    else:
        for child in block.children:
            _add_block(section, child)


def _inline_text(block: "SyntaxTreeNode") -> str:
    """The words, without images and HTML. A table's cells are set apart by commas."""
    cells = []
    for inline in (node.token for node in block.walk() if node.type == "inline" and node.token):
        kept = (token for token in inline.children or [] if token.type not in ("image", "html_inline"))
        cells.append("".join(" " if token.type.endswith("break") else token.content for token in kept))
    return " ".join(_TEMPLATE_TAG.sub("", ", ".join(filter(None, cells))).split()).removeprefix("[ ] ")

"""A file on its way in, from a path, an upload or a zip."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, TypeVar

from core import limits
from core.errors import InputError

T = TypeVar("T")
# Left to choose among all code pages, the detector takes a short "Café" for Baltic or Arabic.
ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "utf_32": "UTF-32", "cp1252": "Windows-1252"}


@dataclass(frozen=True)
class Choices:
    """How the user wants the files read. `unit` is that of the workflows' costs, whatever the files say."""

    without_sheets: tuple[str, ...] = ()
    skip_bad_rows: bool = False
    unit: str | None = None


AS_FOUND = Choices()


@dataclass(frozen=True)
class Source:
    """`name` is what messages call it. `named` is false for a file that was only found in a folder or zip.

    `renames` is the user's column mapping: a sheet's header, and the name to read it under ("" leaves it out).
    """

    name: str
    data: bytes = field(repr=False)
    named: bool = True
    renames: Mapping[str, str] = field(default_factory=dict, compare=False)
    within: str = ""
    """Its path from the folder or zip that was imported, such as "runbooks/disk/full.md"."""
    choices: Choices = AS_FOUND
    parsed: dict[object, Any] = field(default_factory=dict, init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        check_size(self.name, len(self.data))

    @classmethod
    def from_path(cls, path: Path, *, named: bool = True) -> "Source":
        try:
            with path.open("rb") as file:
                size = path.stat().st_size
                check_size(str(path), size)
                # A pipe has no size, and may never end.
                return cls(str(path), file.read(size or limits.MAX_FILE_BYTES + 1), named)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}.") from None

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def path(self) -> str:
        """What a record keeps of where it came from. It shows nothing of the machine's other folders."""
        return self.within or PurePath(self.name).name

    @property
    def text(self) -> str:
        return self._decoded[0]

    @property
    def encoding(self) -> str | None:
        """The encoding that was assumed, if the file has been read as text."""
        return self._decoded[1] if "_decoded" in vars(self) else None

    @cached_property
    def _decoded(self) -> tuple[str, str]:
        from charset_normalizer import from_bytes

        # Any encoding that decodes it will do, however odd its characters look; Unicode comes before the code page.
        matches = from_bytes(self.data, cp_isolation=list(ENCODINGS), threshold=100, preemptive_behaviour=False)
        best = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
        if best is None:
            raise InputError(f"{self.name}: not a text file. If it is one, save it as UTF-8.")
        if "\0" in str(best):
            raise InputError(f"{self.name}: holds NUL bytes, so it is not plain text. If it is, save it as UTF-8.")
        return str(best), ENCODINGS.get(best.encoding, best.encoding)


def check_size(name: str, size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise InputError(f"{name}: larger than the limit of {limits.MAX_FILE_BYTES // limits.MB} MB.")


def once(parse: Callable[[Source], T]) -> Callable[[Source], T]:
    """Keep the result with its source, as several readers look at a file before one takes it."""

    @wraps(parse)
    def remembered(source: Source) -> T:
        if parse not in source.parsed:
            source.parsed[parse] = parse(source)
        result: T = source.parsed[parse]
        return result

    return remembered

"""A file on its way in, from a path, an upload or a zip."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from core import limits
from core.errors import InputError


@dataclass(frozen=True)
class Source:
    """`name` is what messages call it. `named` is false for a file that was only found in a folder or zip."""

    name: str
    data: bytes
    named: bool = True

    @classmethod
    def from_path(cls, path: Path, *, named: bool = True) -> "Source":
        try:
            with path.open("rb") as file:
                too_big = path.stat().st_size > limits.MAX_FILE_BYTES
                data = b"" if too_big else file.read(limits.MAX_FILE_BYTES + 1)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}.") from None
        if too_big or len(data) > limits.MAX_FILE_BYTES:
            raise InputError(f"{path}: larger than the limit of {limits.MAX_FILE_BYTES // limits.MB} MB.")
        return cls(str(path), data, named)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @cached_property
    def text(self) -> str:
        from charset_normalizer import from_bytes

        if (decoded := from_bytes(self.data).best()) is None:
            raise InputError(f"{self.name}: not a text file.")
        return str(decoded)

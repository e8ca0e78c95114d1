"""Paths and uploads become sources: folders are walked, and zips are unpacked in memory."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from zipfile import ZipFile, ZipInfo

from core import limits
from core.errors import InputError
from core.readers.files.archives import ZIP_FAULTS, is_zip, open_zip
from core.readers.files.source import Source, check_size

Upload = tuple[str, bytes]
"""A file's name and content. The name is only ever shown."""


@dataclass(frozen=True)
class Entry:
    """A file that has been found, and is read only when its turn comes. `load` may raise `InputError`."""

    name: str
    named: bool
    load: Callable[[], Source]
    within: str = ""
    """As `Source.within`."""


def entries(inputs: Iterable[str | os.PathLike[str] | Upload]) -> list[Entry]:
    """Every file once, in a fixed order."""
    found: dict[object, Entry] = {}
    for given in inputs:
        if isinstance(given, tuple):
            name = PurePosixPath(given[0].replace("\\", "/")).name or "upload"
            files: Iterable[tuple[object, Entry]] = [(object(), Entry(name, True, partial(Source, name, given[1])))]
        else:
            files = _on_disk(Path(os.path.expanduser(given)))  # noqa: PTH111  Path's own raises for an unknown user.
        for key, entry in files:
            if key not in found or entry.named:
                found[key] = entry
            _check_count(len(found), entry.name)
    unpacked: list[Entry] = []
    room = limits.MAX_UNPACKED_BYTES
    for entry in found.values():
        members, size = _unzipped(entry, room)
        unpacked += members
        room -= size
        _check_count(len(unpacked), entry.name)
    return unpacked


def _on_disk(path: Path) -> Iterator[tuple[object, Entry]]:
    def entry(file: Path, named: bool) -> tuple[object, Entry]:
        within = "" if named else PurePosixPath(top, *file.relative_to(path).parts).as_posix()
        return os.path.realpath(file), Entry(str(file), named, partial(Source.from_path, file, named=named), within)

    top = os.path.basename(os.path.abspath(path))  # noqa: PTH100, PTH119  Path's own keeps "..", or follows links.
    if not os.path.isdir(path):  # noqa: PTH112  Path's own raises where it may not look.
        yield entry(path, True)
        return
    locked: list[OSError] = []
    for folder, folders, names in os.walk(path, onerror=locked.append):
        visible = [name for name in folders if not _is_ignored(name)]
        kept = (f"{name}/{inner}" for name in folders if name not in visible for inner in _catalogues_in(name))
        folders[:] = sorted([*visible, *(name for name in kept if os.path.isdir(Path(folder, name)))])  # noqa: PTH112
        for file in (Path(folder, name) for name in sorted(names) if not _is_ignored(name)):
            if os.path.isfile(file) or not os.path.exists(file):  # noqa: PTH113, PTH110  Reading a pipe would hang.
                yield entry(file, False)
    yield from (entry(Path(error.filename), False) for error in locked)


def _unzipped(entry: Entry, room: int) -> tuple[list[Entry], int]:
    """A zip's members and their size, or any other file as it is."""
    if not entry.name.lower().endswith(".zip"):
        return [entry], 0
    try:
        archive = open_zip(entry.load(), room)
    except InputError as error:
        return [Entry(entry.name, entry.named, partial(_refuse, str(error)))], 0
    members = []
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        path = member.filename.replace("\\", "/")
        if not path.endswith("/") and not _is_in_ignored(path.split("/")):
            name = f"{entry.name}/{path}"
            within = f"{entry.within or PurePath(entry.name).name}/{path}"
            members.append(Entry(name, False, partial(_member, archive, member, name), within))
    return members, sum(member.file_size for member in archive.infolist())


def _member(archive: ZipFile, member: ZipInfo, name: str) -> Source:
    check_size(name, member.file_size)
    try:
        with archive.open(member) as file:
            source = Source(name, file.read(member.file_size + 1), named=False)
    except ZIP_FAULTS:
        raise InputError(f"{name}: damaged; it can't be unpacked.") from None
    if source.suffix == ".zip" and is_zip(source):
        raise InputError(f"{name}: a zip inside a zip. Unpack the outer one first.")
    return source


def _refuse(message: str) -> Source:
    raise InputError(message)


def _is_ignored(name: str) -> bool:
    """Hidden files, and what Finder, Explorer and Excel leave beside people's files."""
    hidden = name.startswith((".", "~$")) and name not in (".", "..")
    return hidden or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def _catalogues_in(hidden_folder: str) -> tuple[str, ...]:
    """The folders within a hidden one that are read all the same: `.github/workflows`, `.claude/skills`."""
    if not hidden_folder.startswith("."):
        return ()
    return ("skills", "workflows") if hidden_folder == ".github" else ("skills",)


def _is_in_ignored(parts: list[str]) -> bool:
    pairs = zip(parts, [*parts[1:], ""], strict=True)
    return any(_is_ignored(name) and inner not in _catalogues_in(name) for name, inner in pairs)


def _check_count(count: int, name: str) -> None:
    if count > limits.MAX_FILES:
        raise InputError(f"{name}: one import takes at most {limits.MAX_FILES:,} files.")

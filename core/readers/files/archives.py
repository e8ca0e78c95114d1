"""Zips and workbooks are measured before they are unpacked."""

import io
import zipfile
import zlib

from core import limits
from core.errors import InputError
from core.readers.files.source import Source

ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)


def is_zip(source: Source) -> bool:
    return source.data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def open_zip(source: Source, limit: int) -> zipfile.ZipFile:
    """`limit` is on the sizes that the zip declares. Read members by those sizes, or in chunks, as they may lie."""
    # Opening builds an object for each entry of the directory, so count their marks first.
    if source.data.count(b"PK\x01\x02") > limits.MAX_FILES:
        raise InputError(f"{source.name}: holds more than the limit of {limits.MAX_FILES:,} files.")
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
    except ZIP_FAULTS:
        raise InputError(f"{source.name}: damaged or cut off; it can't be unpacked.") from None
    members = archive.infolist()
    if sum(member.file_size for member in members) > limit:
        raise InputError(f"{source.name}: unpacks to more than the limit of {limit // limits.MB:,} MB.")
    if any(member.flag_bits & 1 for member in members):
        raise InputError(f"{source.name}: protected by a password. Save it without one.")
    # Python unpacks bzip2 and LZMA with no bound on the output.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise InputError(f"{source.name}: packed by an unusual method. Zip it again with the usual one (deflate).")
    return archive

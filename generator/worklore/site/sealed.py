"""Cache files that carry a checksum, so that a damaged or outdated one counts as missing."""

import hashlib
import zlib
from pathlib import Path

from worklore.repo.files import write_file

_SEAL_BYTES = 36


def write_sealed(file: Path, content: bytes, conditions: str) -> None:
    write_file(file, _seal(content, conditions) + content)


def read_sealed(file: Path, conditions: str) -> bytes | None:
    """None unless the file is whole, and was written with the same `conditions`."""
    try:
        with file.open("rb") as stream:
            seal, content = stream.read(_SEAL_BYTES), stream.read()
    except OSError:
        return None
    return content if seal == _seal(content, conditions) else None


def _seal(content: bytes, conditions: str) -> bytes:
    return hashlib.sha256(conditions.encode()).digest() + zlib.crc32(content).to_bytes(4)

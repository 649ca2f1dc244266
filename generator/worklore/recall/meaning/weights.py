"""Reads a model's weights from a safetensors file."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class Weights:
    """A safetensors file, mapped so that only the rows asked for are read.

    The `safetensors` package is no help here: it cannot hand bfloat16 to NumPy.
    """

    def __init__(self, file: Path) -> None:
        mapped = np.memmap(file, np.uint8, "r")
        start = 8 + int.from_bytes(mapped[:8].tobytes(), "little")
        self._header = json.loads(mapped[8:start].tobytes())
        self._data = mapped[start:]

    def read(self, name: str, rows: Sequence[int] | None = None) -> Floats:
        """`name` is without the prefix, such as `bert.`, that some models put before each."""
        found = [each for each in self._header if f".{each}".endswith(f".{name}")]
        if not found:
            raise KeyError(name)
        entry = self._header[found[0]]
        stored = self._data[slice(*entry["data_offsets"])].view(_STORED_AS[entry["dtype"]])
        tensor = stored.reshape(entry["shape"])[slice(None) if rows is None else list(rows)]
        if entry["dtype"] == "BF16":
            return np.array((tensor.astype("<u4") << 16).view("<f4"), np.float32)
        return np.array(tensor, np.float32)

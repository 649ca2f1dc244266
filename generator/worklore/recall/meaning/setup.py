"""Where a repository keeps its model and vectors, and whether a question can use them.

Each search asks this, so keep its imports light.
"""

import json
import platform
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from worklore.extras import how_to_install
from worklore.model.ids import digest
from worklore.repo.checkouts import shared_folder
from worklore.repo.root import Root

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
# Raise this when the files that `conversion` writes change. The vectors stay good.
_FORMAT = "1"
_PACKAGES = ("numpy", "onnx", "onnxruntime", "tokenizers", "huggingface_hub")


class Model(NamedTuple):
    """A model that `worklore index` has converted, and that is ready to run."""

    folder: Path
    # The published weights, which stay where they are.
    weights: str
    # A hash of all that decides a vector, whatever the model is called or wherever it lies.
    identity: str
    token_table: str
    longest: int
    pools_first_token: bool
    query_prompt: str
    passage_prompt: str
    # The mean and the standard deviation of its cosines between unrelated texts.
    unrelated: tuple[float, float] = (0.0, 1.0)

    @property
    def graph(self) -> Path:
        return self.folder / "graph.onnx"

    @property
    def vocabulary(self) -> Path:
        return self.folder / "vocabulary.sqlite"

    @property
    def vectors(self) -> Path:
        return self.folder.parent / f"vectors-{self.identity}.sqlite"

    def stamp(self) -> list[int]:
        """Changes if the weights are replaced, or a file is cut short."""
        files = [file.stat() for file in (Path(self.weights), self.graph, self.vocabulary)]
        return [files[0].st_mtime_ns, *(file.st_size for file in files)]

    def save(self) -> None:
        """The last step of a conversion, so that one that was killed is done again."""
        (self.folder / "model.json").write_text(json.dumps([self.stamp(), *self[1:]]), "utf-8")


def model_folder(root: Root, name: str) -> Path:
    """In git's own folder, which worktrees share and no checkout or `git clean` touches."""
    git = shared_folder(root.repository)
    home = git / "worklore" if git.is_dir() else root.cache
    return home / "meaning" / f"model-{digest(_FORMAT, name)}"


def ready_model(root: Root, name: str) -> Model | None:
    """None if it was never converted, or its weights have since changed or gone."""
    folder = model_folder(root, name)
    try:
        stamp, *fields = json.loads((folder / "model.json").read_bytes())
        model = Model(folder, *fields)
        return model if model.stamp() == stamp else None
    except (OSError, ValueError, TypeError):
        return None


def missing_extra() -> str | None:
    """What to do, if the extra is not installed."""
    with suppress(ImportError):
        if all(map(find_spec, _PACKAGES)):
            return None
    return how_to_get_extra()


def how_to_get_extra() -> str:
    # As in pyproject.toml, where the extra leaves ONNX Runtime out on a newer Python.
    is_intel_mac = sys.platform == "darwin" and platform.machine() == "x86_64"
    newest = 13 if is_intel_mac else 14
    if sys.version_info.minor <= newest:
        return how_to_install("semantic")
    return (
        "The `semantic` extra cannot work on this Python, for which ONNX Runtime has no wheel. "
        f"Install it under Python 3.11 to 3.{newest}."
    )

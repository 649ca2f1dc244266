"""Gets a model from the hub or a folder, and converts it into a form that loads quickly."""

import hashlib
import json
import re
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import snapshot_download

from worklore.diagnostics import WorkloreError
from worklore.model.ids import digest
from worklore.model.text import shorten
from worklore.recall.meaning.encoder import Encoder
from worklore.recall.meaning.graph import ARCHITECTURES
from worklore.recall.meaning.setup import Model, model_folder
from worklore.recall.meaning.vocabulary import store_vocabulary
from worklore.recall.meaning.weights import Weights
from worklore.repo.root import Root

_REQUIRED = ("model.safetensors", "config.json", "tokenizer.json")
_POOLING, _LENGTH = "1_Pooling/config.json", "sentence_bert_config.json"
_PROMPTS, _MODULES = "config_sentence_transformers.json", "modules.json"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
# More than nearly any passage has.
_MOST_TOKENS = 256
_REMEDY = (
    "Set `search.model` in worklore.toml to a sentence-transformers model of the BERT, RoBERTa, "
    "XLM-RoBERTa or ModernBERT family, by its name on the Hugging Face hub or its folder."
)


def convert_model(root: Root, name: str) -> Model:
    source = _published(root, name)
    if missing := [file for file in _REQUIRED if not (source / file).is_file()]:
        raise WorkloreError(f"The model `{name}` has no {missing[0]}. {_REMEDY}")
    folder = model_folder(root, name)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        return _convert(source, folder)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else shorten(str(error), 200)
        raise WorkloreError(f"The model `{name}` cannot be used: {cause}. {_REMEDY}") from None


def _published(root: Root, name: str) -> Path:
    """The folder with the model's files. This is the only place that downloads."""
    folder = root.repository / Path(name).expanduser()
    if folder.is_dir():
        return folder.resolve()
    if not _HUB_NAME.fullmatch(name):
        raise WorkloreError(f"There is no folder {folder}. {_REMEDY}")
    wanted = [*_REQUIRED, _POOLING, _LENGTH, _PROMPTS, _MODULES]
    try:
        return Path(snapshot_download(name, allow_patterns=wanted))
    except Exception as error:  # The hub's client lets those of its HTTP library through.
        raise WorkloreError(
            f"The model `{name}` is not a folder here, and could not be downloaded: "
            f"{shorten(str(error), 200)}\nCheck the name and the network, or download it "
            "elsewhere and set `search.model` in worklore.toml to its folder."
        ) from None


def _convert(source: Path, folder: Path) -> Model:
    def settings(name: str) -> Any:
        return json.loads((source / name).read_bytes()) if (source / name).is_file() else {}

    config, prompts = settings("config.json"), settings(_PROMPTS).get("prompts") or {}
    if config["model_type"] not in ARCHITECTURES:
        raise ValueError(f"its architecture is {config['model_type']}")
    if any(module["type"].endswith("Dense") for module in settings(_MODULES)):
        raise ValueError("it has a dense layer after its pooling")
    architecture, weights = ARCHITECTURES[config["model_type"]], source / "model.safetensors"
    trained_on = settings(_LENGTH).get("max_seq_length") or _MOST_TOKENS
    pools_first_token = bool(settings(_POOLING).get("pooling_mode_cls_token"))
    passage_prompt = prompts.get("document") or prompts.get("passage") or ""
    hashes = (_hash(source / file) for file in _REQUIRED)
    model = Model(
        folder,
        weights=str(weights),
        identity=digest(*hashes, str(pools_first_token), passage_prompt),
        token_table=architecture.token_table,
        longest=min(_MOST_TOKENS, trained_on, config["max_position_embeddings"] - 2),
        pools_first_token=pools_first_token,
        query_prompt=prompts.get("query") or "",
        passage_prompt=passage_prompt,
    )
    model.graph.write_bytes(architecture.graph(config, Weights(weights), model.longest))
    store_vocabulary(source / "tokenizer.json", model.vocabulary)
    model = model._replace(unrelated=_unrelated(model))
    model.save()
    return model


def _unrelated(model: Model) -> tuple[float, float]:
    """How alike the model finds a few made-up records that have nothing to do with each other."""
    texts = Path(__file__).with_name("unrelated.txt").read_text("utf-8").splitlines()
    vectors = Encoder(model).passages(texts)
    cosines = (vectors @ vectors.T)[np.triu_indices(len(texts), 1)]
    return float(cosines.mean()), float(cosines.std()) or 1.0


def _hash(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

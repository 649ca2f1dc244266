"""Runs the model: text in, a vector of length one out."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from worklore.recall.meaning.setup import Model
from worklore.recall.meaning.vocabulary import Vocabulary, load_vocabulary
from worklore.recall.meaning.weights import Floats, Weights


class Encoder:
    """A loaded model. Each call uses one core, and several threads may call at once."""

    def __init__(self, model: Model) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # The graph is already written in the runtime's fused operators.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self.model, self._weights = model, Weights(Path(model.weights))
        self._session = onnxruntime.InferenceSession(
            model.graph, options, providers=["CPUExecutionProvider"]
        )

    def questions(self, texts: Sequence[str]) -> Floats:
        """A row for each."""
        return self._encode_few([self.model.query_prompt + text for text in texts])

    def passages(self, texts: Sequence[str]) -> Floats:
        """A row for each of a few."""
        return self._encode_few([self.model.passage_prompt + text for text in texts])

    def passage(self, text: str, vocabulary: Vocabulary) -> Floats:
        return self._encode(self.model.passage_prompt + text, vocabulary)

    def _encode_few(self, texts: list[str]) -> Floats:
        vocabulary = load_vocabulary(self.model.vocabulary, texts)
        return np.stack([self._encode(text, vocabulary) for text in texts])

    def _encode(self, text: str, vocabulary: Vocabulary) -> Floats:
        ids = vocabulary.ids(text, self.model.longest)
        tokens = self._weights.read(self.model.token_table, ids)
        [[states]] = self._session.run(None, {"tokens": tokens[None]})
        pooled: Floats = states[0] if self.model.pools_first_token else states.mean(axis=0)
        return pooled / np.float32(np.linalg.norm(pooled))

"""Text as a vector, on onnxruntime."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as onnxruntime is imported
import onnxruntime

Vector = NDArray[np.float32]

_KNOWN_ENOUGH = 0.6  # the share of whole words in English with some jargon in it


class Sense(NamedTuple):
    """What a query means."""

    vector: Vector
    # From 0 to 1. The model spells out gibberish and foreign scripts in fragments, and finds all such alike.
    trust: float


def optimise(graph: Path, target: Path) -> None:
    """Save the graph as onnxruntime rewrites it, with the weights in a file that it can map."""
    options = _options(onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED)  # still fit for any processor
    options.optimized_model_filepath = str(target)
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "weights.bin")
    onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _options(level: onnxruntime.GraphOptimizationLevel) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = level
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 4
    return options


class Embedder:
    def __init__(self, graph: Path, tokenizer: Callable[[], CompiledTokenizer]) -> None:
        options = _options(onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL)
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._tokenizer = tokenizer()
        self.length: int = self._session.get_outputs()[0].shape[-1]

    def entry(self, text: str) -> Vector:
        """One text at a time: in a quantised model, a batch's other texts would shift the result."""
        return unit(self._states(self._tokenizer.encode(text).ids).sum(axis=0))

    def query(self, text: str, weights: Mapping[str, float]) -> Sense:
        """`weights` lets the words that tell entries apart count for more than the rest."""
        ids = self._tokenizer.encode(text).ids
        pieces = self._tokenizer.decode_tokens(ids)
        words: list[list[str]] = []
        for piece in pieces:
            if piece.startswith("##"):
                words[-1].append(piece[2:])
            else:
                words.append([piece])
        counted = [weights.get("".join(word), 1) for word in words for _ in word]
        spoken = [word for word in words if word[0].isalnum() or word == ["[UNK]"]]
        known = sum(len(word) <= 2 and word[0].isascii() and word[0].isalnum() for word in spoken)
        trust = min(1, known / max(len(spoken), 1) / _KNOWN_ENOUGH)
        return Sense(unit(np.array(counted, np.float32) @ self._states(ids)), trust)

    def _states(self, ids: list[int]) -> Vector:
        row = np.array([ids], np.int64)
        inputs = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        states: Vector = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]
        return states


def unit(vector: Vector) -> Vector:
    return vector / np.float32(np.linalg.norm(vector) or 1)

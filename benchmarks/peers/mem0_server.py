"""mem0 has no local MCP server, so this answers its `add` and `search` in the same form, with no SDK's cost.

Usage: python mem0_server.py MODEL_FOLDER [QUERY]
"""

import json
import sys
from functools import partial
from pathlib import Path

import fastembed
from fastembed.common.model_description import ModelSource, PoolingType
from mem0 import Memory
from mem0.embeddings import fastembed as adapter

NAME = "Xenova/all-MiniLM-L6-v2"
fastembed.TextEmbedding.add_custom_model(NAME, PoolingType.MEAN, True, ModelSource(hf=NAME), 384)
adapter.TextEmbedding = partial(fastembed.TextEmbedding, specific_model_path=sys.argv[1])

vectors = {"path": str(Path.home() / "qdrant"), "embedding_model_dims": 384, "on_disk": True}
memory = Memory.from_config(
    {
        "embedder": {"provider": "fastembed", "config": {"model": NAME, "embedding_dims": 384}},
        "vector_store": {"provider": "qdrant", "config": vectors},
        "llm": {"provider": "openai", "config": {"api_key": "unused"}},
    }
)
TOOLS = {
    "add": lambda text: memory.add(text, user_id="me", infer=False),
    "search": lambda text: memory.search(text, filters={"user_id": "me"}, top_k=10),
}

if sys.argv[2:]:
    print(TOOLS["search"](sys.argv[2]))
for request in map(json.loads, () if sys.argv[2:] else sys.stdin):
    if "id" in request:
        call = request["params"]
        answer = TOOLS[call["name"]](call["arguments"]["text"])["results"] if "name" in call else []
        content = [{"text": item["memory"]} for item in answer]
        print(json.dumps({"id": request["id"], "result": {"content": content}}), flush=True)

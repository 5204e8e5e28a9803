"""The knowledge graph of the MCP reference server: entities and relations, as JSON Lines."""

import re
from collections.abc import Iterable, Iterator

from memvet.errors import InputError
from memvet.exchange import jsonl
from memvet.exchange.source import Finding, Source
from memvet.model import Kind


def recognises(source: Source) -> bool:
    first = source.text.lstrip().partition("\n")[0]
    marked = re.search(r'"type"\s*:\s*"(?:entity|relation)"', first) and not re.search(r'"text"\s*:', first)
    return bool(marked) and jsonl.recognises(source)


def read(source: Source) -> Iterator[Finding]:
    for line, texts in jsonl.records(source, _texts):
        for text in texts:
            yield source.found(line, text, Kind.SEMANTIC)


def _texts(record: dict[str, object]) -> Iterable[str]:
    match record:
        case {"type": "relation", "from": str(subject), "relationType": str(verb), "to": str(other)}:
            return [f"{subject} {verb.replace('_', ' ')} {other}"]
        case {"type": "entity", "name": str(name)}:
            sort, observations = record.get("entityType"), record.get("observations") or []
            subject = f"{name} ({sort})" if sort and isinstance(sort, str) else name
            if isinstance(observations, list) and all(isinstance(each, str) for each in observations):
                said = list(filter(str.strip, observations))
                return (f"{subject}: {each}" for each in said) if said else [subject]
    raise InputError(
        'Each line must be an entity, with a "name" and a list of "observations" as strings, '
        'or a relation, with "from", "to" and "relationType".'
    )

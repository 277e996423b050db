#!/usr/bin/python3
"""Holds the OpenAPI document to what the daemon did in tests/api/run, which must have run first.

Every reply fits it, and so does every request that was accepted. Every operation succeeded at least
once, and every example fits its schema.
"""

import json
import re
import sys
from pathlib import Path

from jsonschema import Draft202012Validator, RefResolver

DOCUMENT = json.loads(Path("tests/api/openapi.json").read_text())
RESOLVER = RefResolver.from_schema(DOCUMENT)
OPERATIONS = {
    (method.upper(), path): operation
    for path, item in DOCUMENT["paths"].items()
    for method, operation in item.items()
    if method != "parameters"
}


def objects_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, (dict, list)):
        for inner in list(value.values() if isinstance(value, dict) else value):
            yield from objects_in(inner)


def causes(errors):
    """Of a choice of schemas, those of the one that comes nearest."""
    for error in errors:
        branches = {}
        for inner in error.context:
            branches.setdefault(inner.relative_schema_path[0], []).append(inner)
        yield from causes(min(branches.values(), key=len)) if branches else [error]


def misfits(value, schema, what):
    for error in causes(Draft202012Validator(schema, resolver=RESOLVER).iter_errors(value)):
        place = ".".join(key for key in error.absolute_path if isinstance(key, str))
        yield f"{what}, at {place or 'the top'}: {error.message[-200:]}"


def without_nulls(value):
    """In a request, a null member counts as absent."""
    for inner in objects_in(value):
        for key in [key for key in inner if inner[key] is None]:
            del inner[key]
    return value


def check_document():
    for schema in DOCUMENT["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)
    for node in objects_in(DOCUMENT):
        if "$ref" in node:
            RESOLVER.resolve(node["$ref"])
        if "example" in node:
            yield from misfits(node["example"], node["schema"], "an example")
        for example in node.get("examples", []):
            yield from misfits(example, node, "an example")


def check_exchange(exchange, operation, name):
    """A body that the journal did not keep is true, and a missing one is false."""
    status, responses = exchange["status"], operation["responses"]
    response = responses.get(str(status)) if status < 400 else responses["default"]
    if not response:
        yield f"{name} does not list the status {status}"
        return
    if "$ref" in response:
        response = RESOLVER.resolve(response["$ref"])[1]
    media = response.get("content", {}).get(exchange["type"].split(";")[0])
    if media is None and (exchange["reply"] is not False or "content" in response):
        yield f"{name} does not list the type '{exchange['type']}' for {status}"
    elif "json" in exchange["type"] and exchange["reply"] is not True:
        yield from misfits(exchange["reply"], media["schema"], f"a reply to {name}")
    if status < 400 and not isinstance(exchange["request"], bool):
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        yield from misfits(without_nulls(exchange["request"]), schema, f"a request to {name}")


def check_journal():
    patterns = {key: re.compile(re.sub(r"{\w+}", "[^/]+", key[1])) for key in OPERATIONS}
    succeeded = set()
    for line in set(Path("tests/api/journal.jsonl").read_text().splitlines()):
        exchange = json.loads(line)
        path = exchange["path"].split("?")[0]
        for key, pattern in patterns.items():
            if key[0] == exchange["method"] and pattern.fullmatch(path):
                yield from check_exchange(exchange, OPERATIONS[key], " ".join(key))
                if exchange["status"] < 300:
                    succeeded.add(key)
    for method, path in OPERATIONS.keys() - succeeded:
        yield f"no test has a {method} {path} that succeeds"


def main():
    # Users must allow for members that come later. Here, one that is not listed is a mistake.
    for schema in objects_in(DOCUMENT):
        if schema.get("type") == "object" and "properties" in schema:
            schema.setdefault("additionalProperties", False)
    faults = sorted({*check_document(), *check_journal()})
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()

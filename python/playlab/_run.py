"""From Python's values to a command line and an experiment's text."""

from __future__ import annotations

import hashlib
import json
import numbers
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ._program import Error, call
from ._results import Results, load


def run(
    experiment: str | os.PathLike[str] | Mapping[str, object],
    out: str | os.PathLike[str] | None = None,
    **flags: object,
) -> Results:
    """Runs a file, or a dict with a file's keys, into a folder of `out`, which is "outputs" by default.

    `flags` are those of `playlab run`, as in `trials=500, force=True, set={"policy.centre": 0.5}`.
    """
    if isinstance(experiment, Mapping):
        path, text = "-", "".join(f"{_entry(key, value)}\n" for key, value in _present(experiment))
    elif Path(experiment).is_dir():
        raise Error(f"`{experiment}` is a folder; run its files one at a time")
    else:
        path, text = os.fspath(experiment), ""
    arguments = list(_arguments({"out": out, **flags}))
    if text and flags.get("name") is None:
        # Each dict keeps its own outputs.
        changes = list(_arguments({key: flags.get(key) for key in ["trials", "seed", "set"]}))
        arguments.append(
            f"--name=experiment-{hashlib.sha256(repr((text, changes)).encode()).hexdigest()[:8]}"
        )
    (done,) = call(["run", "--json", *arguments, "--", path], text)
    if done["headline"] is None:
        raise Error("a shard has no results of its own; `playlab merge` joins the shards")
    return load(done["folder"])


def _arguments(flags: Mapping[str, object]) -> Iterator[str]:
    for name, value in _present(flags):
        flag = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            yield from [flag] * value
        elif isinstance(value, Mapping):
            write = _toml if name == "set" else str
            yield from (f"{flag}={key}={write(item)}" for key, item in _present(value))
        elif isinstance(value, list | tuple):
            yield from (f"{flag}={item}" for item in value)
        else:
            yield f"{flag}={value}"


def _present(table: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    """TOML has no null, so None means that a key is left out."""
    return ((key, value) for key, value in table.items() if value is not None)


def _entry(key: str, value: object) -> str:
    return f"{_toml(str(key))} = {_toml(value)}"


def _toml(value: object) -> str:
    # NumPy's arrays and scalars.
    value = value.tolist() if hasattr(value, "tolist") else value
    match value:
        case os.PathLike():
            return _toml(os.fspath(value))
        case str() | bool():
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        case numbers.Integral():
            return str(int(value))
        case numbers.Real():
            return repr(float(value))
        case Mapping():
            return "{ " + ", ".join(_entry(key, item) for key, item in _present(value)) + " }"
        case Iterable() if not isinstance(value, set | frozenset | bytes):
            return "[" + ", ".join(map(_toml, value)) + "]"
    raise Error(f"an experiment cannot hold {value!r}; use text, numbers, booleans, lists and dicts")

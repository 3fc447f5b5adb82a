"""One experiment's stored outputs."""

from __future__ import annotations

import base64
import html
import json
import os
from pathlib import Path
from typing import Any

import polars as pl

from ._program import Error

_MANIFEST = "manifest.json"
# It can be very large, and is read only when it is asked for.
_TRIALS = "trials"
_PICTURES = {".svg": "image/svg+xml", ".png": "image/png"}


class Results:
    """The answer, and each table as an attribute: `summary`, `cells`, `trials`, `comparisons`, …"""

    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        self.folder = folder
        self.manifest = manifest
        self.title: str = manifest["title"]
        self.headline: str = manifest["headline"]
        # A manifest may come from anyone, and must not name files elsewhere.
        files = [folder / name for name in manifest["results"]]
        files = [file for file in files if file.resolve().is_relative_to(folder)]
        self.tables = [file.stem for file in files if file.suffix == ".parquet"]
        self.figures = [file for file in files if file.suffix in _PICTURES]
        self._frames = {name: self._read(name) for name in self.tables if name != _TRIALS}

    def _read(self, name: str) -> pl.DataFrame:
        path = self.folder / f"{name}.parquet"
        try:
            return pl.read_parquet(path, glob=False)
        except (OSError, pl.exceptions.PolarsError) as error:
            raise Error(f"cannot read `{path}`; run the experiment again: {error}") from error

    def __getattr__(self, name: str) -> pl.DataFrame:
        if name not in vars(self).get("tables", []):
            raise AttributeError(f"there is no table `{name}`, only {vars(self).get('tables')}")
        if name not in self._frames:
            if _manifest(self.folder) != self.manifest:
                raise Error(f"a later run has replaced `{self.folder}`; load it again")
            self._frames[name] = self._read(name)
        return self._frames[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        return f"{self.title}\n{self.headline}\ntables: {', '.join(self.tables)}"

    def _repr_html_(self) -> str:
        parts = [f"<h3>{html.escape(self.title)}</h3>", f"<p>{html.escape(self.headline)}</p>"]
        for figure in {figure.stem: figure for figure in self.figures if figure.is_file()}.values():
            source = (
                f"data:{_PICTURES[figure.suffix]};base64,{base64.b64encode(figure.read_bytes()).decode()}"
            )
            parts.append(f'<img alt="{html.escape(figure.stem)}" src="{source}">')
        return "\n".join(parts)


def _manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        if not {"title", "headline", "results"} <= set(manifest):
            raise ValueError("it is not playlab's")
    except (OSError, ValueError, TypeError) as error:
        cure = "give one experiment's folder, such as outputs/NAME"
        raise Error(f"cannot read `{folder / _MANIFEST}`; {cure}: {error}") from error
    return dict(manifest)


def load(folder: str | os.PathLike[str]) -> Results:
    """Opens the outputs of one experiment, such as `outputs/shanghai-ladder`."""
    path = Path(folder).resolve()
    return Results(path, _manifest(path))

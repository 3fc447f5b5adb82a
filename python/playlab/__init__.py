"""Runs playlab's experiments, and opens their results as polars DataFrames.

results = playlab.run({"game": "shanghai", "grid": {"policy": ["random", "expert"]}})
print(results.headline)
print(results.summary)
"""

from ._program import Error
from ._results import Results, load
from ._run import run

__all__ = ["Error", "Results", "load", "run"]

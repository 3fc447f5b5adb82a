"""Optuna searches three weights of a Shanghai policy, and playlab then tests the winner on fresh deals."""

import tempfile

import optuna

import playlab

WEIGHTS = ["centre", "overlap", "length"]


def pairs_taken(trial: optuna.Trial, out: str) -> float:
    policy = {name: trial.suggest_float(name, -1, 2) for name in WEIGHTS}
    experiment = {"game": "shanghai", "trials": 10_000, "figures": [], "params": {"policy": policy}}
    summary = playlab.run(experiment, out, name="candidate", seed=1).summary
    return float(summary.filter(metric="pairs")["estimate"].item())


def main() -> None:
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
    with tempfile.TemporaryDirectory() as out:
        study.optimize(lambda trial: pairs_taken(trial, out), n_trials=30)
        cases = [{"label": "no weights"}, {"label": "Optuna's choice", "policy": study.best_params}]
        test = {"game": "shanghai", "trials": 100_000, "cases": cases, "baseline": "no weights"}
        print(study.best_params, playlab.run(test, out, seed=2).headline, sep="\n")


if __name__ == "__main__":
    main()

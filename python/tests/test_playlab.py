import _thread
import subprocess
import threading
from pathlib import Path

import pytest

import playlab

WOLVES = {"game": "werewolf", "method": "exact", "params": {"wolves": 1, "knights": 0, "players": 5}}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_dict_gives_what_its_file_gives():
    Path("-e.toml").write_text("game = 'werewolf'\nseed = 4\ntrials = 50\ngrid.players = [7, 9]")
    of_file = playlab.run(Path("-e.toml"))
    of_dict = playlab.run(
        {"game": "werewolf", "title": None, "grid": {"players": range(7, 10, 2)}}, trials=50, seed=4
    )
    assert of_dict.trials.equals(of_file.trials) and of_dict.headline == of_file.headline
    assert playlab.load("outputs/-e").summary.equals(of_file.summary)


def test_flags_win_and_earlier_results_stay():
    five, three = playlab.run(WOLVES), playlab.run(WOLVES, set={"players": 3, "seer": "none"}, force=True)
    assert [results.summary["exact"][0] for results in (playlab.load(five.folder), three)] == ["7/15", "1/3"]


def test_text_stays_text():
    title = "<b>\"'\\\n\x7f上海🎲"
    results = playlab.run(WOLVES | {"title": title, "grid": {"wolves": [1, 2]}})
    assert results.title == title
    assert "<b>" not in results._repr_html_() and "<img" in results._repr_html_()


def test_errors_have_the_programs_message():
    with pytest.raises(playlab.Error, match="did you mean `trials`") as caught:
        playlab.run({"game": "werewolf", "trails": 5})
    assert caught.value.line == 2
    with pytest.raises(playlab.Error, match="--treads"):
        playlab.run(WOLVES, treads=1)
    with pytest.raises(playlab.Error, match="manifest.json"):
        playlab.load(".")
    with pytest.raises(AttributeError, match="summary"):
        _ = playlab.run(WOLVES).ratings


def test_trials_of_a_later_run_are_not_taken_for_its_own():
    first = playlab.run({"game": "werewolf"}, name="e", seed=1)
    playlab.run({"game": "werewolf"}, name="e", seed=2)
    with pytest.raises(playlab.Error, match="later run"):
        _ = first.trials


def test_an_interrupt_stops_the_run(monkeypatch):
    started, popen = [], subprocess.Popen

    def start(*arguments, **options):
        started.append(popen(*arguments, **options))
        threading.Timer(0.5, _thread.interrupt_main).start()
        return started[0]

    monkeypatch.setattr(subprocess, "Popen", start)
    with pytest.raises(KeyboardInterrupt):
        playlab.run({"game": "shanghai", "trials": 10**11, "keep_trials": False})
    assert started[0].wait() != 0

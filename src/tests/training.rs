//! Training as a stage of a run: when it is done, and that it always gives the same player.

use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use tempfile::TempDir;

use crate::experiment::Cell;
use crate::pipeline::{merge, publish};
use crate::run::{Progress, Shard};
use crate::store::{self, Reuse};
use crate::{Experiment, Overrides, Results, catalog};

/// Two players each stop when they like, and the higher pot wins.
const GAME: &str = "local game = { players = 2, params = { sides = 4, cards = 'cards.csv' } }
game.strategies = { timid = function(options) return 'stop' end }
function game.turn(state, params)
    local pots = {}
    for player = 1, 2 do
        local pot = params.cards[1].start + roll(params.sides)
        if choose(player, { 'stop', 'go' }, { pot = pot }) == 'go' then pot = roll(params.sides) end
        pots[player] = pot
    end
    return if pots[1] == pots[2] then tie() else win(if pots[1] > pots[2] then 1 else 2)
end
return game";
const LEARNED: &str = "params.seat_1 = { kind = 'learned', practice = 0.001 }";

/// Follows a run's training, and cancels the run once a training has got to the share `limit`.
struct Follower {
    limit: f64,
    shares: Mutex<Vec<f64>>,
    finished: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Follower {
    fn until(limit: f64) -> Self {
        let (shares, finished, is_cancelled) = Default::default();
        Self { limit, shares, finished, is_cancelled }
    }

    fn patient() -> Self {
        Self::until(f64::INFINITY)
    }
}

impl Progress for Follower {
    fn training(&self, _: usize, _: usize, share: f64) {
        self.shares.lock().unwrap().push(share);
        self.is_cancelled.fetch_or(share > self.limit, Relaxed);
    }

    fn trained(&self) {
        self.finished.fetch_add(1, Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::write(desk.path("g.luau"), GAME).unwrap();
        fs::write(desk.path("cards.csv"), "name,start\na,0\n").unwrap();
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn experiment(&self, name: &str, settings: &str) -> Experiment {
        let (text, path) =
            (format!("game = 'g.luau'\ntrials = 40\n{settings}"), format!("{name}.toml"));
        Experiment::parse(&text, &self.path(&path), &catalog(), &Overrides::default()).unwrap()
    }

    /// The trainings that a run into the folder `out` does.
    fn trainings(&self, name: &str, settings: &str, out: &str, reuse: Reuse) -> usize {
        let follower = Follower::patient();
        publish(&mut self.experiment(name, settings), &self.path(out), reuse, &follower).unwrap();
        follower.finished.into_inner()
    }

    fn cached_trainings(&self, settings: &str) -> usize {
        self.trainings("e", settings, "out", Reuse::Cached)
    }

    /// The files of this kind in the cache of players.
    fn kept(&self, out: &str, extension: &str) -> Vec<PathBuf> {
        let builds = fs::read_dir(self.path(out).join(".playlab/players")).unwrap().flatten();
        let files = builds.flat_map(|build| fs::read_dir(build.path())).flatten().flatten();
        files
            .map(|file| file.path())
            .filter(|path| path.extension().unwrap() == extension)
            .collect()
    }

    /// All that a run with one trained player has made.
    fn made(&self, out: &str) -> [Vec<u8>; 2] {
        let player = self.kept(out, "player").into_iter().exactly_one().unwrap();
        [player, self.path(out).join("e/manifest.json")].map(|path| fs::read(path).unwrap())
    }
}

#[test]
fn one_training_serves_every_seat_kind_seed_and_experiment() {
    let desk = Desk::new();
    assert_eq!(desk.cached_trainings(LEARNED), 1);
    let others = "seeds = [3, 4]\nparams.seat_1 = 'timid'
        params.seat_2 = { kind = 'master', practice = 0.001, playouts = 2, error = 0.1 }";
    assert_eq!(desk.trainings("other", others, "out", Reuse::Cached), 0);
    assert_eq!(desk.cached_trainings(&format!("{LEARNED}\ngrid.sides = [3, 4, 5]")), 2);
    assert_eq!(desk.cached_trainings(&LEARNED.replace(" }", ", teacher = 'timid' }")), 1);
    assert_eq!(desk.cached_trainings(&format!("{LEARNED}\nparams.max_turns = 9")), 1);
    assert_eq!(desk.trainings("e", LEARNED, "out", Reuse::Nothing), 1);
    fs::write(desk.path("cards.csv"), "name,start\na,1\n").unwrap();
    assert_eq!(desk.cached_trainings(LEARNED), 1);
    fs::write(desk.path("g.luau"), GAME.replace("'go'", "'again'")).unwrap();
    assert_eq!(desk.cached_trainings(LEARNED), 1);
}

#[test]
fn neither_threads_nor_the_other_seats_change_the_player() {
    let desk = Desk::new();
    let run = |threads: usize, out: &str, settings: &str| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| desk.trainings("e", settings, out, Reuse::Cached));
        desk.made(out)
    };
    let alone = run(1, "one", LEARNED);
    assert!(alone == run(3, "three", LEARNED));
    assert!(alone[0] == run(2, "rival", &format!("{LEARNED}\nparams.seat_2 = 'timid'"))[0]);
}

#[test]
fn a_stopped_training_goes_on_from_its_last_leg() {
    let desk = Desk::new();
    let run = |follower: &Follower| {
        publish(&mut desk.experiment("e", LEARNED), &desk.path("out"), Reuse::Cached, follower)
            .is_ok()
    };
    assert!(!run(&Follower::until(0.8)));
    assert_eq!(desk.kept("out", "checkpoint").len(), 1);
    let follower = Follower::patient();
    assert!(run(&follower));
    assert!(follower.shares.into_inner().unwrap()[0] >= 0.5);
    assert!(desk.kept("out", "checkpoint").is_empty());
    desk.trainings("e", LEARNED, "whole", Reuse::Cached);
    assert!(desk.made("out") == desk.made("whole"));
}

#[test]
fn damage_costs_only_a_training() {
    let desk = Desk::new();
    desk.cached_trainings(LEARNED);
    let made = desk.made("out");
    for extension in ["player", "record"] {
        let path = &desk.kept("out", extension)[0];
        let mut bytes = fs::read(path).unwrap();
        bytes[0] ^= 1;
        fs::write(path, bytes).unwrap();
        assert_eq!(desk.cached_trainings(LEARNED), 1);
        assert!(desk.made("out") == made);
    }
}

#[test]
fn shards_train_once_between_them() {
    let (desk, follower) = (Desk::new(), Follower::patient());
    let out = desk.path("out");
    std::thread::scope(|scope| {
        for shard in Shard::all(3) {
            let (mut experiment, out, follower) = (desk.experiment("e", LEARNED), &out, &follower);
            scope.spawn(move || {
                store::run_shard(&mut experiment, out, shard, Reuse::Cached, follower).unwrap()
            });
        }
    });
    merge(&mut desk.experiment("e", LEARNED), &out, &follower).unwrap();
    assert_eq!(follower.finished.into_inner(), 1);
    desk.trainings("e", LEARNED, "whole", Reuse::Cached);
    assert!(desk.made("out") == desk.made("whole"));
}

#[test]
fn a_run_with_no_cache_has_the_same_player() {
    let desk = Desk::new();
    let [mut cached, mut bare] = [(); 2].map(|()| desk.experiment("e", LEARNED));
    let wins =
        publish(&mut cached, &desk.path("out"), Reuse::Cached, &()).unwrap().estimate(0, "wins_1");
    assert_eq!(Results::compute(&mut bare).unwrap().estimate(0, "wins_1"), wins);
    let [cached, bare] =
        [cached, bare].map(|experiment| experiment.cells[0].trainees()[0].training().cloned());
    assert_eq!(cached.unwrap(), bare.unwrap());
}

#[test]
fn the_candidates_for_a_cards_cell_start_from_the_cells_own_player() {
    let desk = Desk::new();
    let tune = "[tune]\nmetric = 'wins_1'\nbudget = 2000\nranges.'cards.pot.start' = [1, 3]";
    fs::write(desk.path("cards.csv"), "name,start\npot,0").unwrap();
    let mut experiment =
        desk.experiment("e", &format!("{}\n{tune}", LEARNED.replace("0.001", "0.02")));
    let games =
        |cell: &Cell| cell.trainees()[0].training().unwrap().checkpoints.last().unwrap().games;
    let candidate = experiment.candidate(experiment.tune.as_ref().unwrap(), &[0.5]).unwrap();
    publish(&mut experiment, &desk.path("out"), Reuse::Cached, &()).unwrap();
    // The winner is trained afresh, so that the result does not depend on the search.
    assert!(4 * games(&candidate) < games(&experiment.cells[0]));
}

#[test]
fn tuning_trains_once_for_each_value_of_a_rule() {
    let desk = Desk::new();
    let tune =
        |range| format!("{LEARNED}\n[tune]\nmetric = 'wins_1'\nbudget = 2000\nranges.{range}");
    assert_eq!(desk.cached_trainings(&tune("sides = [3, 5]")), 3);
    assert!(desk.experiment("e", &tune("sides = [3, 5]")).tuning_retrains());
    assert!(!desk.experiment("e", &tune("budget = [10, 50]")).tuning_retrains());
}

#[test]
fn only_players_that_no_run_can_use_are_removed() {
    let desk = Desk::new();
    let (out, old) = (desk.path("out"), desk.path("out/.playlab/players/0123456789abcdef"));
    fs::create_dir_all(&old).unwrap();
    let mut experiment = desk.experiment("e", LEARNED);
    publish(&mut experiment, &out, Reuse::Cached, &()).unwrap();
    assert!(!old.exists());
    let left_by_cleaning = |names: &[String]| {
        store::clean(&out, names, &()).unwrap();
        desk.kept("out", "player").len()
    };
    assert_eq!(left_by_cleaning(&[]), 1);
    drop(experiment);
    assert_eq!([left_by_cleaning(&["e".to_owned()]), left_by_cleaning(&[])], [1, 0]);
}

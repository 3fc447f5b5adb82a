//! What a player does in games against itself: the options that it favours and shuns, and when.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, chain};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::game::{Habit, Monitor, Stop};
use crate::random::Trial;
use crate::tabletop::agent::Seat;
use crate::tabletop::engine::{Engine, Halt};
use crate::tabletop::event::Event;
use crate::tabletop::game::Tabletop;
use crate::tabletop::key::Key;
use crate::tabletop::referee::{Referee, Witness};

const SEED: u64 = u64::from_be_bytes(*b"habitual");
/// Effort is checked after each batch, so the games played do not depend on the threads.
const BATCH: usize = 16;
/// An offered option is one step, and an event or a turn is this many.
const STEPS_PER_EVENT: usize = 10;
const MAX_STEPS_PER_GAME: usize = 200_000;
const MAX_STEPS: usize = 5_000_000;
/// The most options that are kept count of. A choice among more is passed over.
const MAX_OPTIONS: usize = 10_000;

const ROWS: usize = 12;
/// Favourites stand out more than shunned options can, so these rows are kept from them.
const ROWS_FOR_SHUNNED: usize = 4;
/// The least share of the games in which an option must be offered.
const OFTEN: f64 = 0.1;
/// The fewest offers from which a share is given.
const MIN_OFFERS: u64 = 20;
/// An option is a staple of the game if random play would spend this share of its choices on it.
const STAPLE: f64 = 0.02;
/// Luck gives an option this [surprise](Usage::surprise) about once in a million times.
const STRIKING: f64 = 30.0;

/// The most telling habits of a table of such seats, the most often taken option first. Fewer than
/// `games` are played if they are very long.
pub fn habits(
    game: &Tabletop,
    seat: &Seat,
    games: u64,
    monitor: Monitor<'_>,
) -> Result<Vec<Habit>, Stop> {
    let seats = vec![seat.clone(); game.players()];
    let mut census = Census::default();
    for first in (0..games).step_by(BATCH) {
        let batch = (first..games).take(BATCH).collect_vec();
        let watch = |number| Census::of_game(game, &seats, Trial { seed: SEED, number }, monitor);
        for one in batch.into_par_iter().map(watch).collect::<Vec<_>>() {
            census.add(one?);
        }
        if census.steps > MAX_STEPS {
            break;
        }
    }
    let hands = census.games as f64 * seats.len() as f64;
    let habit = |(option, usage): (&String, &Usage)| Habit {
        option: option.clone(),
        times_a_game: usage.taken() as f64 / hands,
        taken: usage.thirds.map(Offers::share_taken),
    };
    Ok(census.most_telling().map(habit).collect())
}

/// The real choices of one game: those among options that read differently.
struct Diary {
    /// Options that replays write alike are one option here.
    texts: IndexSet<String>,
    /// Each look's place in `texts`, since a look is much cheaper than a text.
    places: FxHashMap<Key, usize>,
    /// By seat.
    entries: Vec<Vec<Entry>>,
    steps: usize,
}

/// A choice. Its options are places in [`Diary::texts`].
#[derive(Clone)]
struct Entry {
    offered: Vec<usize>,
    taken: usize,
}

impl Diary {
    fn new(players: usize) -> Self {
        let (texts, places) = Default::default();
        Self { texts, places, entries: vec![Vec::new(); players], steps: 0 }
    }

    fn spend(&mut self, steps: usize) -> Result<(), Halt> {
        self.steps += steps;
        if self.steps > MAX_STEPS_PER_GAME { Err(Halt::Enough) } else { Ok(()) }
    }

    fn place(&mut self, choice: &Event<'_>, option: usize) -> usize {
        let place = self.places.entry(choice.look(option));
        *place.or_insert_with(|| self.texts.insert_full(choice.text(option)).0)
    }

    /// By place in `texts`.
    fn usages(&self) -> Vec<Usage> {
        let mut usages = vec![Usage { games: 1, ..Usage::default() }; self.texts.len()];
        for entries in &self.entries {
            for (number, Entry { offered, taken }) in entries.iter().enumerate() {
                // A choice belongs to the third in which its middle lies.
                let third = 3 * (2 * number + 1) / (2 * entries.len());
                let by_chance = 1.0 / offered.len() as f64;
                for option in offered {
                    let offer = Offers { count: 1, taken: u64::from(option == taken), by_chance };
                    usages[*option].thirds[third].add(offer);
                }
            }
        }
        usages
    }
}

impl Witness for Diary {
    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        if let Some(seat) = event.chooser().filter(|_| event.len() <= MAX_OPTIONS) {
            let places = (0..event.len()).map(|option| self.place(event, option)).collect_vec();
            let taken = places[outcome];
            let offered = places.into_iter().sorted_unstable().dedup().collect_vec();
            if offered.len() > 1 {
                self.entries[seat].push(Entry { offered, taken });
            }
        }
        self.spend(STEPS_PER_EVENT + event.chooser().map_or(0, |_| event.len().min(MAX_OPTIONS)))
    }

    fn after_turn(&mut self, _turn: u32, _engine: &mut dyn Engine) -> Result<(), Halt> {
        self.spend(STEPS_PER_EVENT)
    }
}

/// What became of the options in some games.
#[derive(Default)]
struct Census {
    options: IndexMap<String, Usage>,
    games: u64,
    choices: usize,
    steps: usize,
}

impl Census {
    /// A game that runs too long counts as far as it went.
    fn of_game(
        game: &Tabletop,
        seats: &[Seat],
        trial: Trial,
        monitor: Monitor<'_>,
    ) -> Result<Self, Stop> {
        monitor.check()?;
        let mut diary = Diary::new(seats.len());
        match Referee::new(game, seats, monitor)?.play(trial, &mut diary) {
            Ok(_) | Err(Halt::Enough) => {}
            Err(Halt::Cancelled) => return Err(Stop::Cancelled),
            Err(Halt::Failed(problem)) => return Err(game.rulebook.blame(problem).into()),
        }
        let (usages, choices) = (diary.usages(), diary.entries.iter().map(Vec::len).sum());
        let options = diary.texts.into_iter().zip(usages).filter(|(_, usage)| usage.offered() > 0);
        let mut census = Self { options: options.collect(), games: 1, choices, steps: diary.steps };
        census.forget_the_rarest();
        Ok(census)
    }

    fn add(&mut self, other: Self) {
        for (option, usage) in other.options {
            self.options.entry(option).or_default().add(&usage);
        }
        self.games += other.games;
        self.choices += other.choices;
        self.steps += other.steps;
        self.forget_the_rarest();
    }

    /// Goes by offers alone, since keeping what was taken would inflate its share.
    fn forget_the_rarest(&mut self) {
        if self.options.len() > 2 * MAX_OPTIONS {
            self.options.sort_by_cached_key(|_, usage| Reverse(usage.offered()));
            self.options.truncate(MAX_OPTIONS);
            self.options.shrink_to_fit();
        }
    }

    /// Whether an option's row would be more than noise.
    fn is_telling(&self, usage: &Usage) -> bool {
        let is_staple = usage.by_chance() >= STAPLE * self.choices as f64;
        usage.games as f64 >= OFTEN * self.games as f64
            && usage.thirds.iter().any(|offers| offers.share_taken().is_some())
            && (is_staple || usage.surprise() >= STRIKING)
    }

    fn most_telling(&self) -> impl Iterator<Item = (&String, &Usage)> {
        let (favoured, shunned): (Vec<_>, Vec<_>) = (self.options.iter())
            .filter(|(_, usage)| self.is_telling(usage))
            .sorted_by(|(_, one), (_, other)| other.surprise().total_cmp(&one.surprise()))
            .partition(|(_, usage)| usage.taken() as f64 >= usage.by_chance());
        let favourites = ROWS - shunned.len().min(ROWS_FOR_SHUNNED);
        chain(favoured.into_iter().take(favourites), shunned)
            .take(ROWS)
            .sorted_by_key(|&(option, usage)| (Reverse(usage.taken()), option))
    }
}

/// One option's offers.
#[derive(Clone, Default)]
struct Usage {
    /// The games in which it was offered.
    games: u64,
    thirds: [Offers; 3],
}

impl Usage {
    fn add(&mut self, other: &Self) {
        self.games += other.games;
        self.thirds.iter_mut().zip(other.thirds).for_each(|(own, other)| own.add(other));
    }

    fn offered(&self) -> u64 {
        self.thirds.iter().map(|offers| offers.count).sum()
    }

    fn taken(&self) -> u64 {
        self.thirds.iter().map(|offers| offers.taken).sum()
    }

    fn by_chance(&self) -> f64 {
        self.thirds.iter().map(|offers| offers.by_chance).sum()
    }

    /// How unlike random play this is. It is summed over the thirds, so that an option that is sought
    /// early and shunned late stands out too.
    fn surprise(&self) -> f64 {
        self.thirds.iter().map(|offers| offers.deviance()).sum()
    }
}

#[derive(Clone, Copy, Default)]
struct Offers {
    count: u64,
    taken: u64,
    /// How many of them random play would take, on average.
    by_chance: f64,
}

impl Offers {
    fn add(&mut self, other: Self) {
        self.count += other.count;
        self.taken += other.taken;
        self.by_chance += other.by_chance;
    }

    fn share_taken(self) -> Option<f64> {
        (self.count >= MIN_OFFERS).then(|| self.taken as f64 / self.count as f64)
    }

    /// Poisson's deviance, which is like a squared z-score but holds for rare options too.
    fn deviance(self) -> f64 {
        let taken = self.taken as f64;
        let log_ratio = if self.taken == 0 { 0.0 } else { libm::log(taken / self.by_chance) };
        2.0 * (taken * log_ratio - taken + self.by_chance)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tabletop::agent::{Agent, Choice, Decision, FirstLegal, Player, Random};
    use crate::tabletop::event::Audience;
    use crate::tabletop::testing::{Turn, toy};

    /// Takes the option that its rule gives for the number of choices that it has made.
    #[derive(Clone, Copy)]
    struct Rote {
        rule: fn(usize) -> usize,
        choices: usize,
    }

    impl Player for Rote {
        fn agent(&self, _: usize, _: usize) -> Box<dyn Agent + '_> {
            Box::new(*self)
        }
    }

    impl Agent for Rote {
        fn choose(&mut self, _: Choice<'_, '_>) -> Result<Option<Decision>, Halt> {
            self.choices += 1;
            Ok(Some(Decision::fixed((self.rule)(self.choices - 1))))
        }
    }

    fn rote(rule: fn(usize) -> usize) -> Seat {
        Seat::of(Rote { rule, choices: 0 })
    }

    /// Each of two seats chooses `TIMES` times among `OPTIONS`.
    fn picking<const TIMES: usize, const OPTIONS: usize>() -> Tabletop {
        toy(2, |_, dealer| {
            (0..2 * TIMES).try_for_each(|pick| dealer.choose(pick % 2, OPTIONS).map(drop))?;
            Ok(Some(vec![0.0; 2]))
        })
    }

    fn table(game: &Tabletop, seat: &Seat, games: u64) -> Vec<Habit> {
        habits(game, seat, games, Monitor::NONE).unwrap()
    }

    fn habit(option: &str, times_a_game: f64, taken: [f64; 3]) -> Habit {
        Habit { option: option.to_owned(), times_a_game, taken: taken.map(Some) }
    }

    #[test]
    fn it_says_what_is_taken_and_when() {
        assert_eq!(
            table(&picking::<6, 3>(), &rote(|choice| usize::from(choice > 0)), 20),
            [
                habit("1", 5.0, [0.5, 1.0, 1.0]),
                habit("0", 1.0, [0.5, 0.0, 0.0]),
                habit("2", 0.0, [0.0; 3])
            ]
        );
    }

    #[test]
    fn forced_moves_and_rare_offers_are_left_out() {
        let turn: Turn = |_, dealer| {
            dealer.choose(0, 1)?;
            let options = if dealer.chance(0.05, Audience::EVERYONE)? { 3 } else { 2 };
            dealer.choose(0, options)?;
            Ok(Some(vec![0.0]))
        };
        let rows = table(&toy(1, turn), &Seat::of(FirstLegal), 1000);
        let rows = rows.iter().map(|row| (&*row.option, row.times_a_game, row.taken)).collect_vec();
        assert_eq!(
            rows,
            [("0", 1.0, [None, Some(1.0), None]), ("1", 0.0, [None, Some(0.0), None])]
        );
    }

    #[test]
    fn a_full_table_has_both_favourites_and_what_is_shunned() {
        let rows = table(&picking::<15, 30>(), &rote(|choice| choice), 20);
        let times = rows.iter().map(|row| row.times_a_game).collect_vec();
        assert_eq!(times, [&[1.0; 8][..], &[0.0; 4]].concat());
    }

    #[test]
    fn among_hundreds_of_options_only_real_habits_are_shown() {
        let game = picking::<6, 300>();
        assert_eq!(table(&game, &Seat::of(Random), 40), []);
        let fond_of_one = Seat { error: 0.8, ..rote(|_| 250) };
        assert_eq!(table(&game, &fond_of_one, 40).iter().map(|row| &row.option).join(" "), "250");
    }

    #[test]
    fn the_rarest_options_are_forgotten() {
        let offered = |option: String, count| {
            let offers = Offers { count, taken: 0, by_chance: 0.5 };
            (option, Usage { games: 1, thirds: [offers; 3] })
        };
        let mut census = Census::default();
        for game in 0..5 {
            let rare = (0..MAX_OPTIONS).map(|option| offered(format!("{game} {option}"), 1));
            let options = rare.chain([offered("pass".to_owned(), 2)]).collect();
            census.add(Census { options, games: 1, ..Census::default() });
            assert!(census.options.len() <= 2 * MAX_OPTIONS);
        }
        assert_eq!(census.options["pass"].games, 5);
    }

    #[test]
    fn endless_games_are_cut_short() {
        let idle: Turn = |_, _| Ok(None);
        let busy: Turn = |_, dealer| dealer.choose(0, 2).map(|_| None);
        for (turn, rows) in [(idle, 0), (busy, 2)] {
            let game = Tabletop { max_turns: u32::MAX, ..toy(1, turn) };
            assert_eq!(table(&game, &Seat::of(FirstLegal), u64::MAX).len(), rows);
        }
    }

    #[test]
    fn threads_change_nothing() {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| table(&picking::<5, 20>(), &Seat::of(Random), 50))
        });
        assert_eq!((one.len(), &one), (ROWS, &three));
    }
}

//! The trained players: how far each has learned, how good it is, and what it does.

use itertools::{Itertools, chain};

use super::limits::MAX_ROWS;
use crate::analysis::Results;
use crate::digits::Digits;
use crate::english::{capitalised, count, counted};
use crate::game::{Benchmark, Habit, Training};
use crate::report::page::{Image, Page, TableEntry, TextTable};
use crate::report::trained::{Trained, trained};
use crate::stats::Estimate;

/// More players than this get a row each, and no section.
const MAX_DESCRIBED: usize = 3;
const NO_VALUE: &str = "–";

/// `curves` are the figures of learning.
pub fn add(page: &mut Page, results: &Results<'_>, curves: impl Iterator<Item = Image>) {
    let (players, Some(needs)) = (trained(results), results.experiment.training_needs()) else {
        return;
    };
    page.heading(2, "Training");
    if players.len() > 1 || results.experiment.tuning_retrains() {
        page.paragraph(format!("This experiment needs {needs}."));
    }
    curves.for_each(|image| page.image(image));
    if players.len() > MAX_DESCRIBED {
        return add_overview(page, &players);
    }
    for player in &players {
        if !player.name.is_empty() {
            page.heading(3, capitalised(&player.name));
        }
        add_one(page, player);
    }
}

fn add_one(page: &mut Page, player: &Trained) {
    let Training { aim, checkpoints, kept, habits, exploitability, .. } = &player.training;
    let games = counted(games_played(player), "game");
    let teacher = player.regimen.teacher.as_ref().map(|name| format!(", starting from {name}"));
    let kept = match checkpoints.len() - kept {
        1 => "Its last checkpoint was kept.".to_owned(),
        _ => format!(
            "Checkpoint {} of {} was kept, since the later ones did worse.",
            kept + 1,
            checkpoints.len()
        ),
    };
    page.paragraph(format!(
        "The trained player {aim}. It practised for {games} against itself{}. {kept} {}",
        teacher.unwrap_or_default(),
        trend(player)
    ));
    add_benchmarks(page, player);
    if let Some(exploitability) = *exploitability {
        let value = Digits::of(false, [Estimate::certain(exploitability)]).number(exploitability);
        page.paragraph(format!(
            "Its exploitability is {value}: the score that a rival who knew how it plays could gain in a game, where 0 is perfect play."
        ));
    }
    add_habits(page, habits);
}

fn games_played(player: &Trained) -> u64 {
    player.training.checkpoints.last().map_or(0, |last| last.games)
}

fn trend(player: &Trained) -> String {
    let Some(gain) = player.training.late_gain else {
        return "None of its games ended, so nothing shows that it has learned. Give it a teacher, or raise max_turns.".to_owned();
    };
    let (size, more) =
        (Digits::of(player.is_percent(), [gain]).gain(gain), 4.0 * player.regimen.practice);
    match player.training.is_still_rising() {
        true => format!(
            "It was still improving: the last quarter of its training gained {size}. For a stronger player, raise practice, say to {more}."
        ),
        false => format!(
            "The last quarter of its training brought {}. A longer training may still help; to find out, compare it with practice = {more}.",
            if gain.bounds() == (0.0, 0.0) {
                "no gain".to_owned()
            } else {
                format!("no clear gain: {size}")
            }
        ),
    }
}

fn digits<'a>(percent: bool, benchmarks: impl Iterator<Item = &'a Benchmark>) -> Digits {
    Digits::of(percent, benchmarks.flat_map(|benchmark| chain(benchmark.ours, benchmark.theirs)))
}

fn add_benchmarks(page: &mut Page, player: &Trained) {
    let Training { benchmarks, has_rivals, .. } = &player.training;
    let (digits, measure) = (digits(player.is_percent(), benchmarks.iter()), player.measure());
    let show = |result: Option<Estimate>, has_failed: bool| {
        let why_none = if has_failed { "fails in some seat" } else { "no game ended" };
        TableEntry::of(result, |result| digits.estimate(result)).or(why_none)
    };
    let unfinished = |benchmark: &Benchmark| match benchmark.unfinished {
        0.0 => TableEntry::default(),
        share => TableEntry::rounded(share, Digits::fixed(true, 1)),
    };
    let mut table;
    if *has_rivals {
        page.paragraph(format!(
            "The table gives the {measure} of one seat, on fresh deals and with 95% intervals. The trained player takes each seat in turn, with no search. An unfinished game counts as a draw."
        ));
        table = TextTable::new([
            "the other seats",
            "the trained player",
            "playing as they do",
            "unfinished",
        ]);
        for row @ Benchmark { opponent, ours, theirs, has_failed, .. } in benchmarks {
            let [ours, theirs] = [ours, theirs].map(|&result| show(result, *has_failed));
            table.push([opponent.into(), ours, theirs, unfinished(row)]);
        }
    } else {
        page.paragraph(
            "The table gives mean scores on fresh deals, with 95% intervals. The trained player does not search. An unfinished game counts as the worst.",
        );
        table = TextTable::new(["player", measure, "unfinished"]);
        for first in benchmarks.iter().take(1) {
            table.push(["the trained player".into(), show(first.ours, false), unfinished(first)]);
        }
        for Benchmark { opponent, theirs, has_failed, .. } in benchmarks {
            table.push([opponent.into(), show(*theirs, *has_failed), TableEntry::default()]);
        }
    }
    page.table("benchmarks", table.without_blank_columns());
}

fn add_habits(page: &mut Page, habits: &[Habit]) {
    if habits.is_empty() {
        return;
    }
    page.paragraph(
        "These are the options that it most clearly seeks or shuns, in games against itself. The table gives how often one seat takes each, and the share of the offers that it takes in each third of its choices.",
    );
    let mut table = TextTable::new(["option", "times a game", "early", "middle", "late"]);
    for Habit { option, times_a_game, taken } in habits {
        let share = |share| TableEntry::rounded(share, Digits::fixed(true, 0));
        let shares = taken.map(|taken| taken.map_or(NO_VALUE.into(), share));
        let times = TableEntry::rounded(*times_a_game, Digits::fixed(false, 2));
        table.push(chain([option.into(), times], shares));
    }
    page.table("habits", table);
}

/// A row for each player, with the opponent that it fares worst against.
fn add_overview(page: &mut Page, players: &[Trained]) {
    let aims = players.iter().map(|player| &player.training.aim).unique().join(", or ");
    let advice = match players.iter().filter(|player| player.training.is_still_rising()).count() {
        0 => "None showed a clear gain in the last quarter of its training.".to_owned(),
        rising => format!(
            "In the last quarter of their training, {} still improved clearly; for stronger players, raise practice.",
            count(rising)
        ),
    };
    let shown = if players.len() > MAX_ROWS { "the first players" } else { "each" };
    page.paragraph(format!(
        "Each trained player {aims}. {advice} The table sets {shown} beside the strongest of random play and the script's strategies, on fresh deals and with 95% intervals."
    ));
    let mut table = TextTable::new([
        "training",
        "games",
        "checkpoint kept",
        "still improving",
        "its result",
        "compared with",
        "their result",
    ]);
    for player in players.iter().take(MAX_ROWS) {
        let training = &player.training;
        let lead = |both: &Benchmark| Some(both.ours?.value - both.theirs?.value);
        let leads = training.benchmarks.iter().filter_map(|both| Some((both, lead(both)?)));
        let closest = leads.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(both, _)| both);
        let digits = digits(player.is_percent(), closest.into_iter());
        let show = |result: Option<Estimate>| {
            TableEntry::of(result, |result| digits.estimate(result)).or(NO_VALUE)
        };
        table.push([
            TableEntry::from(&player.name),
            count(games_played(player)).into(),
            (training.kept + 1).to_string().into(),
            if training.is_still_rising() { "yes" } else { "not clearly" }.into(),
            show(closest.and_then(|both| both.ours)),
            closest.map_or(NO_VALUE, |both| &both.opponent).into(),
            show(closest.and_then(|both| both.theirs)),
        ]);
    }
    page.table("trainings", table);
}

//! Werewolf by sampling.

use std::cell::RefCell;
use std::ops::Range;

use super::METRICS;
use super::rules::{Event, Rules, Winner};
use super::village::{Role, Village};
use crate::game::{Board, Columns, Metric, Piece, Replay, Sampler, Scene, Shape, Tone};
use crate::random::{Purpose, Trial};

pub struct Simulation {
    pub rules: Rules,
    pub village: Village,
}

impl Simulation {
    /// A trial's row. `watch` is shown the village after each day and each night.
    #[inline]
    fn play(
        &self,
        trial: Trial,
        tell: &mut impl FnMut(Event),
        mut watch: impl FnMut(&Village),
    ) -> [f64; 2] {
        let mut village = self.village;
        let mut dice = trial.stream(Purpose::Chance);
        let mut days = 0u32;
        loop {
            days += 1;
            let mut winner = self.rules.day(&mut village, &mut dice, tell);
            watch(&village);
            if winner.is_none() {
                winner = self.rules.night(&mut village, &mut dice, tell);
                watch(&village);
            }
            if let Some(winner) = winner {
                return [(winner == Winner::Village).into(), days.into()];
            }
        }
    }
}

/// A larger village is shown as counts.
const MAX_SEATED: u32 = 40;

/// The players of each calling, with its name, whose first letter stands for it.
fn callings(village: &Village) -> [(&'static str, u32, Tone); 4] {
    let count = |roles: &[Role]| roles.iter().map(|&role| village[role]).sum::<u32>();
    [
        ("Wolves", village.wolves(), Tone::Alert),
        (
            "Knights",
            count(&[Role::Knight, Role::SeenKnight, Role::TrustedKnight]),
            Tone::Marked(0.7),
        ),
        ("Seer", village[Role::Seer], Tone::Marked(0.7)),
        ("Villagers", count(&[Role::Villager, Role::SeenVillager, Role::Trusted]), Tone::Light),
    ]
}

/// Those who sat down at the `start`, along both sides of a table.
fn scene(start: &Village, village: &Village, is_night: bool) -> Scene {
    let (time, sky, light) =
        if is_night { ("night", "☾", Tone::Dark) } else { ("day", "☀", Tone::Light) };
    if start.living() > MAX_SEATED {
        let living = callings(village).into_iter().filter(|&(_, count, _)| count > 0);
        return Scene::new(
            living.map(|(name, count, tone)| Board::row(name, [(count.to_string(), tone)])),
        )
        .captioned(time);
    }
    let seats = callings(start).into_iter().zip(callings(village)).flat_map(
        |((_, seated, _), (name, living, tone))| {
            (0..seated)
                .map(move |nth| if nth < living { (&name[..1], tone) } else { ("†", Tone::Light) })
        },
    );
    let side = start.living().div_ceil(2);
    let seat = |(number, (letter, tone)): (u32, (&str, Tone))| {
        let piece = Piece::tile(f64::from(number % side), f64::from(2 * (number / side)), tone)
            .labelled(letter);
        if letter == "†" { Piece { shape: Shape::Disc(0.0), ..piece } } else { piece }
    };
    let middle = Piece::tile(f64::from(side - 1) / 2.0, 1.0, light).labelled(sky);
    Scene::new([Board::new(time, (0..).zip(seats).map(seat).chain([middle]))])
        .captioned("W is a wolf, K a knight, S the seer and V a villager. † is dead.")
}

impl Sampler for Simulation {
    fn metrics(&self) -> Vec<Metric> {
        METRICS.into()
    }

    fn sample(&self, seed: u64, trials: Range<u64>, rows: &mut Columns) {
        for number in trials {
            rows.push(self.play(Trial { seed, number }, &mut |_| {}, |_| {}));
        }
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let (mut replay, mut day, mut last) = (Replay::default(), 0, self.village);
        // The lines of the half-day under way, which wait for its scene.
        let lines = RefCell::new(Vec::new());
        let mut tell = |event| {
            day += u32::from(matches!(event, Event::Lynched(_)));
            lines.borrow_mut().push(match event {
                Event::Lynched(role) => format!("day {day}: {} is lynched", role.name()),
                Event::Checked(role) => format!("night {day}: the seer checks {}", role.name()),
                Event::Killed(role) => format!("night {day}: {} is killed", role.name()),
                Event::Saved(role) => {
                    format!("night {day}: {} is attacked, and guarded", role.name())
                }
                Event::Revealed => format!("day {}: the seer reveals", day + 1),
            });
        };
        let (start, mut is_night) = (&self.village, true);
        replay.push("the village gathers", || Some(scene(start, start, false)));
        let row = self.play(trial, &mut tell, |village| {
            is_night = !is_night;
            lines
                .take()
                .into_iter()
                .for_each(|line| replay.push(line, || Some(scene(start, village, is_night))));
            last = *village;
        });
        replay.push(if row[0] == 1.0 { "the village wins" } else { "the wolves win" }, || {
            Some(scene(start, &last, is_night))
        });
        Some(replay.with_row(row))
    }
}

//! A game between a person and one of a cell's players.

use std::cell::RefCell;

use super::lineup::Lineup;
use super::matches::{End, Match, Side};
use super::players::{Agent, Failure, Player, Situation, advisers};
use super::replay::{ending, line, names, scene};
use super::rules::{Rules, legal, opened};
use super::terms::{SEATS, Terms};
use crate::game::{Guest, Monitor, Picture, Question, Stop, check_seat};
use crate::random::{Purpose, Stream, Trial};

struct Visit<'a, R: Rules> {
    rules: &'a R,
    guest: &'a mut dyn Guest,
    /// The first that has an opinion gives the hint.
    advisers: [Box<dyn Player<R>>; 2],
    luck: Stream,
    /// The moves that the guest has been told.
    told: usize,
    stop: Option<Stop>,
}

pub fn host<R: Rules>(
    lineup: &Lineup<R>,
    trial: Trial,
    seat: usize,
    guest: &mut dyn Guest,
) -> Result<(), Stop> {
    check_seat(seat, SEATS.len())?;
    let (rules, terms) =
        (opened(&lineup.game.rules, trial), Terms { swap: false, ..lineup.terms.clone() });
    let luck = trial.stream(Purpose::Aside(0));
    let visit = RefCell::new(Visit {
        rules,
        guest,
        advisers: advisers(&lineup.game),
        luck,
        told: 0,
        stop: None,
    });
    let mut sides = lineup.sides();
    sides[seat] = Side { agent: Box::new(&visit), error: 0.0 };
    Match::new(rules, &terms, sides, Monitor::NONE).play(
        trial,
        |Match { record, .. }, end, _| {
            let visit = &mut *visit.borrow_mut();
            if visit.stop.is_some() {
                return;
            }
            visit.catch_up(&record.moves);
            if let Some(scene) = scene(rules, &record.moves, SEATS) {
                visit.guest.show(&Picture::Scene(scene));
            }
            visit.guest.tell(&match end {
                End::Failed(side, failure) => format!("{} {}", SEATS[side], failure.phrase()),
                _ => ending(end.value(), SEATS),
            });
        },
    )?;
    visit.borrow_mut().stop.take().map_or(Ok(()), Err)
}

impl<R: Rules> Visit<'_, R> {
    fn catch_up(&mut self, moves: &[R::Move]) {
        for (ply, name) in names(self.rules, moves).iter().enumerate().skip(self.told) {
            self.guest.tell(&line(ply, name, SEATS));
        }
        self.told = moves.len();
    }
}

impl<R: Rules> Agent<R> for &RefCell<Visit<'_, R>> {
    fn best_moves(
        &mut self,
        Situation { position, history, .. }: Situation<'_, R>,
        moves: &mut Vec<R::Move>,
    ) -> Result<(), Failure> {
        let visit = &mut *self.borrow_mut();
        visit.catch_up(history);
        let (rules, options) = (visit.rules, legal(visit.rules, position));
        let mut hint = || {
            let mut best = Vec::new();
            visit.advisers.iter().find(|adviser| {
                adviser
                    .agent()
                    .best_moves(
                        Situation { rules, position, history, stream: &mut visit.luck },
                        &mut best,
                    )
                    .is_ok()
            })?;
            options.iter().position(|option| best.contains(option))
        };
        let asked = visit.guest.ask(Question {
            table: scene(rules, history, SEATS).map(Picture::Scene),
            options: options.iter().map(|&mv| rules.name(position, mv)).collect(),
            hint: &mut hint,
        });
        let option = asked.map_err(|stop| {
            visit.stop = Some(stop);
            Failure::Resignation
        })?;
        moves.push(options[option]);
        Ok(())
    }
}

//! The values that a script gets for its parameters.

use std::sync::Arc;

use itertools::Itertools;

use super::columns::check_usage;
use super::param::Param;
use super::program::Program;
use crate::game::{Cards, Settings, Stat, Value};
use crate::input::{Problem, beside};
use crate::tabletop::method::Seating;
use crate::tabletop::parameters::EVERYONE;

/// A parameter's value as the script gets it.
#[derive(Clone)]
pub enum Argument {
    Plain(Value),
    /// A card list, with the name of its file.
    Cards(Arc<Cards>, Value),
    /// By seat.
    PerSeat(Vec<Argument>),
}

pub type Arguments = Vec<(String, Argument)>;

impl Argument {
    /// The argument as text, with each card list as `cards` writes it.
    pub fn spelt(&self, cards: fn(&Arc<Cards>) -> String) -> String {
        match self {
            Self::Plain(value) => format!("{value:?}"),
            Self::Cards(list, _) => cards(list),
            Self::PerSeat(seats) => {
                format!("{:?}", seats.iter().map(|own| own.spelt(cards)).collect_vec())
            }
        }
    }

    /// The value as the experiment has it, if it is just one.
    pub fn value(&self) -> Option<&Value> {
        match self {
            Self::Plain(value) | Self::Cards(_, value) => Some(value),
            Self::PerSeat(_) => None,
        }
    }

    /// Changes one cell in each of the argument's card lists.
    pub fn set(&mut self, stat: &Stat, value: &Value) {
        match self {
            Self::Plain(_) => {}
            Self::Cards(cards, _) => _ = stat.set(Arc::make_mut(cards), value),
            Self::PerSeat(seats) => seats.iter_mut().for_each(|own| own.set(stat, value)),
        }
    }

    /// Each card list in the argument, with a name that tells it from those of other seats.
    pub fn lists(&self, name: &str) -> Vec<(String, &Arc<Cards>)> {
        match self {
            Self::Plain(_) => Vec::new(),
            Self::Cards(cards, _) => vec![(name.to_owned(), cards)],
            Self::PerSeat(seats) => seats
                .iter()
                .enumerate()
                .flat_map(|(seat, own)| own.lists(&of_seat(name, seat)))
                .collect(),
        }
    }
}

pub fn of_seat(name: &str, seat: usize) -> String {
    format!("{name}[{}]", seat + 1)
}

/// Reads the arguments of one script from a cell's settings.
#[derive(Clone, Copy)]
pub struct ArgumentReader<'a> {
    pub program: &'a Program,
    pub settings: &'a Settings<'a>,
}

/// Marks that a card list has been checked against the script's source, so that this is done once.
struct Checked;

impl ArgumentReader<'_> {
    /// The game's own parameters. A seat's value is in its own table, or else in that of `everyone`, or
    /// else at the top.
    pub fn of_game(self, params: &[Param], seating: &Seating) -> Result<Arguments, Problem> {
        let read = |param: &Param| {
            let name = param.field.name();
            let of_seat = |own: &String| {
                let tables = [own, EVERYONE].map(|table| self.settings.table(table));
                let table = tables.into_iter().find(|table| table.value(name).is_some());
                self.with_stats(name, self.written(param, &table.unwrap_or(*self.settings))?)
            };
            let argument = match param.field.per_seat {
                true => Argument::PerSeat(seating.iter().map(of_seat).try_collect()?),
                false => self.with_stats(name, self.written(param, self.settings)?)?,
            };
            self.check_stats(name, &argument)?;
            Ok((name.to_owned(), argument))
        };
        params.iter().map(read).collect()
    }

    /// A strategy's parameters, from the `table` that seats it or else by default.
    pub fn of_strategy(
        self,
        params: &[Param],
        table: Option<&Settings<'_>>,
    ) -> Result<Arguments, Problem> {
        let read = |param: &Param| {
            let argument = match table {
                Some(table) => self.written(param, table)?,
                None => self.argument(param, &param.field.example(), true)?,
            };
            Ok((param.field.name().to_owned(), argument))
        };
        params.iter().map(read).collect()
    }

    fn written(self, param: &Param, table: &Settings<'_>) -> Result<Argument, Problem> {
        let name = param.field.name();
        let value = table.value(name).expect("a script's parameters have defaults");
        let argument = param
            .check(value)
            .and_then(|()| self.argument(param, value, table.place(name).is_none()));
        argument.map_err(|problem| table.blame_field(name, problem).at(&param.place))
    }

    fn argument(self, param: &Param, value: &Value, is_default: bool) -> Result<Argument, Problem> {
        let Some(file) = value.text().filter(|_| param.field.is_card_list) else {
            return Ok(Argument::Plain(value.clone()));
        };
        // A path starts from the file that holds it, and a default is in the script.
        let file = if is_default { beside(self.settings.game(), file) } else { file.to_owned() };
        let cards =
            Cards::open(self.settings.files, &file).map_err(|problem| match is_default {
                true => problem.at(&param.place),
                false => problem,
            })?;
        let check = || check_usage(&cards, self.program).map(|()| Checked);
        self.settings.once(&format!("{:?}", (self.settings.game(), file)), check)?;
        Ok(Argument::Cards(cards, value.clone()))
    }

    /// A card list with the changes that the experiment makes to its cells.
    fn with_stats(self, list: &str, argument: Argument) -> Result<Argument, Problem> {
        let stats = self.settings.stats(list);
        let Argument::Cards(cards, file) = &argument else { return Ok(argument) };
        if stats.is_empty() {
            return Ok(argument);
        }
        let changes = stats.iter().map(|(stat, value, _)| (&stat.card, &stat.column, value));
        let key =
            format!("{:?}", (self.settings.game(), Arc::as_ptr(cards), changes.collect_vec()));
        let changed = self.settings.once(&key, || {
            let mut changed = Cards::clone(cards);
            for &(stat, value, place) in &stats {
                // A new text may be one that the script would misread.
                if stat.set(&mut changed, value) && value.text().is_some() {
                    let cause = format!("{}'s `{}` is set at {place}", stat.card, stat.column);
                    check_usage(&changed, self.program).map_err(|problem| problem.help(cause))?;
                }
            }
            Ok(changed)
        })?;
        Ok(Argument::Cards(changed, file.clone()))
    }

    /// Refuses to change a card that the cell's list lacks. One seat's list may well lack another's cards.
    fn check_stats(self, list: &str, argument: &Argument) -> Result<(), Problem> {
        let Argument::Cards(cards, file) = argument else { return Ok(()) };
        let lacking = self.settings.stats(list).into_iter().find(|(stat, ..)| {
            cards.rows_of(&stat.card).is_empty() || cards.column(&stat.column).is_none()
        });
        lacking.map_or(Ok(()), |(stat, _, place)| {
            let fault = format!("`{file}` has no `{}` for {}", stat.column, stat.card);
            Err(place.problem(fault).help("set it only in the cases whose list has it"))
        })
    }
}

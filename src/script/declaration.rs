//! Reads what a script declares: its players, parameters, metrics and strategies.

use itertools::Itertools;
use mlua::{Table, Value as Lua};

use super::declared_value::{DeclaredValue, number};
use super::definition::{
    PlayerCounts, RESERVED_KINDS, RESERVED_PLAYER_KEYS, is_reserved_metric, is_reserved_parameter,
};
use super::fault::line_place;
use super::param::Param;
use super::program::Program;
use crate::game::{Better, Domain, FIXED_COLUMNS, Field, Metric, Scale, Value};
use crate::input::Problem;
use crate::tabletop::{Aim, MAX_PLAYERS};

/// The fields whose misspellings are refused. `aim` is too short a word to tell from a helper's name.
const FIELDS: [&str; 9] =
    ["name", "about", "players", "params", "setup", "turn", "metrics", "strategies", "show"];

pub struct Declaration {
    pub about: String,
    pub players: PlayerCounts,
    pub aim: Option<Aim>,
    pub params: Vec<Param>,
    pub metrics: Vec<Metric>,
    pub strategies: Vec<Strategy>,
}

pub struct Strategy {
    pub name: String,
    pub params: Vec<Param>,
}

impl Declaration {
    pub fn read(game: &Lua, program: &Program) -> Result<Self, Problem> {
        let game = DeclaredValue { value: game.clone(), path: Vec::new(), program };
        let Some(table) = game.value.as_table() else {
            let problem = line_place(program.main(), usize::MAX)
                .problem("the script does not return its game");
            return Err(
                problem.help("end it with `return game`; `playlab new script` prints an example")
            );
        };
        game.refuse_misspellings(table)?;
        for (name, is_needed) in [("turn", true), ("setup", false), ("show", false)] {
            let declared = game.get(name);
            if !declared.value.is_function() && (is_needed || !declared.value.is_nil()) {
                return Err(
                    declared.expected("a function", &format!("function game.{name}(state) … end"))
                );
            }
        }
        let about =
            [game.get("name").text()?, game.get("about").text()?].into_iter().flatten().join(": ");
        let is_taken = |name: &str| FIXED_COLUMNS.contains(&name) || is_reserved_parameter(name);
        let params: Vec<Param> =
            game.get("params").entries(is_taken)?.iter().map(DeclaredValue::param).try_collect()?;
        let is_taken = |name: &str| FIXED_COLUMNS.contains(&name) || is_reserved_metric(name);
        let metrics = game
            .get("metrics")
            .entries(is_taken)?
            .iter()
            .map(DeclaredValue::metric)
            .try_collect()?;
        let strategies = game.get("strategies").entries(|name| RESERVED_KINDS.contains(&name))?;
        let mut strategies: Vec<Strategy> =
            strategies.iter().map(DeclaredValue::strategy).try_collect()?;
        share_types(&mut strategies);
        check_seat_params(&params, &strategies)?;
        Ok(Self {
            about: if about.is_empty() { "A game from a script.".to_owned() } else { about },
            players: game.get("players").players()?,
            aim: game.get("aim").aim()?,
            params,
            metrics,
            strategies,
        })
    }
}

/// Parameters of the same name in different strategies share a column of the output. So if one of
/// them takes real numbers, the whole-number ones are widened to match.
fn share_types(strategies: &mut [Strategy]) {
    let mut fields = Vec::from_iter(
        strategies.iter_mut().flat_map(|own| &mut own.params).map(|param| &mut param.field),
    );
    let real = fields.iter().filter(|field| matches!(field.domain, Domain::Number { .. }));
    let real = Vec::from_iter(real.map(|field| field.name.clone()));
    for field in fields.iter_mut().filter(|field| real.contains(&field.name)) {
        if let Domain::Whole { min, max } = field.domain {
            let default = field.default.as_ref().and_then(Value::number);
            **field = Field::number(&field.name, min as f64..=max as f64, default, &field.help);
        }
    }
}

/// A seat's own value is written beside its `kind`, and so needs a name that no player's parameter has.
fn check_seat_params(params: &[Param], strategies: &[Strategy]) -> Result<(), Problem> {
    let mut of_strategies = strategies.iter().flat_map(|own| &own.params);
    let names = of_strategies.clone().map(|param| param.field.name()).chain(RESERVED_PLAYER_KEYS);
    for Param { field, place, .. } in params.iter().filter(|param| param.field.per_seat) {
        if names.clone().any(|name| name.eq_ignore_ascii_case(field.name())) {
            let fault = format!(
                "`{}` is `per_seat`, and a player has a parameter of that name",
                field.name()
            );
            return Err(place.problem(fault).help("both are written beside `kind`, so rename one"));
        }
    }
    of_strategies.find(|param| param.field.per_seat).map_or(Ok(()), |param| {
        let problem = param.place.problem("a strategy's parameter cannot be `per_seat`");
        Err(problem.help("remove that, since each seat has its own strategy already"))
    })
}

impl DeclaredValue<'_> {
    /// The game's table may hold the author's helpers too, so an unknown key is refused only if it
    /// is close to a field that is missing.
    fn refuse_misspellings(&self, table: &Table) -> Result<(), Problem> {
        let missing =
            Vec::from_iter(FIELDS.into_iter().filter(|name| self.get(name).value.is_nil()));
        let names = table.pairs::<String, Lua>().flatten().map(|(name, _)| name).sorted();
        for name in names.filter(|name| name.len() < 32 && !FIELDS.contains(&name.as_str())) {
            let typed = name.to_lowercase();
            let meant = match typed.as_str() {
                "parameters" => Some("params"),
                "strategy" => Some("strategies"),
                _ => missing
                    .iter()
                    .copied()
                    .find(|field| strsim::osa_distance(&typed, field) <= 1 + field.len() / 8),
            };
            if let Some(meant) = meant.filter(|meant| missing.contains(meant)) {
                return Err(self
                    .get(&name)
                    .refuse("is no field of a game", format!("did you mean `{meant}`?")));
            }
        }
        Ok(())
    }

    fn players(&self) -> Result<PlayerCounts, Problem> {
        let count = |declared: &Self| match number(&declared.value) {
            Some(count) if count.fract() == 0.0 && (1.0..=MAX_PLAYERS as f64).contains(&count) => {
                Ok(count as usize)
            }
            _ => Err(declared.expected(
                &format!("a whole number from 1 to {MAX_PLAYERS}"),
                "players = 2, or players = { min = 3, max = 5, default = 4 }",
            )),
        };
        let Some(table) = self.value.as_table() else {
            return count(self).map(|usual| PlayerCounts { least: usual, most: usual, usual });
        };
        let parts = ["min", "max", "default"];
        let [least, most, usual] = if table.raw_len() > 0 {
            [0, 1, 2]
                .map(|place| self.child(parts[place], table.raw_get(place + 1).unwrap_or_default()))
        } else {
            self.only(&parts)?;
            parts.map(|part| self.get(part))
        };
        let (least, most) = (count(&least)?, count(&most)?);
        let usual = if usual.value.is_nil() { least } else { count(&usual)? };
        if !(least..=most).contains(&usual) {
            return Err(self.refuse("is out of order", "`default` must lie from `min` to `max`"));
        }
        Ok(PlayerCounts { least, most, usual })
    }

    /// An `aim` that is not text is the author's own, such as a function that aims a shot.
    fn aim(&self) -> Result<Option<Aim>, Problem> {
        match self.value.as_string().map(|text| text.to_string_lossy()).as_deref() {
            None => Ok(None),
            Some("win") => Ok(Some(Aim::Win)),
            Some("score") => Ok(Some(Aim::Score)),
            Some(_) => Err(self.refuse(
                "must be \"win\" or \"score\"",
                "it says what playlab's players play for; give text of your own another name",
            )),
        }
    }

    fn metric(&self) -> Result<Metric, Problem> {
        self.value.is_table().then(|| self.only(&["help", "better"])).transpose()?;
        let help = if self.value.is_table() { self.get("help").text()? } else { self.text()? };
        let help =
            help.filter(|help| !help.is_empty()).unwrap_or("counted by the script".to_owned());
        let declared = self.get("better");
        let better = match declared.text()?.as_deref() {
            None => None,
            Some("higher") => Some(Better::Higher),
            Some("lower") => Some(Better::Lower),
            Some(_) => {
                return Err(declared.expected("\"higher\" or \"lower\"", "better = \"lower\""));
            }
        };
        let metric = Metric::named(self.name().to_owned(), Scale::Real, help);
        Ok(Metric { better, may_have_keys: true, ..metric })
    }

    fn strategy(&self) -> Result<Strategy, Problem> {
        if !self.value.is_function() {
            self.value.is_table().then(|| self.only(&["params", "choose"])).transpose()?;
            if !self.get("choose").value.is_function() {
                let example = format!(
                    "{} = function(options, seen, params) return options[1] end",
                    self.name()
                );
                return Err(
                    self.expected("a function, or a table with `params` and `choose`", &example)
                );
            }
        }
        let params = self.get("params").entries(|name| RESERVED_PLAYER_KEYS.contains(&name))?;
        Ok(Strategy {
            name: self.name().to_owned(),
            params: params.iter().map(Self::param).try_collect()?,
        })
    }
}

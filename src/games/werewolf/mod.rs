//! Werewolf with no deduction: every vote, attack and guard falls by chance.

mod exact;
mod rules;
mod simulate;
#[cfg(test)]
mod tests;
mod village;

use self::exact::Exact;
use self::rules::{Departures, Hunt, Rules, Seer, WolvesWin};
use self::simulate::Simulation;
use self::village::{Role, Village};
use crate::game::{
    Better, Definition, Game, Method, Metric, Nature, Parameter, ParameterTable, Scale, Settings,
    Work,
};
use crate::input::Problem;

const MAX_PLAYERS: i64 = 1_000_000;

const PLAYERS: Parameter<u32> =
    Parameter::whole("players", 2..=MAX_PLAYERS, Some(13), "everyone at the table")
        .counting("player");
const WOLVES: Parameter<u32> =
    Parameter::whole("wolves", 1..=MAX_PLAYERS, Some(3), "how many of them are wolves")
        .counting("wolf");
const KNIGHTS: Parameter<u32> = Parameter::whole(
    "knights",
    0..=MAX_PLAYERS,
    Some(0),
    "villagers who each guard another player at night",
)
.counting("knight");
const TRUSTED: Parameter<u32> = Parameter::whole(
    "trusted",
    0..=MAX_PLAYERS,
    Some(0),
    "villagers known to be innocent, who are never lynched",
)
.titled("trusted villagers")
.counting("trusted villager");
const WOLVES_WIN: Parameter<WolvesWin> =
    Parameter::choice("wolves_win", "whether wolves must equal the others or outnumber them")
        .titled("wolves win at");
const RULES: Parameter<RuleSet> = Parameter::choice(
    "rules",
    "the usual rules with random lynching, or what the published script does",
);
const HUNT: Parameter<Hunt> = Parameter::choice(
    "hunt",
    "whom the wolves attack first: anyone, the trusted, or a revealed seer and then the trusted",
)
.titled("wolves hunt");
const SEER: Parameter<Seer> = Parameter::choice(
    "seer",
    "whether one villager is a seer, who reveals on finding a wolf or on the first morning",
);
const DEPARTURES_TABLE: &str = "departures";
const DEPARTURES: [Parameter<bool>; 3] = [
    Parameter::flag(
        "lynch",
        false,
        "as in the script, a second draw decides whether the knight is lynched",
    ),
    Parameter::flag(
        "guard",
        false,
        "as in the script, the knight guards one of the non-wolves, themselves included",
    ),
    Parameter::flag("ending", false, "as in the script, the end is checked only after a lynch"),
];

const METRICS: [Metric; 2] = [
    Metric::new("village_wins", Scale::Rate, "the last wolf was lynched")
        .titled("games that the village wins")
        .better(Better::Higher),
    Metric::new("days", Scale::Whole, "lynchings by the end"),
];

#[derive(Clone, Copy, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
enum RuleSet {
    Standard,
    Blog,
}

pub struct Werewolf;

impl Game for Werewolf {
    fn definition(&self) -> Definition {
        let table = [PLAYERS, WOLVES, KNIGHTS, TRUSTED].map(|parameter| parameter.field());
        let rules = [WOLVES_WIN.field(), RULES.field(), HUNT.field(), SEER.field()];

        let about = "Werewolf with no deduction: every vote, attack and guard falls by chance.";
        Definition::new("werewolf", about, [Method::Simulate, Method::Exact], METRICS)
            .fields(table)
            .fields(rules)
            .table(ParameterTable::new(DEPARTURES_TABLE, DEPARTURES.map(|flag| flag.field())))
    }

    fn nature(&self, _: &Settings<'_>) -> Option<Nature> {
        Some(Nature { two_players: false, open: false, no_chance: false, bounded: true })
    }

    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let rules = read_rules(settings)?;
        let village = read_village(settings, &rules)?;
        Ok(match method {
            Method::Exact => Work::Compute(Box::new(Exact { rules, village })),
            _ => Work::Sample(Box::new(Simulation { rules, village })),
        })
    }
}

fn read_rules(settings: &Settings<'_>) -> Result<Rules, Problem> {
    let (is_blog, flags) =
        (settings.get(&RULES) == RuleSet::Blog, settings.table(DEPARTURES_TABLE));
    if let Some(flag) =
        DEPARTURES.iter().find(|&flag| is_blog && flags.is_written(flag) && !flags.get(flag))
    {
        let problem = Problem::new("the `blog` rules have all three `departures`")
            .help("to choose among them, use `rules = \"standard\"`");
        return Err(flags.blame(flag, problem));
    }
    let [lynch, guard, ending] = DEPARTURES.map(|flag| is_blog || flags.get(&flag));
    let departures = Departures { lynch, guard, ending };
    let seer = settings.get(&SEER);
    if departures != Departures::default() {
        let refuse = |what: &str| {
            Problem::new(format!("the published script's rules have {what}"))
                .help("remove it, or use `rules = \"standard\"` with no `departures`")
        };
        if settings.get(&KNIGHTS) > 1 {
            return Err(settings.blame(&KNIGHTS, refuse("at most one of the `knights`")));
        }
        if settings.get(&TRUSTED) > 0 {
            return Err(settings.blame(&TRUSTED, refuse("no `trusted` villager")));
        }
        if seer != Seer::None {
            return Err(settings.blame(&SEER, refuse("no `seer`")));
        }
    }
    Ok(Rules { wolves_win: settings.get(&WOLVES_WIN), hunt: settings.get(&HUNT), seer, departures })
}

fn read_village(settings: &Settings<'_>, rules: &Rules) -> Result<Village, Problem> {
    let [players, wolves, knights, trusted] =
        [PLAYERS, WOLVES, KNIGHTS, TRUSTED].map(|parameter| settings.get(&parameter));
    let seers = u32::from(rules.seer != Seer::None);
    let blame = |problem: Problem, suspects: &[Parameter<u32>]| {
        let written = suspects
            .iter()
            .find(|&suspect| settings.is_written(suspect) && settings.get(suspect) > 0);
        settings.blame(written.unwrap_or(&PLAYERS), problem)
    };
    if rules.wolves_win.holds(wolves, players.saturating_sub(wolves)) {
        let sign = if rules.wolves_win == WolvesWin::Parity { "<" } else { "<=" };
        let problem = Problem::new(format!("with {wolves} `wolves` among {players} `players`, the wolves have won before the first day"))
            .help(format!("take fewer wolves or more players; in a grid, add `where = \"2 * wolves {sign} players\"` at the top"));
        return Err(blame(problem, &[WOLVES]));
    }
    let roles = wolves + knights + trusted + seers;
    let plain = players.checked_sub(roles).ok_or_else(|| {
        let seer = if seers == 1 { " + 1" } else { "" };
        let problem = Problem::new(format!("{players} `players` are too few for {roles} roles"))
            .help(format!("take fewer `wolves`, `knights` or `trusted`; in a grid, add `where = \"wolves + knights + trusted{seer} <= players\"` at the top"));
        blame(problem, &[KNIGHTS, TRUSTED, WOLVES])
    })?;
    Ok(Village::new([
        (Role::Wolf, wolves),
        (Role::Villager, plain),
        (Role::Knight, knights),
        (Role::Trusted, trusted),
        (Role::Seer, seers),
    ]))
}

//! Werewolf. Where nobody lies or deduces, the state is just a count of each role; `deduction/` has
//! the games with lies and deduction.

mod deduction;
mod exact;
mod metrics;
mod rules;
mod scene;
mod simulate;
#[cfg(test)]
mod tests;
mod timing;
mod village;

use itertools::Itertools;

use self::deduction::{Lies, Scenario, VillageStyle};
use self::exact::Exact;
use self::metrics::METRICS;
use self::rules::{Departures, FirstPhase, Guard, HouseRules, Hunt, Seer, WolvesWin};
use self::simulate::Simulation;
use self::village::{Role, Village};
use crate::game::{Definition, Game, Method, Nature, Parameter, ParameterTable, Settings, Work};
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
const RULES: Parameter<Edition> = Parameter::choice(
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
    "whether one villager is a seer, who speaks on finding a wolf, on the first morning, or when it is best",
);
const MEDIUMS: Parameter<u32> = Parameter::whole(
    "mediums",
    0..=MAX_PLAYERS,
    Some(0),
    "villagers who learn whether each lynched player was a wolf",
)
.counting("medium");
const MADMEN: Parameter<u32> = Parameter::whole(
    "madmen",
    0..=MAX_PLAYERS,
    Some(0),
    "players who count as human, and win with the wolves",
)
.counting("madman");
const STARTS: Parameter<FirstPhase> =
    Parameter::choice("starts", "whether a lynch or an attack comes first").titled("starting by");
const GUARD: Parameter<Guard> =
    Parameter::choice("guard", "whom a knight guards: anyone, or a seer who has spoken")
        .titled("knights guard");
const VILLAGE: Parameter<VillageStyle> = Parameter::choice(
    "village",
    "whether it believes every claim, lynches rival seers, or lynches the likeliest wolf",
);
const LIES: Parameter<Lies> = Parameter::choice(
    "lies",
    "who claims to be the seer: nobody, a wolf, a wolf who accuses freely, a madman, or a mix",
);
/// What other versions of the game call the roles.
const SYNONYMS: [(&str, &[&str]); 5] = [
    (KNIGHTS.name(), &["doctor", "bodyguard", "guardian", "healer"]),
    (MADMEN.name(), &["minion", "madman", "traitor", "possessed"]),
    (WOLVES.name(), &["mafia", "mafioso", "mafiosi", "werewolf", "werewolves", "wolf"]),
    (SEER.name(), &["detective", "cop", "sheriff", "investigator"]),
    (TRUSTED.name(), &["mason", "innocent"]),
];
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

#[derive(Clone, Copy, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
enum Edition {
    Standard,
    Blog,
}

pub struct Werewolf;

impl Game for Werewolf {
    fn definition(&self) -> Definition {
        let table = [PLAYERS, WOLVES, KNIGHTS, TRUSTED].map(|parameter| parameter.field());
        let rules = [WOLVES_WIN.field(), RULES.field(), HUNT.field(), SEER.field()];

        let about = "Werewolf, or Mafia: from lynching at random to lies and deduction.";
        Definition::new("werewolf", about, [Method::Simulate, Method::Exact], METRICS)
            .fields(table)
            .fields(rules)
            .table(ParameterTable::new(DEPARTURES_TABLE, DEPARTURES.map(|flag| flag.field())))
            .fields([
                MEDIUMS.field(),
                MADMEN.field(),
                STARTS.field(),
                GUARD.field(),
                VILLAGE.field(),
                LIES.field(),
            ])
            .synonyms(&SYNONYMS)
    }

    fn nature(&self, _: &Settings<'_>) -> Option<Nature> {
        Some(Nature { two_players: false, open: false, no_chance: false, bounded: true })
    }

    fn prepare(&self, method: Method, settings: &Settings<'_>) -> Result<Work, Problem> {
        let mut rules = read_rules(settings)?;
        let village = read_village(settings, &rules)?;
        if let Some(scenario) = read_scenario(settings, &rules, &village)? {
            return Ok(if method == Method::Exact {
                Work::Compute(Box::new(scenario))
            } else {
                Work::Sample(Box::new(scenario))
            });
        }
        if rules.seer == Seer::Best {
            check_size(settings, timing::MAX_PLAYERS, "the `best` seer")?;
            rules.timing = Some(timing::plan_lazily(&rules, village));
        }
        Ok(match method {
            Method::Exact => Work::Compute(Box::new(Exact { rules, village })),
            _ => Work::Sample(Box::new(Simulation { rules, village })),
        })
    }
}

fn read_rules(settings: &Settings<'_>) -> Result<HouseRules, Problem> {
    let (is_blog, flags) =
        (settings.get(&RULES) == Edition::Blog, settings.table(DEPARTURES_TABLE));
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
        let additions = [
            (VILLAGE.name(), settings.get(&VILLAGE) != VillageStyle::Trusting),
            (STARTS.name(), settings.get(&STARTS) != FirstPhase::Day),
        ];
        if let Some((name, _)) = additions.into_iter().find(|&(_, is_changed)| is_changed) {
            return Err(settings.blame_field(name, refuse(&format!("no other `{name}`"))));
        }
    }
    Ok(HouseRules {
        wolves_win: settings.get(&WOLVES_WIN),
        hunt: settings.get(&HUNT),
        seer,
        departures,
        starts: settings.get(&STARTS),
        guard: settings.get(&GUARD),
        timing: None,
    })
}

fn read_village(settings: &Settings<'_>, rules: &HouseRules) -> Result<Village, Problem> {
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
    let special =
        [WOLVES, KNIGHTS, TRUSTED, MEDIUMS, MADMEN].map(|role| (role.name(), settings.get(&role)));
    let roles = special.iter().map(|(_, count)| count).sum::<u32>() + seers;
    if roles > players {
        let present = special.iter().filter(|(_, count)| *count > 0);
        let listed = present
            .clone()
            .map(|(name, count)| format!("{count} `{name}`"))
            .chain((seers == 1).then(|| "the `seer`".to_owned()))
            .join(", ");
        let sum = present.map(|&(name, _)| name).chain((seers == 1).then_some("1")).join(" + ");
        let problem = Problem::new(format!("{players} `players` are too few for {roles} roles: {listed}"))
            .help(format!("take {} away, or add players; in a grid, add `where = \"{sum} <= players\"` at the top", roles - players));
        return Err(blame(problem, &[MADMEN, MEDIUMS, KNIGHTS, TRUSTED, WOLVES]));
    }
    // Where nobody lies or deduces, mediums and madmen are like any villager.
    let plain = players - wolves - knights - trusted - seers;
    Ok(Village::new([
        (Role::Wolf, wolves),
        (Role::Villager, plain),
        (Role::Knight, knights),
        (Role::Trusted, trusted),
        (Role::Seer, seers),
    ]))
}

/// `None` if nobody lies or deduces.
fn read_scenario(
    settings: &Settings<'_>,
    rules: &HouseRules,
    counts: &Village,
) -> Result<Option<Scenario>, Problem> {
    let (village, lies) = (settings.get(&VILLAGE), settings.get(&LIES));
    let [mediums, madmen] = [MEDIUMS, MADMEN].map(|role| settings.get(&role));
    if lies == Lies::None && village == VillageStyle::Trusting {
        return Ok(None);
    }
    check_size(settings, deduction::MAX_PLAYERS, "a game with lies or deduction")?;
    let refuse = |name: &str, fault: &str, cure: &str| {
        Err(settings.blame_field(name, Problem::new(fault).help(cure)))
    };
    match rules.seer {
        Seer::None if lies != Lies::None => refuse(
            LIES.name(),
            "`lies` are claims to be the seer, and this table has none",
            "add `seer = \"at_once\"`",
        ),
        Seer::OnWolf | Seer::Best => refuse(
            SEER.name(),
            "with `lies` or another `village`, every claim is made on the first morning",
            "write `seer = \"at_once\"`",
        ),
        _ if lies == Lies::Madman && madmen == 0 => {
            refuse(LIES.name(), "these `lies` need a madman", "add `madmen = 1`")
        }
        _ => {
            let villagers = counts[Role::Villager] - mediums - madmen;
            let cards = [
                counts[Role::Wolf],
                counts[Role::Seer],
                counts[Role::Knight],
                mediums,
                madmen,
                villagers,
                counts[Role::Trusted],
            ];
            Ok(Some(Scenario {
                cards: cards.map(|count| count as u8),
                rules: rules.clone(),
                village,
                lies,
            }))
        }
    }
}

fn check_size(settings: &Settings<'_>, most: u32, what: &str) -> Result<(), Problem> {
    if settings.get(&PLAYERS) <= most {
        return Ok(());
    }
    Err(settings.blame(
        &PLAYERS,
        Problem::new(format!("{what} is for at most {most} `players`")).help("take fewer"),
    ))
}

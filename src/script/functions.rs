//! The functions that a script calls.

use super::call::{Call, length, refuse};
use super::fault::{self, at_line};
use super::raw::{Frame, Native, Reply, Table, Value};
use super::value::{self, Allowance, List, Source, is_place, quoted};
use crate::input::{self, Problem, choose_from};
use crate::play::{Action, Audience, Halt};

const MAX_SIDES: usize = 1_000_000_000;
/// Squares and sums of these stay finite.
pub const MAX_NUMBER: f64 = 1e100;

type Replied<'a> = Result<Reply<'a>, Halt>;

/// A list with something in it, and its length.
#[inline]
fn filled<'a>(name: &str, list: Value<'a>) -> Result<(Table<'a>, usize), Halt> {
    let Value::Table(list) = list else {
        let fault = format!("`{name}` needs a list, and was given {}", quoted(list));
        return refuse(fault, "write a list in braces, as in { \"left\", \"right\" }");
    };
    match (length(name, list)?, name) {
        (0, "draw") => {
            refuse("`draw` is given an empty list", "test `#list > 0` first, or refill the list")
        }
        (0, _) => refuse(
            format!("`{name}` is given an empty list of options"),
            "add an option such as \"pass\", or skip the choice",
        ),
        (length, _) => Ok((list, length)),
    }
}

/// Its arguments are the player, the options, and what is seen.
#[inline]
fn choice<'a>(call: &Call<'_>, frame: Frame<'a>, name: &str, is_secret: bool) -> Replied<'a> {
    call.in_rules(name)?;
    call.host(name)?;
    let seat = call.seat(name, frame.argument(0))?;
    let (list, length) = filled(name, frame.argument(1))?;
    let allowance = &Allowance::new();
    let shown = usize::from(!matches!(frame.argument(2), Value::Nil));
    let action = Action::Choice {
        seat,
        options: &List { source: Source::Items(list, length), allowance },
        seen: &List { source: Source::Arguments(frame, 2..2 + shown), allowance },
        advice: call.advice.take().filter(|&option| option < length),
    };
    let audience = if is_secret { Audience::NOBODY.with(seat) } else { Audience::EVERYONE };
    let option = call.settle(name, action, audience, allowance)?;
    // The time that a player takes is not the script's.
    call.stopwatch.set(None);
    Ok(Reply::Item(list, option))
}

fn roll<'a>(call: &Call<'_>, frame: Frame<'a>) -> Replied<'a> {
    call.host("roll")?;
    let sides = match frame.argument(0) {
        Value::Number(sides) if is_place(sides, MAX_SIDES) => sides as usize,
        other => {
            let cure = "give a whole number from 1 to 1,000,000,000, as in `roll(6)`";
            return refuse(
                format!("`roll` needs a number of sides, and was given {}", quoted(other)),
                cure,
            );
        }
    };
    let audience = call.audience("roll", frame.argument(1))?;
    let face = call.settle("roll", Action::Roll { sides }, audience, &Allowance::new())?;
    Ok(Reply::Number((face + 1) as f64))
}

fn chance<'a>(call: &Call<'_>, frame: Frame<'a>) -> Replied<'a> {
    call.host("chance")?;
    let Value::Number(probability @ 0.0..=1.0) = frame.argument(0) else {
        let fault =
            format!("`chance` needs a probability, and was given {}", quoted(frame.argument(0)));
        return refuse(fault, "give a number from 0 to 1, as in `chance(0.25)` for 25%");
    };
    let audience = call.audience("chance", frame.argument(1))?;
    let outcome =
        call.settle("chance", Action::Chance { probability }, audience, &Allowance::new())?;
    Ok(Reply::Flag(outcome == 1))
}

/// The place of the item to draw. The prelude removes it.
fn pick<'a>(call: &Call<'_>, frame: Frame<'a>) -> Replied<'a> {
    call.host("draw")?;
    let (list, length) = filled("draw", frame.argument(0))?;
    if list.is_frozen() {
        let cure =
            "draw from a copy that is kept in the state: `deck = table.clone(CARDS)` in `setup`";
        return refuse("`draw` would change a list that is outside the state", cure);
    }
    let allowance = &Allowance::new();
    let items = &List { source: Source::Items(list, length), allowance };
    let audience = call.audience("draw", frame.argument(1))?;
    Ok(Reply::Number(
        (call.settle("draw", Action::Draw { items }, audience, allowance)? + 1) as f64,
    ))
}

fn message<'a>(
    call: &Call<'_>,
    frame: Frame<'a>,
    name: &str,
    audience: Audience,
    first: usize,
) -> Replied<'a> {
    call.in_rules(name)?;
    let allowance = &Allowance::new();
    let values = &List { source: Source::Arguments(frame, first..frame.len()), allowance };
    call.settle(name, Action::Message { values }, audience, allowance).map(|_| Reply::Nothing)
}

fn tell<'a>(call: &Call<'_>, frame: Frame<'a>) -> Replied<'a> {
    call.host("tell")?;
    // A misspelt audience would give the secret to everyone.
    if let Value::Nil = frame.argument(0) {
        return refuse(
            "`tell` needs an audience, and was given nothing",
            "give a player or a list of them, or use `announce`",
        );
    }
    message(call, frame, "tell", call.audience("tell", frame.argument(0))?, 1)
}

fn count<'a>(call: &Call<'_>, frame: Frame<'a>) -> Replied<'a> {
    call.in_rules("count")?;
    let (host, metrics, name) = (call.host("count")?, &call.setting.metrics, frame.argument(0));
    let is_named = |metric: &String| matches!(name, Value::Text(name) if name == metric.as_bytes());
    let Some(metric) = metrics.iter().position(is_named) else {
        let name = value::text(name);
        let cure = input::nearest(&name, metrics).map_or_else(
            || format!("declare it: game.metrics = {{ {name} = \"what it counts\" }}"),
            |near| format!("did you mean `{near}`?"),
        );
        return refuse(format!("there is no metric `{name}` to count"), cure);
    };
    let amount = match frame.argument(1) {
        Value::Nil if frame.len() < 2 => 1.0,
        Value::Number(amount) if amount.abs() <= MAX_NUMBER => amount,
        other => {
            let fault = format!("`count` needs an amount, and was given {}", quoted(other));
            return refuse(fault, "give an ordinary number, or leave it out to count 1");
        }
    };
    host.borrow_mut().count(metric, amount);
    Ok(Reply::Nothing)
}

fn print<'a>(call: &Call<'_>, frame: Frame<'a>) -> Replied<'a> {
    let values =
        List { source: Source::Arguments(frame, 0..frame.len()), allowance: &Allowance::new() };
    call.host.iter().for_each(|host| host.borrow_mut().print(&values));
    Ok(Reply::Nothing)
}

/// Its arguments are a fault, and either its cure or a misspelt name and the right ones.
fn fail<'a>(_: &Call<'_>, frame: Frame<'a>) -> Replied<'a> {
    let [fault, cure] = [0, 1].map(|number| value::text(frame.argument(number)));
    let Value::Table(list) = frame.argument(2) else { return refuse(fault, cure) };
    let names = Vec::from_iter((0..list.len()).map(|item| list.item(item, value::text)));
    match (input::nearest(&cure, &names), frame.argument(3)) {
        (None, otherwise @ Value::Text(_)) => refuse(fault, value::text(otherwise)),
        _ => refuse(fault, choose_from(&cure, &names)),
    }
}

/// Its arguments are a fault, its cure, and the line to blame.
fn fail_at<'a>(call: &Call<'_>, frame: Frame<'a>) -> Replied<'a> {
    let [fault, cure] = [0, 1].map(|number| value::text(frame.argument(number)));
    let line = match frame.argument(2) {
        Value::Number(line) => Some(line as usize),
        Value::Text(variable) => fault::line_assigning(&call.setting.source, variable),
        _ => None,
    };
    Err(at_line(Problem::new(fault).help(cure), &call.setting.source, line).into())
}

/// Raises again an error that `pcall` caught, unless it was the script's own.
fn rethrow<'a>(call: &Call<'_>, frame: Frame<'a>) -> Replied<'a> {
    match frame.argument(0) {
        _ if call.halt.borrow().is_some() => Err(Halt::Enough),
        Value::Text(fault::OUT_OF_MEMORY) => Err(fault::out_of_memory().into()),
        _ => Ok(Reply::Nothing),
    }
}

/// Says whose strategy is about to run, or that none is.
fn advise<'a>(call: &Call<'_>, frame: Frame<'a>) -> Replied<'a> {
    call.adviser.set(match frame.argument(0) {
        Value::Nil => None,
        player => {
            call.in_rules("choose")?;
            Some(call.seat("choose", player)?)
        }
    });
    Ok(Reply::Nothing)
}

/// A function of `math`, the same on every machine.
fn of_numbers<'a>(
    frame: Frame<'a>,
    arguments: usize,
    function: fn(f64, f64) -> f64,
) -> Replied<'a> {
    let [x, y] = [0, 1].map(|number| match frame.argument(number) {
        Value::Number(number) => Ok(number),
        _ if number >= arguments => Ok(0.0),
        other => refuse(
            format!("a number is needed here, and not {}", quoted(other)),
            "check what this is given",
        ),
    });
    Ok(Reply::Number(function(x?, y?)))
}

/// What the prelude is given, by name.
pub const NATIVES: &[(&str, Native)] = &[
    ("choose", |call, frame| choice(call, frame, "choose", false)),
    ("choose_secretly", |call, frame| choice(call, frame, "choose_secretly", true)),
    ("roll", roll),
    ("chance", chance),
    ("pick", pick),
    ("announce", |call, frame| message(call, frame, "announce", Audience::EVERYONE, 0)),
    ("tell", tell),
    ("count", count),
    ("print", print),
    ("fail", fail),
    ("fail_at", fail_at),
    ("rethrow", rethrow),
    ("advise", advise),
    ("recommend", |call, frame| {
        if let Value::Number(place) = frame.argument(0) {
            call.advice.set(Some(place as usize - 1));
        }
        Ok(Reply::Nothing)
    }),
    ("check_winner", |call, frame| call.seat("win", frame.argument(0)).map(|_| Reply::Nothing)),
    ("are_equal", |_, frame| {
        let [one, other] =
            [0, 1].map(|number| value::key(frame.argument(number), &Allowance::new()));
        Ok(Reply::Flag(one == other))
    }),
    ("freeze", |_, frame| {
        if let Value::Table(table) = frame.argument(0) {
            table.freeze();
        }
        Ok(Reply::Nothing)
    }),
    ("upvalue", |_, frame| match (frame.argument(0), frame.argument(1)) {
        (Value::Function(function), Value::Number(number)) => {
            Ok(Reply::Upvalue(function, number as usize))
        }
        _ => Ok(Reply::Nothing),
    }),
];

/// Those that Luau takes from the system's library, whose last digit differs between machines.
pub const MATH: &[(&str, Native)] = &[
    ("exp", |_, frame| of_numbers(frame, 1, |x, _| libm::exp(x))),
    ("log", |_, frame| match frame.len() {
        ..2 => of_numbers(frame, 1, |x, _| libm::log(x)),
        _ => of_numbers(frame, 2, |x, base| match base {
            2.0 => libm::log2(x),
            10.0 => libm::log10(x),
            _ => libm::log(x) / libm::log(base),
        }),
    }),
    ("log10", |_, frame| of_numbers(frame, 1, |x, _| libm::log10(x))),
    ("pow", |_, frame| of_numbers(frame, 2, libm::pow)),
    ("sin", |_, frame| of_numbers(frame, 1, |x, _| libm::sin(x))),
    ("cos", |_, frame| of_numbers(frame, 1, |x, _| libm::cos(x))),
    ("tan", |_, frame| of_numbers(frame, 1, |x, _| libm::tan(x))),
    ("asin", |_, frame| of_numbers(frame, 1, |x, _| libm::asin(x))),
    ("acos", |_, frame| of_numbers(frame, 1, |x, _| libm::acos(x))),
    ("atan", |_, frame| of_numbers(frame, 1, |x, _| libm::atan(x))),
    ("atan2", |_, frame| of_numbers(frame, 2, libm::atan2)),
    ("sinh", |_, frame| of_numbers(frame, 1, |x, _| libm::sinh(x))),
    ("cosh", |_, frame| of_numbers(frame, 1, |x, _| libm::cosh(x))),
    ("tanh", |_, frame| of_numbers(frame, 1, |x, _| libm::tanh(x))),
];

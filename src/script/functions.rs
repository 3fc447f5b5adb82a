//! The native functions: those that a script calls, and the helpers of the prelude.

use super::call::{Call, length, refuse};
use super::event_values::{EventValues, ValueSource};
use super::fault::{self, at_line};
use super::look::Inspector;
use super::module;
use super::raw::{Frame, Line, Native, Returned, Table, Value, is_index};
use super::state;
use super::text::{quoted, text};
use crate::input::{self, Problem};
use crate::tabletop::{Action, Audience, Halt, Key, LazyKey, Pool};

const MAX_SIDES: usize = 1_000_000_000;
const MAX_DICE: usize = 10_000;
/// The largest score or count. Squares and sums of such numbers stay finite.
pub const MAX_NUMBER: f64 = 1e100;

type NativeResult<'a> = Result<Returned<'a>, Halt>;

/// Checks that an argument of the function `name` is a list with items, and returns its length too.
#[inline]
fn non_empty_list<'a>(name: &str, list: Value<'a>) -> Result<(Table<'a>, usize), Halt> {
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

/// `choose(player, options, seen)` and `choose_secretly`.
#[inline]
fn choice<'a>(call: &Call<'_>, frame: Frame<'a>, name: &str, is_secret: bool) -> NativeResult<'a> {
    call.forbid_in_strategy(name)?;
    call.host(name)?;
    let seat = call.seat(name, frame.argument(0))?;
    let (list, length) = non_empty_list(name, frame.argument(1))?;
    let inspector = &call.inspector();
    let shown = usize::from(!matches!(frame.argument(2), Value::Nil));
    let action = Action::Choice {
        seat,
        options: &EventValues::new(ValueSource::Items(list, length), call, inspector)
            .offered_to(seat),
        seen: &EventValues::new(ValueSource::Arguments(frame, 2..2 + shown), call, inspector),
        advice: call.advice.take().filter(|&option| option < length),
    };
    let audience = if is_secret { Audience::NOBODY.with(seat) } else { Audience::EVERYONE };
    let option = call.settle(name, action, audience, inspector)?;
    // The player's thinking does not count against the script's time limit.
    call.stopwatch.set(None);
    Ok(Returned::Item(list, option))
}

#[inline]
fn sides(name: &str, sides: Value<'_>, example: &str) -> Result<usize, Halt> {
    match sides {
        Value::Number(sides) if is_index(sides, MAX_SIDES) => Ok(sides as usize),
        other => refuse(
            format!("`{name}` needs a number of sides, and was given {}", quoted(other)),
            format!("give a whole number from 1 to 1,000,000,000, as in `{example}`"),
        ),
    }
}

fn roll<'a>(call: &Call<'_>, frame: Frame<'a>) -> NativeResult<'a> {
    call.host("roll")?;
    let sides = sides("roll", frame.argument(0), "roll(6)")?;
    let audience = call.audience("roll", frame.argument(1))?;
    let face = call.settle("roll", Action::Roll { sides }, audience, &call.inspector())?;
    Ok(Returned::Number((face + 1) as f64))
}

/// Dice that can fall in too many ways for one event are thrown a handful at a time.
fn rolls<'a>(call: &Call<'_>, frame: Frame<'a>) -> NativeResult<'a> {
    call.host("rolls")?;
    let dice = match frame.argument(0) {
        Value::Number(dice) if dice == 0.0 || is_index(dice, MAX_DICE) => dice as usize,
        other => {
            let fault = format!("`rolls` needs a number of dice, and was given {}", quoted(other));
            return refuse(fault, "give a whole number from 0 to 10,000, as in `rolls(3, 6)`");
        }
    };
    let sides = sides("rolls", frame.argument(1), "rolls(3, 6)")?;
    let audience = call.audience("rolls", frame.argument(2))?;
    let settle = |action| call.settle("rolls", action, audience, &call.inspector());
    let mut faces = Vec::with_capacity(dice);
    while faces.len() < dice {
        match Pool::of_up_to(dice - faces.len(), sides) {
            Some(pool) => {
                faces.extend(pool.faces(settle(Action::Rolls(pool))?).into_iter().map(u32::from))
            }
            None => faces.push(settle(Action::Roll { sides })? as u32 + 1),
        }
    }
    faces.sort_unstable();
    Ok(Returned::Numbers(faces))
}

fn chance<'a>(call: &Call<'_>, frame: Frame<'a>) -> NativeResult<'a> {
    call.host("chance")?;
    let Value::Number(probability @ 0.0..=1.0) = frame.argument(0) else {
        let fault =
            format!("`chance` needs a probability, and was given {}", quoted(frame.argument(0)));
        return refuse(fault, "give a number from 0 to 1, as in `chance(0.25)` for 25%");
    };
    let audience = call.audience("chance", frame.argument(1))?;
    let outcome =
        call.settle("chance", Action::Chance { probability }, audience, &call.inspector())?;
    Ok(Returned::Flag(outcome == 1))
}

/// The random half of `draw(list, audience)`: returns an index, whose item the prelude removes.
fn pick<'a>(call: &Call<'_>, frame: Frame<'a>) -> NativeResult<'a> {
    call.host("draw")?;
    let (list, length) = non_empty_list("draw", frame.argument(0))?;
    if list.is_frozen() {
        call.met_frozen_table.set(true);
        let cure =
            "draw from a copy that is kept in the state: `deck = table.clone(CARDS)` in `setup`";
        return refuse("`draw` would change a list that is outside the state", cure);
    }
    let inspector = &call.inspector();
    let items = &EventValues::new(ValueSource::Items(list, length), call, inspector);
    let audience = call.audience("draw", frame.argument(1))?;
    Ok(Returned::Number(
        (call.settle("draw", Action::Draw { items }, audience, inspector)? + 1) as f64,
    ))
}

fn message<'a>(
    call: &Call<'_>,
    frame: Frame<'a>,
    name: &str,
    audience: Audience,
    first: usize,
) -> NativeResult<'a> {
    call.forbid_in_strategy(name)?;
    let inspector = &call.inspector();
    let values =
        &EventValues::new(ValueSource::Arguments(frame, first..frame.len()), call, inspector);
    call.settle(name, Action::Message { values }, audience, inspector).map(|_| Returned::Nothing)
}

fn tell<'a>(call: &Call<'_>, frame: Frame<'a>) -> NativeResult<'a> {
    call.host("tell")?;
    // A misspelt variable is nil, which as an audience would give the secret to everyone.
    if let Value::Nil = frame.argument(0) {
        return refuse(
            "`tell` needs an audience, and was given nothing",
            "give a player or a list of them, or use `announce`",
        );
    }
    message(call, frame, "tell", call.audience("tell", frame.argument(0))?, 1)
}

fn count<'a>(call: &Call<'_>, frame: Frame<'a>) -> NativeResult<'a> {
    call.forbid_in_strategy("count")?;
    let (host, metrics, name) = (call.host("count")?, &call.setting.metrics, frame.argument(0));
    let is_named = |metric: &String| matches!(name, Value::Text(name) if name == metric.as_bytes());
    let Some(metric) = metrics.iter().position(is_named) else {
        let name = text(name);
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
    let key = frame.argument(2);
    if matches!(key, Value::Nil) && frame.len() > 2 {
        return refuse(
            "`count` is given nothing as its key",
            "give a name or a number, or leave the key out",
        );
    }
    let write = || key_text(call, key);
    host.borrow_mut().count(metric, amount, (frame.len() > 2).then_some::<LazyKey<'_>>(&write))?;
    Ok(Returned::Nothing)
}

/// A card is counted under its name.
fn key_text(call: &Call<'_>, key: Value<'_>) -> String {
    let mut name = None;
    if let Value::Table(card) = key {
        card.for_each(0, |field, value| {
            if matches!(field, Value::Text(field) if field.eq_ignore_ascii_case(b"name")) {
                name = Some(call.text(value));
            }
        });
    }
    name.unwrap_or_else(|| match key {
        // −0 is the same key as 0.
        Value::Number(number) => (number + 0.0).to_string(),
        key => call.text(key),
    })
}

fn earn<'a>(call: &Call<'_>, frame: Frame<'a>) -> NativeResult<'a> {
    call.forbid_in_strategy("earn")?;
    let (host, seat) = (call.host("earn")?, call.seat("earn", frame.argument(0))?);
    let amount = match frame.argument(1) {
        Value::Number(amount) if amount.abs() <= MAX_NUMBER => amount,
        other => {
            let fault = format!("`earn` needs an amount, and was given {}", quoted(other));
            return refuse(fault, "give a player and an ordinary number, as in `earn(1, 5)`");
        }
    };
    if amount != 0.0 {
        let mut earned = call.setting.earned.borrow_mut();
        earned.resize(call.setting.players, 0.0);
        earned[seat] += amount;
    }
    host.borrow_mut().earn(seat, amount);
    Ok(Returned::Nothing)
}

/// `locate(file, path)` gives the number of the file that `require(path)` means in `file`.
fn locate<'a>(call: &Call<'_>, frame: Frame<'a>) -> NativeResult<'a> {
    let (Value::Number(from), Value::Text(path)) = (frame.argument(0), frame.argument(1)) else {
        let fault = format!("`require` needs a path, and was given {}", quoted(frame.argument(1)));
        return refuse(fault, "give one in quotes, as in require(\"./cards\")");
    };
    let program = &call.setting.program;
    let wanted = module::resolve(program, from as usize - 1, &String::from_utf8_lossy(path))?;
    if let Some(file) = program.files.iter().position(|file| file.module == wanted) {
        return Ok(Returned::Number((file + 1) as f64));
    }
    call.setting.missing.replace(Some(wanted));
    refuse("this file is first required during a game", "move `require` to the top of the file")
}

fn print<'a>(call: &Call<'_>, frame: Frame<'a>) -> NativeResult<'a> {
    let inspector = &call.inspector();
    let values = EventValues::new(ValueSource::Arguments(frame, 0..frame.len()), call, inspector);
    call.host.iter().for_each(|host| host.borrow_mut().print(&values));
    Ok(Returned::Nothing)
}

/// `fail(fault, cure, name?, known_names?)` halts the script. With a name, it suggests the nearest
/// known one.
fn fail<'a>(_: &Call<'_>, frame: Frame<'a>) -> NativeResult<'a> {
    let [fault, cure, name] = [0, 1, 2].map(|number| text(frame.argument(number)));
    let Value::Table(list) = frame.argument(3) else { return refuse(fault, cure) };
    let names = Vec::from_iter((0..list.len()).map(|item| list.item(item, text)));
    match input::nearest(&name, &names) {
        Some(near) => refuse(fault, format!("did you mean `{near}`? If not, {cure}")),
        None => refuse(fault, cure),
    }
}

/// `fail_at(fault, cure, function, variable?)` halts the script. It blames the function, or the last
/// assignment to a variable in that function's file.
fn fail_at<'a>(call: &Call<'_>, frame: Frame<'a>) -> NativeResult<'a> {
    let [fault, cure] = [0, 1].map(|number| text(frame.argument(number)));
    let program = &call.setting.program;
    let line = match (frame.argument(2), frame.argument(3)) {
        (Value::Function(function), Value::Text(variable)) => {
            function.code().line.and_then(|line| {
                Some(Line {
                    number: fault::line_assigning(program.source_of(line), variable)?,
                    ..line
                })
            })
        }
        (Value::Function(function), _) => function.code().line,
        _ => None,
    };
    Err(at_line(Problem::new(fault).help(cure), program, line).into())
}

/// Re-raises what `pcall` must not catch: a halt, a lack of memory, or a write to a shared card
/// list.
fn rethrow<'a>(call: &Call<'_>, frame: Frame<'a>) -> NativeResult<'a> {
    match frame.argument(0) {
        _ if call.halt.borrow().is_some() => Err(Halt::Enough),
        Value::Text(fault::OUT_OF_MEMORY) => Err(fault::out_of_memory().into()),
        error if call.may_thaw && fault::is_about_frozen_table(&text(error)) => {
            call.met_frozen_table.set(true);
            Err(Halt::Enough)
        }
        _ => Ok(Returned::Nothing),
    }
}

/// `advise(player)` marks the start of that player's strategy, and `advise(nil)` its end.
fn advise<'a>(call: &Call<'_>, frame: Frame<'a>) -> NativeResult<'a> {
    call.adviser.set(match frame.argument(0) {
        Value::Nil => None,
        player => {
            call.forbid_in_strategy("choose")?;
            Some(call.seat("choose", player)?)
        }
    });
    Ok(Returned::Nothing)
}

fn compare<'a>(
    call: &Call<'_>,
    frame: Frame<'a>,
    by: fn(&Inspector<'_>, Value<'_>) -> Key,
) -> NativeResult<'a> {
    let [one, other] = [0, 1].map(|number| by(&call.inspector(), frame.argument(number)));
    Ok(Returned::Flag(one == other))
}

/// Refuses a closure that copies of the state cannot share.
fn check_function<'a>(call: &Call<'_>, frame: Frame<'a>) -> NativeResult<'a> {
    if let Value::Function(function) = frame.argument(0) {
        state::function_key(function, call.setting)?;
    }
    Ok(Returned::Nothing)
}

/// The prelude's table `native`.
pub const NATIVES: &[(&str, Native)] = &[
    ("choose", |call, frame| choice(call, frame, "choose", false)),
    ("choose_secretly", |call, frame| choice(call, frame, "choose_secretly", true)),
    ("roll", roll),
    ("rolls", rolls),
    ("chance", chance),
    ("pick", pick),
    ("announce", |call, frame| message(call, frame, "announce", Audience::EVERYONE, 0)),
    ("tell", tell),
    ("count", count),
    ("earn", earn),
    ("print", print),
    ("locate", locate),
    ("fail", fail),
    ("fail_at", fail_at),
    ("rethrow", rethrow),
    ("wants_advice", |call, frame| {
        call.forbid_in_strategy("choose")?;
        let seat = call.seat("choose", frame.argument(0))?;
        Ok(Returned::Flag(call.host("choose")?.borrow_mut().wants_advice(seat)))
    }),
    ("advise", advise),
    ("recommend", |call, frame| {
        if let Value::Number(place) = frame.argument(0) {
            call.advice.set(Some(place as usize - 1));
        }
        Ok(Returned::Nothing)
    }),
    ("check_winner", |call, frame| call.seat("win", frame.argument(0)).map(|_| Returned::Nothing)),
    ("check_winners", |call, frame| {
        call.audience("win", frame.argument(0)).map(|_| Returned::Nothing)
    }),
    ("check_function", check_function),
    ("look_alike", |call, frame| compare(call, frame, |inspector, value| inspector.look(value))),
    ("hold_the_same", |call, frame| {
        compare(call, frame, |inspector, value| inspector.fields(value))
    }),
    ("note_loop_over_objects", |call, frame| {
        call.note_loop_over_objects(frame);
        Ok(Returned::Nothing)
    }),
    ("is_assigned", |call, frame| {
        let assigned = &call.setting.program.assigned;
        Ok(Returned::Flag(matches!(frame.argument(0), Value::Text(name) if assigned.has(name))))
    }),
    ("set_upvalue", |_, frame| {
        if let (Value::Function(function), Value::Number(number)) =
            (frame.argument(0), frame.argument(1))
        {
            frame.set_upvalue(function, number as usize, 2);
        }
        Ok(Returned::Nothing)
    }),
    ("freeze", |_, frame| {
        if let Value::Table(table) = frame.argument(0) {
            table.freeze();
        }
        Ok(Returned::Nothing)
    }),
    ("upvalue", |_, frame| match (frame.argument(0), frame.argument(1)) {
        (Value::Function(function), Value::Number(number)) => {
            Ok(Returned::Upvalue(function, number as usize))
        }
        _ => Ok(Returned::Nothing),
    }),
];

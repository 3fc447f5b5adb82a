//! A person who plays at the terminal.
//!
//! To undo a move, the game is silently replayed from the start with the person's earlier moves.

use std::io::{self, BufRead, IsTerminal, Write};
use std::mem;

use itertools::Itertools;

use super::output::print;
use crate::game::{Guest, Picture, Question, Stop};
use crate::report::scene::in_text;

const HELP: &str = "Type a move's name or its number; or hint, undo or quit.";
const MAX_LISTED: usize = 100;
const LINE_WIDTH: usize = 78;

pub struct Person<R> {
    input: R,
    /// A greeting, held back until the game is known to have a seat for the person.
    welcome: Option<String>,
    moves: Vec<PastMove>,
    /// How many of `moves` have been made since the game last started.
    used: usize,
    /// Whether the game is being replayed after an undo, and so prints nothing.
    is_silent: bool,
    wants_undo: bool,
}

struct PastMove {
    option: String,
    /// The option's position in the list, since two options may read alike.
    place: usize,
    /// Undo passes over a move that had no alternative.
    was_forced: bool,
}

impl<R: BufRead> Person<R> {
    pub fn new(input: R, welcome: String) -> Self {
        Self {
            input,
            welcome: Some(welcome),
            moves: Vec::new(),
            used: 0,
            is_silent: false,
            wants_undo: false,
        }
    }

    /// Whether the person left the game only to take a move back. Also readies the replay.
    pub fn starts_again(&mut self) -> bool {
        (self.used, self.is_silent) = (0, true);
        mem::take(&mut self.wants_undo)
    }

    fn say(&mut self, line: &str) {
        let welcome =
            self.welcome.take().into_iter().flat_map(|welcome| [welcome, HELP.to_owned()]);
        for line in welcome.chain([line.replace(char::is_control, " ")]) {
            // A closed pipe is ignored: the input will end soon too, and that ends the game.
            let _ = print(&line);
        }
    }

    /// Reads a line, or gives `None` at the end of the input.
    fn listen(&mut self) -> Option<String> {
        let _ = write!(io::stdout(), "> ").and_then(|()| io::stdout().flush());
        let mut bytes = Vec::new();
        let length = self.input.read_until(b'\n', &mut bytes).unwrap_or(0);
        let typed = String::from_utf8_lossy(&bytes)
            .trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
            .to_owned();
        if length == 0 || !io::stdin().is_terminal() {
            self.say(&typed);
        }
        (length > 0).then_some(typed)
    }

    fn converse(&mut self, Question { table, options, hint }: Question<'_>) -> Result<usize, Stop> {
        self.say("");
        table.iter().flat_map(in_text).chain(menu(&options)).for_each(|line| self.say(&line));
        loop {
            let typed = self.listen().ok_or(Stop::Cancelled)?;
            // A game may have an option with a command's name. A slash then tells them apart.
            let reply = match (
                named(&options, &typed),
                typed.trim_start_matches('/').to_lowercase().as_str(),
            ) {
                (Some(option), _) => return Ok(option),
                (_, "quit" | "exit") => return Err(Stop::Cancelled),
                (_, "hint") => hint().map_or("There is no hint here.".to_owned(), |option| {
                    format!("Try {}.", options[option])
                }),
                (_, "undo") => match self.moves.iter().rposition(|past| !past.was_forced) {
                    Some(last) => {
                        self.moves.truncate(last);
                        self.wants_undo = true;
                        return Err(Stop::Cancelled);
                    }
                    None => "There is no move to undo.".to_owned(),
                },
                (_, "" | "help" | "?") => HELP.to_owned(),
                _ => match numbered(&options, &typed).or_else(|| begun(&options, &typed)) {
                    Some(option) => return Ok(option),
                    None => format!("`{typed}` is not one of your moves. {HELP}"),
                },
            };
            self.say(&reply);
        }
    }
}

impl<R: BufRead> Guest for Person<R> {
    fn tell(&mut self, line: &str) {
        if !self.is_silent {
            self.say(line);
        }
    }

    fn show(&mut self, table: &Picture) {
        in_text(table).iter().for_each(|line| self.tell(line));
    }

    fn ask(&mut self, question: Question<'_>) -> Result<usize, Stop> {
        let earlier = self
            .moves
            .get(self.used)
            .filter(|past| question.options.get(past.place) == Some(&past.option))
            .map(|past| past.place);
        let option = match earlier {
            Some(option) => option,
            None => {
                // An outside engine may have played otherwise this time.
                self.moves.truncate(self.used);
                self.is_silent = false;
                let options = question.options.clone();
                let option = self.converse(question)?;
                self.moves.push(PastMove {
                    option: options[option].clone(),
                    place: option,
                    was_forced: options.iter().all_equal(),
                });
                option
            }
        };
        self.used += 1;
        Ok(option)
    }
}

/// Where moves are numbers themselves, a bare number is a name, and `#` makes it a place in the list.
fn are_numbers(options: &[String]) -> bool {
    options.iter().any(|option| option.parse::<usize>().is_ok())
}

fn menu(options: &[String]) -> Vec<String> {
    let sign = if are_numbers(options) { "#" } else { "" };
    let items =
        (1..=MAX_LISTED).zip(options).map(|(number, option)| format!("[{sign}{number}] {option}"));
    let more = (options.len() > MAX_LISTED).then(|| format!("… {} in all", options.len()));
    let fill = |line: String, item: String| match line.chars().count() + item.chars().count()
        < LINE_WIDTH
    {
        true => Ok(format!("{line}   {item}")),
        false => Err((line, item)),
    };
    items.chain(more).coalesce(fill).collect()
}

fn plain(text: &str) -> String {
    text.to_lowercase().replace(' ', "")
}

fn named(options: &[String], typed: &str) -> Option<usize> {
    let is_alike = |option: &String| plain(option) == plain(typed);
    options.iter().position(|option| option == typed).or_else(|| options.iter().position(is_alike))
}

fn numbered(options: &[String], typed: &str) -> Option<usize> {
    let digits = typed.strip_prefix('#').or((!are_numbers(options)).then_some(typed))?;
    digits.parse::<usize>().ok()?.checked_sub(1).filter(|&place| place < options.len())
}

/// The one option whose name starts with `typed`. A number must be typed in full, so that 1 does
/// not pick 12.
fn begun(options: &[String], typed: &str) -> Option<usize> {
    let start = plain(typed);
    let begins = |option: &String| {
        plain(option).strip_prefix(&start).is_some_and(|rest| {
            !(start.ends_with(char::is_numeric) && rest.starts_with(char::is_numeric))
        })
    };
    options.iter().positions(begins).unique_by(|&place| &options[place]).exactly_one().ok()
}

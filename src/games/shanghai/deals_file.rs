//! Deals written out, one to a line, by hand or from a spreadsheet.

use std::sync::Arc;

use super::deal::Deal;
use super::kinds::Kind;
use super::layout::MAX_TILES;
use crate::input::{Problem, Source, spreadsheet};
use crate::random::Stream;

/// Stands for `?`: a tile drawn at random from those that the line leaves.
const ANY: Kind = Kind::MAX;
/// The tiles of a kind. The last kind of a layout may have only two.
const COPIES: usize = 4;
const SEPARATORS: [char; 3] = [',', ';', '\t'];

pub struct DealsFile {
    pub(super) tiles: usize,
    /// The deals, end to end.
    pub(super) kinds: Vec<Kind>,
}

impl DealsFile {
    pub fn read(source: &Arc<Source>, tiles: usize) -> Result<Self, Problem> {
        let lines = source.text().lines().map(without_comment);
        let trimmed = lines.map(|line| {
            line.trim_start_matches(' ')
                .trim_end_matches(|c: char| c.is_whitespace() || SEPARATORS.contains(&c))
        });
        let mut lines = trimmed.filter(|line| !line.is_empty()).peekable();
        lines.next_if(|line| spreadsheet::is_separator_hint(line));
        lines.next_if(|line| is_header(line));
        let mut kinds = Vec::new();
        for line in lines {
            kinds.extend(read_line(source, line, tiles)?);
        }
        if kinds.is_empty() {
            return Err(source
                .place(0..0)
                .problem("this file has no deals")
                .help(format!("write a line of {tiles} numbers for each deal")));
        }
        Ok(Self { tiles, kinds })
    }

    pub fn len(&self) -> u64 {
        (self.kinds.len() / self.tiles) as u64
    }

    pub fn deal(&self, number: u64, chance: &mut Stream, deal: &mut Deal) {
        let kinds = &mut [0; MAX_TILES][..self.tiles];
        kinds.copy_from_slice(
            &self.kinds[(number % self.len()) as usize * self.tiles..][..self.tiles],
        );
        if kinds.contains(&ANY) {
            self.fill_wildcards(kinds, chance);
        }
        deal.place(kinds);
    }

    fn fill_wildcards(&self, deal: &mut [Kind], chance: &mut Stream) {
        let mut given = [0u16; Kind::MAX as usize + 1];
        for &kind in &*deal {
            given[usize::from(kind)] += 1;
        }
        let (mut rest, mut count) = ([0; MAX_TILES], 0);
        for tile in (0..self.tiles).filter(|tile| tile % COPIES >= given[tile / COPIES].into()) {
            rest[count] = (tile / COPIES) as Kind;
            count += 1;
        }
        chance.shuffle(&mut rest[..count]);
        for (kind, drawn) in deal.iter_mut().filter(|kind| **kind == ANY).zip(rest) {
            *kind = drawn;
        }
    }
}

fn without_comment(line: &str) -> &str {
    let comment = line.find('#').filter(|&start| spreadsheet::error_at(&line[start..]).is_none());
    &line[..comment.unwrap_or(line.len())]
}

/// An empty field between two separators is kept, so that it can be refused.
fn fields(line: &str) -> impl Iterator<Item = &str> {
    let separators = if line.contains([',', ';']) { &SEPARATORS[..2] } else { &SEPARATORS[..0] };
    let cells = line.split(separators);
    cells
        .flat_map(|cell| cell.split_whitespace().chain(cell.trim().is_empty().then_some(cell)))
        .map(|field| field.trim_matches('"'))
}

/// A row of names, or of the slots' own numbers. A deal with a slip in it is neither.
fn is_header(line: &str) -> bool {
    let columns = || line.split(SEPARATORS).map(|column| column.trim().trim_matches('"'));
    let is_name = |column: &str| column.starts_with(char::is_alphabetic);
    let counts_from =
        |first: usize| fields(line).zip(first..).all(|(field, number)| field.parse() == Ok(number));
    let named = match columns().count() {
        1 => fields(line).all(is_name),
        _ => columns().all(is_name),
    };
    named || (fields(line).count() > 1 && (counts_from(0) || counts_from(1)))
}

fn read_line(source: &Arc<Source>, line: &str, tiles: usize) -> Result<Vec<Kind>, Problem> {
    let refuse = |part: &str, fault: String, cure: &str| {
        Err(source.place_of(part).problem(fault).help(cure))
    };
    let found = fields(line).count();
    if found != tiles {
        let cure = "write one kind for each slot, all on one line, \
            with no column for names or row numbers";
        return refuse(
            line,
            format!("this deal has {found} tiles, and the layout has {tiles}"),
            cure,
        );
    }

    let kinds = tiles.div_ceil(COPIES);
    let mut counts = vec![0; kinds];
    let mut deal = Vec::with_capacity(tiles);
    for field in fields(line) {
        if field == "?" {
            deal.push(ANY);
            continue;
        }
        let number = field.strip_suffix(".0").unwrap_or(field).parse::<usize>().ok();
        let Some(number) = number.filter(|number| (1..=kinds).contains(number)) else {
            let cure = if is_header(line) {
                "only the first line may be a header; put `#` before a title".to_owned()
            } else {
                format!("write a number from 1 to {kinds}, or `?` for any tile")
            };
            return refuse(field, format!("`{field}` is not a kind of tile"), &cure);
        };
        counts[number - 1] += 1;
        if counts[number - 1] > COPIES {
            let fault = format!("this is the fifth tile of kind {number}");
            return refuse(field, fault, "a kind has four tiles");
        }
        deal.push((number - 1) as Kind);
    }

    let miscounted = |kind: usize, cure: &str| {
        refuse(line, format!("kind {} has {} tiles", kind + 1, counts[kind]), cure)
    };
    if deal.contains(&ANY) {
        let last = kinds - 1;
        if counts[last] > tiles - COPIES * last {
            return miscounted(last, "in a line with `?`, the last kind is the one with two tiles");
        }
    } else if let Some(odd) = counts.iter().position(|count| count % 2 == 1) {
        return miscounted(odd, "one kind has two tiles in this layout, and the others four");
    }
    Ok(deal)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Purpose, Trial};

    fn read(text: &str) -> Result<DealsFile, Problem> {
        DealsFile::read(&Source::new("d.txt", text), 6)
    }

    #[test]
    fn spreadsheets_and_plain_text_give_the_same_deals() {
        for text in [
            "# two deals\n1 1 2 1 2 1 # first\n\n2 2 1 2 1 2",
            "slot 1,slot 2,slot 3,slot 4,slot 5,slot 6\n1,1,2,1,2,1\n2, 2, 1, 2, 1, 2,\n,,,,,\n",
            "sep=;\n1;2;3;4;5;6\n\"1\";1.0;2;1;2;1\n2;2;1;2;1;2\n",
            "a\tb\tc\td\te\tf\n1\t1\t2\t1\t2\t1\n2\t2\t1\t2\t1\t2\n",
        ] {
            assert_eq!(read(text).unwrap().kinds, [0, 0, 1, 0, 1, 0, 1, 1, 0, 1, 0, 1], "{text}");
        }
    }

    #[test]
    fn impossible_deals_are_refused_on_their_line() {
        for (line, expected) in [
            ("1 1 2 1 2", "has 5 tiles"),
            ("l 1 2 1 2 1", "`l` is not a kind"),
            ("0 1 2 1 2 1", "from 1 to 2"),
            ("#N/A,1,2,1,2,1", "`#N/A` is not a kind"),
            ("1,1,,1,2,1", "`` is not a kind"),
            ("1 1 1 1 1 2", "fifth tile of kind 1"),
            ("1 1 1 2 2 2", "kind 1 has 3"),
            ("2 2 2 ? ? ?", "the last kind"),
        ] {
            let message = read(&format!("# deals\n{line}\n1 1 1 1 2 2")).err().unwrap().to_string();
            assert!(message.contains("d.txt:2:") && message.contains(expected), "{message}");
        }
        assert!(read("# nothing\n").is_err());
    }

    #[test]
    fn wildcards_take_the_tiles_that_are_left_in_every_order() {
        let file = read("2 ? ? 1 ? ?").unwrap();
        let deals = (0..100).map(|number| {
            let mut deal = Deal::new(6);
            file.deal(number, &mut Trial { seed: 0, number }.stream(Purpose::Chance), &mut deal);
            deal.by_slot()
        });
        let expected =
            [[1, 0, 0, 0, 0, 1], [1, 0, 0, 0, 1, 0], [1, 0, 1, 0, 0, 0], [1, 1, 0, 0, 0, 0]];
        assert_eq!(
            deals.collect::<std::collections::BTreeSet<_>>(),
            expected.map(Vec::from).into()
        );
    }
}

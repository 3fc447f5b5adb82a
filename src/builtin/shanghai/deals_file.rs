//! Deals written out, one to a line, by hand or from a spreadsheet.

use std::sync::Arc;

use super::deal::{Deal, TileKind};
use super::layout::MAX_TILES;
use crate::input::table::{self, Row};
use crate::input::{Problem, Source};
use crate::random::Stream;

/// Stands for `?`: a tile drawn at random from those that the line leaves.
const ANY: TileKind = TileKind::MAX;
/// The tiles of a kind. The last kind of a layout may have only two.
const COPIES: usize = 4;

pub struct DealsFile {
    pub(super) tiles: usize,
    /// The deals, end to end.
    pub(super) kinds: Vec<TileKind>,
}

impl DealsFile {
    pub fn read(source: &Arc<Source>, tiles: usize) -> Result<Self, Problem> {
        let mut kinds = Vec::new();
        for row in table::rows(source) {
            let row = row?;
            if !kinds.is_empty() || !is_heading(&row, tiles) {
                kinds.extend(read_row(&row, tiles)?);
            }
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

    pub fn lines(&self) -> impl Iterator<Item = &[TileKind]> {
        self.kinds.chunks(self.tiles)
    }

    /// Whether the line that this trial plays leaves some tiles to chance.
    pub fn has_wildcards(&self, number: u64) -> bool {
        self.line(number).contains(&ANY)
    }

    fn line(&self, number: u64) -> &[TileKind] {
        &self.kinds[(number % self.len()) as usize * self.tiles..][..self.tiles]
    }

    pub fn deal(&self, number: u64, chance: &mut Stream, deal: &mut Deal) {
        let kinds = &mut [0; MAX_TILES][..self.tiles];
        kinds.copy_from_slice(self.line(number));
        if kinds.contains(&ANY) {
            self.fill_wildcards(kinds, chance);
        }
        deal.place(kinds);
    }

    fn fill_wildcards(&self, deal: &mut [TileKind], chance: &mut Stream) {
        let mut given = [0u16; TileKind::MAX as usize + 1];
        for &kind in &*deal {
            given[usize::from(kind)] += 1;
        }
        let (mut rest, mut count) = ([0; MAX_TILES], 0);
        for tile in (0..self.tiles).filter(|tile| tile % COPIES >= given[tile / COPIES].into()) {
            rest[count] = (tile / COPIES) as TileKind;
            count += 1;
        }
        chance.shuffle(&mut rest[..count]);
        for (kind, drawn) in deal.iter_mut().filter(|kind| **kind == ANY).zip(rest) {
            *kind = drawn;
        }
    }
}

/// The words of a row. An empty cell is kept, so that it can be refused, unless tabs align the row.
fn fields(row: &Row) -> impl Iterator<Item = &str> {
    let cells = row.cells.iter().filter(|cell| !cell.is_empty() || row.separator != Some('\t'));
    cells.flat_map(|cell| {
        let words =
            cell.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
        words.map(|word| word.trim_matches('"')).chain(cell.is_empty().then_some(cell))
    })
}

/// A title, or a header of names or of the slots' own numbers. A deal with a slip in it is neither.
fn is_heading(row: &Row, tiles: usize) -> bool {
    let is_name = |text: &str| text.starts_with(char::is_alphabetic);
    let counts_from =
        |first: usize| fields(row).zip(first..).all(|(field, number)| field.parse() == Ok(number));
    let tile_like =
        fields(row).filter(|field| *field == "?" || field.parse::<f64>().is_ok()).count();
    (row.cells.len() > 1 && row.cells.iter().all(is_name))
        || (fields(row).any(is_name) && 2 * tile_like < tiles)
        || (fields(row).count() > 1 && (counts_from(0) || counts_from(1)))
}

fn read_row(row: &Row, tiles: usize) -> Result<Vec<TileKind>, Problem> {
    let refuse = |fault: String, cure: &str| Err(row.place.problem(fault).help(cure));
    let refuse_field = |index: usize, fault: String, cure: &str| {
        Err(row.place_of(fields(row).take(index + 1)).problem(fault).help(cure))
    };
    let words = Vec::from_iter(fields(row));
    let found = words.len();
    if found != tiles {
        let cure = "write one kind for each slot, all on one line, \
            with no column for names or row numbers";
        return refuse(format!("this deal has {found} tiles, and the layout has {tiles}"), cure);
    }

    let kinds = tiles.div_ceil(COPIES);
    let mut counts = vec![0; kinds];
    let mut deal = Vec::with_capacity(tiles);
    for (index, field) in words.into_iter().enumerate() {
        if field == "?" {
            deal.push(ANY);
            continue;
        }
        let number = field.strip_suffix(".0").unwrap_or(field).parse::<usize>().ok();
        let Some(number) = number.filter(|number| (1..=kinds).contains(number)) else {
            let cure = if is_heading(row, tiles) {
                "a header belongs above the first deal; remove this one, or put `#` before it"
                    .to_owned()
            } else {
                format!("write a number from 1 to {kinds}, or `?` for any tile")
            };
            return refuse_field(index, format!("`{field}` is not a kind of tile"), &cure);
        };
        counts[number - 1] += 1;
        if counts[number - 1] > COPIES {
            let fault = format!("this is the fifth tile of kind {number}");
            return refuse_field(index, fault, "a kind has four tiles");
        }
        deal.push((number - 1) as TileKind);
    }

    let miscounted = |kind: usize, cure: &str| {
        refuse(format!("kind {} has {} tiles", kind + 1, counts[kind]), cure)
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
            "Deals of 3 May,,,,,\n,,,,,\nslot 1,slot 2,slot 3,slot 4,slot 5,slot 6\n1,1,2,1,2,1\n2, 2, 1, 2, 1, 2,\n,,,,,\n",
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
            ("#N/A,1,2,1,2,1", "`#N/A` is a spreadsheet's error"),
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

//! The cards of one set of rules: their ranking, their prices, their pairs, and what winners do with them.

use itertools::{Itertools, chain};

use super::limits::MAX_ROWS;
use crate::digits::Digits;
use crate::game::{CardFindings, CardRecord, Diagnosis, PriceRecord, Standing};
use crate::report::page::{Page, TableEntry, TextTable};
use crate::stats::{Estimate, Interval};

/// A card is in the winners' table if they take it at least so often in a game.
const NOW_AND_THEN: f64 = 0.05;

/// `is_first` says whether the columns have yet to be explained.
pub fn add(page: &mut Page, diagnosis: &Diagnosis, level: usize, is_first: bool) {
    let cards = &diagnosis.cards;
    if cards.records.is_empty() {
        return;
    }
    let effects =
        cards.ranking().flat_map(|(main, drawn)| chain(main.worth, drawn.and_then(|it| it.lift)));
    let digits = Digits::fixed(diagnosis.has_shares, 1);
    let digits = if diagnosis.has_shares { digits } else { Digits::of(false, effects) };
    let section = Section { cards, digits, has_shares: diagnosis.has_shares, is_first };
    page.heading(level, "Cards");
    section.add_ranking(page);
    page.list(cards.sentences.clone());
    section.add_prices(page);
    section.add_pairs(page);
    section.add_winners(page, diagnosis.sides.len() > 1);
}

struct Section<'a> {
    cards: &'a CardFindings,
    digits: Digits,
    has_shares: bool,
    is_first: bool,
}

fn percent(share: f64) -> TableEntry {
    let text = match (100.0 * share).round() {
        0.0 if share > 0.0 => "under 1%".to_owned(),
        100.0 if share < 1.0 => "over 99%".to_owned(),
        whole => format!("{whole}%"),
    };
    TableEntry::number(text, share)
}

impl Section<'_> {
    fn effect(&self, effect: Option<Estimate>) -> TableEntry {
        // An effect that is lost in its own interval needs no digits of its own.
        let rounded = |value: f64| (value / self.digits.step()).round() * self.digits.step() + 0.0;
        TableEntry::of(effect, |Estimate { value, interval }| {
            let interval =
                interval.map(|all| Interval::between(rounded(all.low), rounded(all.high)));
            self.digits.difference(Estimate { value: rounded(value), interval })
        })
    }

    fn noun(&self) -> &'static str {
        if self.has_shares { "wins" } else { "score" }
    }

    fn action(&self) -> &str {
        self.cards.main_action.as_deref().unwrap_or(CardRecord::DRAWN)
    }

    fn add_ranking(&self, page: &mut Page) {
        let (noun, action) = (self.noun(), self.action());
        let (with, without) = (format!("{noun} with"), format!("{noun} without"));
        let mut table = TextTable::new([
            "card", "cost", "drawn", "taken", &with, &without, "lift", "worth", "standing",
        ]);
        let result = |result: Option<f64>| match (result, self.has_shares) {
            (None, _) => TableEntry::default(),
            (Some(result), true) => percent(result),
            (Some(result), false) => TableEntry::rounded(result, self.digits),
        };
        for (main, drawn) in self.cards.ranking().take(MAX_ROWS) {
            let standing = main.standing.unwrap_or(Standing::Fair);
            table.push([
                TableEntry::from(&main.card).strong_if(standing.is_fault()),
                main.cost.map_or(String::new(), |cost| cost.to_string()).into(),
                drawn.map(|drawn| percent(drawn.games)).unwrap_or_default(),
                if main.action == CardRecord::DRAWN {
                    TableEntry::default()
                } else {
                    percent(main.games)
                },
                result(main.wins_with),
                result(main.wins_without),
                self.effect(drawn.and_then(|drawn| drawn.lift)),
                self.effect(main.worth),
                if standing == Standing::Fair { "" } else { standing.into() }.into(),
            ]);
        }
        page.table("cards", table.without_blank_columns());
        if !self.is_first {
            return;
        }
        let unit = if self.has_shares { ", in percentage points" } else { "" };
        let has = |part: fn(&CardRecord) -> bool| self.cards.records.iter().any(part);
        let explanations = [
            Some(match &self.cards.main_action {
                Some(_) => format!("Drawn and taken are shares of a player's games, where taken means '{action}'. The {noun} with and without taking a card are what a tracker shows. They are no cause: a player who is ahead, or in a long game, has more cards."),
                None => format!("Drawn is a share of a player's games. The {noun} with and without drawing a card are what a tracker shows. They are no cause: in a long game a player draws more cards."),
            }),
            has(|record| record.lift.is_some()).then(|| format!("Lift is what drawing the card, and not another of its pile, does to a player's {noun}{unit}.")),
            has(|record| record.worth.is_some()).then(|| format!("Worth is what a player loses if it may not take the card, in the games that offer it{unit}.")),
            has(|record| record.standing == Some(Standing::Staple)).then(|| "Nearly every player needs a staple, and has had no practice without it, so its worth is overstated.".to_owned()),
            Some("Intervals are 95%, and cards.parquet has every action of every card.".to_owned()),
        ];
        page.paragraph(explanations.into_iter().flatten().join(" "));
    }

    fn add_prices(&self, page: &mut Page) {
        if self.cards.prices.is_empty() {
            return;
        }
        page.paragraph("These costs were tried. A trained player first practises with each, as people would adapt. A cost is fair if the card's estimates are then near those of the typical card.");
        let mut table =
            TextTable::new(["card", "cost", "taken if offered", "lift", "worth", "standing"]);
        for PriceRecord { card, cost, takers, lift, worth, standing } in &self.cards.prices {
            table.push([
                card.into(),
                cost.to_string().into(),
                takers.map(percent).unwrap_or_default(),
                self.effect(*lift),
                self.effect(*worth),
                TableEntry::from(<&str>::from(standing)).strong_if(*standing == Standing::Fair),
            ]);
        }
        page.table("prices", table.without_blank_columns());
    }

    fn add_pairs(&self, page: &mut Page) {
        if self.cards.pairs.is_empty() {
            return;
        }
        let opening = match self.cards.pairs.iter().any(|pair| pair.is_shown) {
            true => "Some cards are worth more together than apart.",
            false => "No two cards are shown to be worth more together than apart.",
        };
        page.paragraph(format!("{opening} These were the likeliest pairs. The last column allows for the number of pairs that were tried."));
        let mut table = TextTable::new(["pair", "extra worth together", "beyond chance"]);
        for pair in &self.cards.pairs {
            let is_shown = if pair.is_shown { "yes" } else { "no" };
            table.push([
                pair.cards.join(" and ").into(),
                self.effect(Some(pair.synergy)),
                is_shown.into(),
            ]);
        }
        page.table("pairs", table);
    }

    /// The cards in the order in which winners take them.
    fn add_winners(&self, page: &mut Page, has_rivals: bool) {
        let rows = self.cards.ranking().filter_map(|(main, _)| Some((main, main.by_winners?)));
        let rows = rows.filter(|(_, thirds)| thirds.iter().sum::<f64>() >= NOW_AND_THEN);
        let lateness = |[early, middle, late]: [f64; 3]| (late - early) / (early + middle + late);
        let rows = rows.sorted_by(|a, b| lateness(a.1).total_cmp(&lateness(b.1))).collect_vec();
        if rows.is_empty() {
            return;
        }
        let winner = if has_rivals { "a winner" } else { "a player who does better than the mean" };
        page.paragraph(format!(
            "How often {winner} takes each card by '{}', in each third of its choices and in the whole game. The last column is for the other players.",
            self.action()
        ));
        let mut table = TextTable::new(["card", "early", "middle", "late", "in all", "the others"]);
        let times = |times: f64| TableEntry::number(format!("{times:.2}"), times);
        for (record, thirds) in rows.into_iter().take(MAX_ROWS) {
            let (all, others) =
                (times(thirds.iter().sum()), record.by_losers.map(times).unwrap_or_default());
            table.push(chain!([record.card.clone().into()], thirds.map(times), [all, others]));
        }
        page.table("winners", table.without_blank_columns());
    }
}

//! Where the options' numbers stand among one another: the least bid, or the second highest card.

use itertools::Itertools;

use super::feature::{Feature, Sign, Tag};
use super::sites::Sites;

/// The ranks from either end that are told exactly.
const MAX_RANK: usize = 3;

#[derive(Default)]
pub struct Ranks(Vec<Entry>);

struct Entry {
    role: Feature,
    number: f32,
    /// The place of the option's first sign of rank.
    at: usize,
}

impl Ranks {
    /// Keeps room among the `signs` for the rank of the option's number, if it has just one.
    pub fn note(&mut self, option: &Sites, signs: &mut Vec<Sign>) {
        let amounts =
            option.all.iter().filter(|site| !site.shape.is_player && !site.part.is_digit());
        if let Ok((site, number)) =
            amounts.filter_map(|site| Some((site, site.number()?))).exactly_one()
        {
            let role = site.group.and(Tag::Rank);
            self.0.push(Entry { role, number, at: signs.len() });
            signs.extend([role.at(0.0); 3]);
        }
    }

    /// Fills that room, once every option has been noted.
    pub fn fill(&mut self, signs: &mut [Sign]) {
        self.0.sort_unstable_by(|a, b| a.role.cmp(&b.role).then(a.number.total_cmp(&b.number)));
        for rivals in self.0.chunk_by(|a, b| a.role == b.role) {
            let levels = || rivals.chunk_by(|a, b| a.number == b.number);
            let top = levels().count() - 1;
            for (below, level) in levels().enumerate() {
                let (role, above) = (level[0].role, top - below);
                let rank = [
                    role.and(0).and(below.min(MAX_RANK)).at(1.0),
                    role.and(1).and(above.min(MAX_RANK)).at(1.0),
                    role.at((below as f32 - above as f32) / top.max(1) as f32),
                ];
                level.iter().for_each(|entry| signs[entry.at..][..3].copy_from_slice(&rank));
            }
        }
        self.0.clear();
    }
}

//! Who is alive. Players of one role are interchangeable, so only their counts are kept.

use std::ops::{Index, IndexMut};

use strum::EnumCount;

/// A player's role. The trusted are known to all, and the others to nobody.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumCount, strum::VariantArray)]
pub enum Card {
    Wolf,
    Seer,
    Knight,
    Medium,
    Madman,
    Villager,
    Trusted,
}

/// A player's card, together with what the seer and the village know of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, strum::VariantArray)]
pub enum Role {
    Wolf,
    Villager,
    Knight,
    Trusted,
    /// A knight whom the seer has vouched for.
    TrustedKnight,
    Seer,
    /// A wolf, a villager and a knight whom only the seer knows.
    SeenWolf,
    SeenVillager,
    SeenKnight,
    /// A wolf whom the seer has named.
    NamedWolf,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Village {
    counts: [u32; Role::COUNT],
    /// Whether the seer has spoken, so that everyone knows what they saw.
    pub revealed: bool,
}

impl Village {
    pub fn new(roles: impl IntoIterator<Item = (Role, u32)>) -> Self {
        let mut village = Self::default();
        roles.into_iter().for_each(|(role, count)| village[role] = count);
        village
    }

    #[inline]
    pub fn living(&self) -> u32 {
        self.counts.iter().sum()
    }

    #[inline]
    pub fn wolves(&self) -> u32 {
        self[Role::Wolf] + self[Role::SeenWolf] + self[Role::NamedWolf]
    }

    #[inline]
    pub fn others(&self) -> u32 {
        self.living() - self.wolves()
    }

    /// Gives everyone of one role another.
    pub fn recast(&mut self, from: Role, to: Role) {
        self[to] += std::mem::take(&mut self[from]);
    }
}

impl Index<Role> for Village {
    type Output = u32;

    #[inline]
    fn index(&self, role: Role) -> &u32 {
        &self.counts[role as usize]
    }
}

impl IndexMut<Role> for Village {
    #[inline]
    fn index_mut(&mut self, role: Role) -> &mut u32 {
        &mut self.counts[role as usize]
    }
}

impl Role {
    pub fn card(self) -> Card {
        match self {
            Self::Wolf | Self::SeenWolf | Self::NamedWolf => Card::Wolf,
            Self::Villager | Self::SeenVillager => Card::Villager,
            Self::Knight | Self::SeenKnight | Self::TrustedKnight => Card::Knight,
            Self::Trusted => Card::Trusted,
            Self::Seer => Card::Seer,
        }
    }

    pub fn name(self) -> &'static str {
        self.card().name()
    }
}

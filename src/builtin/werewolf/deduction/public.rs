//! What the whole table has seen and heard, and what follows from that alone.

use crate::builtin::werewolf::rules::{Guard, Hunt};
use crate::cpu::ones;

/// A set of seats.
pub type SeatSet = u32;

pub fn each(seats: SeatSet) -> impl Iterator<Item = usize> {
    ones(seats.into())
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Public {
    pub living: SeatSet,
    /// The trusted, and the mediums once they have come forward.
    pub innocent: SeatSet,
    /// In order of seats. A claim that nobody made has no seat.
    pub claims: [Claim; 2],
}

/// A claim to be the seer, with its reports so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Claim {
    pub seat: SeatSet,
    pub accused: SeatSet,
    pub cleared: SeatSet,
}

/// What has happened between one morning and the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct News {
    /// Either may be nobody.
    pub lynched: SeatSet,
    pub killed: SeatSet,
    /// A medium's word on the lynched player.
    pub was_wolf: Option<bool>,
    pub at_nightfall: Public,
    pub now: Public,
}

impl News {
    /// What is public now, with only this morning's reports.
    pub fn fresh(&self) -> Public {
        let mut fresh = self.now;
        for (claim, old) in fresh.claims.iter_mut().zip(self.at_nightfall.claims) {
            claim.accused &= !old.accused;
            claim.cleared &= !old.cleared;
        }
        fresh
    }
}

impl Public {
    pub fn claimants(&self) -> SeatSet {
        self.claims[0].seat | self.claims[1].seat
    }

    pub fn accused(&self) -> SeatSet {
        self.claims[0].accused | self.claims[1].accused
    }

    pub fn cleared(&self) -> SeatSet {
        self.claims[0].cleared | self.claims[1].cleared
    }

    /// The players whom the wolves attack before any other, if there are any.
    pub fn prey(&self, hunt: Hunt, wolves: SeatSet) -> SeatSet {
        let claimants = self.claimants() & self.living & !wolves;
        match hunt {
            Hunt::Anyone => 0,
            Hunt::Seer if claimants != 0 => claimants,
            Hunt::Seer | Hunt::Trusted => claimants | self.innocent & self.living,
        }
    }

    /// The players from whom each knight picks one to guard. If none, a knight guards anyone else.
    pub fn wards(&self, guard: Guard) -> SeatSet {
        if guard == Guard::Seer { self.claimants() & self.living } else { 0 }
    }
}

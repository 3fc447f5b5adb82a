//! One day and one night.

use super::village::Role::{self, *};
use super::village::Village;
use crate::random::Stream;

const KNIGHTS: [Role; 3] = [Knight, SeenKnight, TrustedKnight];

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum WolvesWin {
    Parity,
    Majority,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Hunt {
    Anyone,
    Trusted,
    Seer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Seer {
    None,
    OnWolf,
    AtOnce,
}

/// The ways in which the published script differs from the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Departures {
    pub lynch: bool,
    pub guard: bool,
    pub ending: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub wolves_win: WolvesWin,
    pub hunt: Hunt,
    pub seer: Seer,
    pub departures: Departures,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    Village,
    Wolves,
}

#[derive(Clone, Copy, Debug)]
pub enum Event {
    Lynched(Role),
    Checked(Role),
    Killed(Role),
    Saved(Role),
    Revealed,
}

impl WolvesWin {
    #[inline]
    pub fn holds(self, wolves: u32, others: u32) -> bool {
        wolves >= others + u32::from(self == Self::Majority)
    }
}

/// One of the living who have these roles, each as likely.
#[inline]
fn one_of<const N: usize>(roles: [Role; N], village: &Village, dice: &mut impl Dice) -> Role {
    roles[dice.pick(roles.map(|role| village[role]))]
}

#[inline]
fn any_of(roles: &[Role], village: &Village) -> bool {
    roles.iter().any(|&role| village[role] > 0)
}

impl Rules {
    /// Lynches one player, and says who has won if the game is over.
    #[inline]
    pub fn day(
        &self,
        village: &mut Village,
        dice: &mut impl Dice,
        tell: &mut impl FnMut(Event),
    ) -> Option<Winner> {
        let victim = if self.departures.lynch {
            let mut comes_up =
                |role: Role| dice.pick([village[role], village.living() - village[role]]) == 0;
            [Wolf, Knight].into_iter().find(|&role| comes_up(role)).unwrap_or(Villager)
        } else if village[SeenWolf] > 0 {
            SeenWolf
        } else if village.revealed || village[Role::Seer] == 0 {
            one_of([Wolf, Villager, Knight], village, dice)
        } else {
            one_of([Wolf, Villager, Knight, Role::Seer, SeenVillager, SeenKnight], village, dice)
        };
        tell(Event::Lynched(victim));
        if village[victim] == 0 {
            // The script's draws can fall on a villager when none is left.
            return Some(Winner::Wolves);
        }
        bury(village, victim);
        self.winner(village)
    }

    /// The seer checks, the wolves attack, and at dawn the seer may speak.
    #[inline]
    pub fn night(
        &self,
        village: &mut Village,
        dice: &mut impl Dice,
        tell: &mut impl FnMut(Event),
    ) -> Option<Winner> {
        if village[Role::Seer] > 0 {
            check(village, dice, tell);
        }
        let victim = self.victim(village, dice);
        let guards = KNIGHTS.iter().map(|&role| village[role]).sum::<u32>()
            - u32::from(KNIGHTS.contains(&victim));
        let wards = if self.departures.guard { village.others() } else { village.living() - 1 };
        if dice.any(guards, wards) {
            tell(Event::Saved(victim));
        } else {
            tell(Event::Killed(victim));
            bury(village, victim);
        }
        if village[Role::Seer] > 0
            && (village.revealed || village[SeenWolf] > 0 || self.seer == Seer::AtOnce)
        {
            if !std::mem::replace(&mut village.revealed, true) {
                tell(Event::Revealed);
            }
            village.recast(SeenVillager, Trusted);
            village.recast(SeenKnight, TrustedKnight);
        }
        self.winner(village).filter(|_| !self.departures.ending)
    }

    #[inline]
    fn victim(&self, village: &Village, dice: &mut impl Dice) -> Role {
        let known = [Trusted, TrustedKnight, Role::Seer];
        match self.hunt {
            Hunt::Seer if village.revealed && village[Role::Seer] > 0 => Role::Seer,
            Hunt::Trusted | Hunt::Seer if village.revealed && any_of(&known, village) => {
                one_of(known, village, dice)
            }
            Hunt::Trusted | Hunt::Seer if village[Trusted] > 0 => Trusted,
            _ => one_of(
                [Villager, Knight, Trusted, Role::Seer, SeenVillager, SeenKnight, TrustedKnight],
                village,
                dice,
            ),
        }
    }

    #[inline]
    fn winner(&self, village: &Village) -> Option<Winner> {
        match village.wolves() {
            0 => Some(Winner::Village),
            wolves => self.wolves_win.holds(wolves, village.others()).then_some(Winner::Wolves),
        }
    }
}

/// The seer checks one of those whom they know nothing of. There is always a wolf among them.
fn check(village: &mut Village, dice: &mut impl Dice, tell: &mut impl FnMut(Event)) {
    let role = one_of([Wolf, Villager, Knight], village, dice);
    tell(Event::Checked(role));
    let seen = match role {
        Wolf => SeenWolf,
        Villager => SeenVillager,
        _ => SeenKnight,
    };
    village[role] -= 1;
    village[seen] += 1;
}

/// What a seer has not yet told dies with them.
#[inline]
fn bury(village: &mut Village, role: Role) {
    village[role] -= 1;
    if role == Role::Seer {
        village.recast(SeenWolf, Wolf);
        village.recast(SeenVillager, Villager);
        village.recast(SeenKnight, Knight);
    }
}

pub trait Dice {
    /// An index, in proportion to its weight. The weights are not all 0.
    fn pick<const N: usize>(&mut self, weights: [u32; N]) -> usize;

    /// Whether any of `tries` independent chances of one in `odds` comes up.
    fn any(&mut self, tries: u32, odds: u32) -> bool;
}

impl Dice for Stream {
    #[inline]
    fn pick<const N: usize>(&mut self, weights: [u32; N]) -> usize {
        let drawn = self.below(weights.iter().sum::<u32>() as usize) as u32;
        let ends = weights.iter().scan(0, |end, weight| {
            *end += weight;
            Some(*end)
        });
        ends.filter(|&end| end <= drawn).count()
    }

    #[inline]
    fn any(&mut self, tries: u32, odds: u32) -> bool {
        (0..tries).any(|_| self.below(odds as usize) == 0)
    }
}

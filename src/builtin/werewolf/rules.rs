//! One day and one night.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;

use super::village::Role::{self, *};
use super::village::Village;
use crate::random::Stream;

const UNCHECKED: [Role; 3] = [Wolf, Villager, Knight];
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
    Best,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Guard {
    Anyone,
    Seer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum FirstPhase {
    Day,
    Night,
}

/// The ways in which the published script differs from the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Departures {
    pub lynch: bool,
    pub guard: bool,
    pub ending: bool,
}

#[derive(Clone, Debug)]
pub struct HouseRules {
    pub starts: FirstPhase,
    pub guard: Guard,
    pub wolves_win: WolvesWin,
    pub hunt: Hunt,
    pub seer: Seer,
    pub departures: Departures,
    /// Set only for [`Seer::Best`].
    pub timing: Option<LazyTiming>,
}

/// When a seer who plays for the village's best chance speaks.
#[derive(Debug)]
pub struct Timing {
    /// The dawns at which a seer who has been silent speaks.
    pub speeches: FxHashSet<Village>,
    pub in_words: String,
}

/// Planning is slow, and an experiment that is only checked never needs the plan.
pub type LazyTiming = Arc<LazyLock<Timing, Box<dyn FnOnce() -> Timing + Send>>>;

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
    pub fn winner(self, wolves: u32, others: u32) -> Option<Winner> {
        if wolves == 0 {
            Some(Winner::Village)
        } else {
            self.holds(wolves, others).then_some(Winner::Wolves)
        }
    }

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

impl HouseRules {
    pub fn timing(&self) -> Option<&Timing> {
        self.timing.as_deref().map(LazyLock::force)
    }

    /// Plays a day or a night, and returns the winner if that ends the game.
    #[inline]
    pub fn half_day(
        &self,
        is_day: bool,
        village: &mut Village,
        dice: &mut impl Dice,
        tell: &mut impl FnMut(Event),
    ) -> Option<Winner> {
        if is_day { self.day(village, dice, tell) } else { self.night(village, dice, tell) }
    }

    /// Lynches one player.
    #[inline]
    fn day(
        &self,
        village: &mut Village,
        dice: &mut impl Dice,
        tell: &mut impl FnMut(Event),
    ) -> Option<Winner> {
        let victim = if self.departures.lynch {
            let mut comes_up =
                |role: Role| dice.pick([village[role], village.living() - village[role]]) == 0;
            [Wolf, Knight].into_iter().find(|&role| comes_up(role)).unwrap_or(Villager)
        } else if village[NamedWolf] > 0 {
            NamedWolf
        } else if village.revealed || village[Role::Seer] == 0 {
            one_of([Wolf, Villager, Knight], village, dice)
        } else {
            one_of(
                [Wolf, Villager, Knight, Role::Seer, SeenVillager, SeenKnight, SeenWolf],
                village,
                dice,
            )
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
    fn night(
        &self,
        village: &mut Village,
        dice: &mut impl Dice,
        tell: &mut impl FnMut(Event),
    ) -> Option<Winner> {
        if village[Role::Seer] > 0 && any_of(&UNCHECKED, village) {
            check(village, dice, tell);
        }
        let victim = self.victim(village, dice);
        let guards = KNIGHTS.iter().map(|&role| village[role]).sum::<u32>()
            - u32::from(KNIGHTS.contains(&victim));
        let wards = if self.departures.guard { village.others() } else { village.living() - 1 };
        let guards_seer = self.guard == Guard::Seer && village.revealed && village[Role::Seer] > 0;
        let is_saved =
            if guards_seer { victim == Role::Seer && guards > 0 } else { dice.any(guards, wards) };
        if is_saved {
            tell(Event::Saved(victim));
        } else {
            tell(Event::Killed(victim));
            bury(village, victim);
        }
        if village[Role::Seer] > 0 && (village.revealed || self.begins_to_speak(village)) {
            if !village.revealed {
                tell(Event::Revealed);
            }
            speak(village);
        }
        self.winner(village).filter(|_| !self.departures.ending)
    }

    #[inline]
    fn begins_to_speak(&self, village: &Village) -> bool {
        match self.seer {
            Seer::None => false,
            Seer::OnWolf => village[SeenWolf] > 0,
            Seer::AtOnce => true,
            Seer::Best => self.timing().is_some_and(|timing| timing.speeches.contains(village)),
        }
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
        self.wolves_win.winner(village.wolves(), village.others())
    }
}

/// The seer tells all that they have seen.
#[inline]
pub fn speak(village: &mut Village) {
    village.revealed = true;
    village.recast(SeenWolf, NamedWolf);
    village.recast(SeenVillager, Trusted);
    village.recast(SeenKnight, TrustedKnight);
}

/// The seer checks a player of whom they know nothing yet.
fn check(village: &mut Village, dice: &mut impl Dice, tell: &mut impl FnMut(Event)) {
    let role = one_of(UNCHECKED, village, dice);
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

    /// An index below `count`, which is from 1 to 32, each as likely.
    fn below(&mut self, count: u32) -> usize;

    /// Whether any of `tries` independent chances of one in `odds` comes up.
    fn any(&mut self, tries: u32, odds: u32) -> bool;
}

impl Dice for Stream {
    #[inline]
    fn below(&mut self, count: u32) -> usize {
        Self::below(self, count as usize)
    }

    #[inline]
    fn pick<const N: usize>(&mut self, weights: [u32; N]) -> usize {
        let drawn = Self::below(self, weights.iter().sum::<u32>() as usize) as u32;
        let ends = weights.iter().scan(0, |end, weight| {
            *end += weight;
            Some(*end)
        });
        ends.filter(|&end| end <= drawn).count()
    }

    #[inline]
    fn any(&mut self, tries: u32, odds: u32) -> bool {
        (0..tries).any(|_| Self::below(self, odds as usize) == 0)
    }
}

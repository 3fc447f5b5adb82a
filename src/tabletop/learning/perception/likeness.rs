//! How two things with the same fields compare, such as two cards: of one suit, and one rank apart.
//!
//! Sets, runs and tricks are all made of such relations, whichever cards they happen to hold.

use super::feature::Feature;
use super::sites::Site;

/// The greatest difference of two numbers that is told exactly.
const NEAR: f32 = 2.0;

#[derive(Clone, Copy)]
pub struct Likeness {
    pub feature: Feature,
    /// Whether some field is equal.
    pub is_akin: bool,
}

/// `None` if the fields have other names. Only the order of several numbers is told, and not their gaps,
/// which would make too many features.
#[inline]
pub fn likeness(ours: &[Site], theirs: &[Site], mut feature: Feature) -> Option<Likeness> {
    if ours.len() != theirs.len() {
        return None;
    }
    let has_one_number = ours.iter().filter(|field| field.number().is_some()).count() == 1;
    let (reach, mut is_akin) = (if has_one_number { NEAR + 1.0 } else { 1.0 }, false);
    for (ours, theirs) in ours.iter().zip(theirs) {
        if ours.part.name != theirs.part.name {
            return None;
        }
        let is_equal = ours.part.look == theirs.part.look;
        is_akin |= is_equal;
        feature = feature.and(match ours.number().zip(theirs.number()) {
            _ if is_equal => 0,
            Some((ours, theirs)) => {
                (ours - theirs).abs().clamp(1.0, reach).copysign(ours - theirs) as i32
            }
            None => i32::MAX,
        });
    }
    Some(Likeness { feature, is_akin })
}

/// Tells the first, second and later sights of a few features apart.
#[derive(Default)]
pub struct Repeats(arrayvec::ArrayVec<(Feature, usize), 24>);

impl Repeats {
    /// How often the feature has now been met.
    #[inline]
    pub fn note(&mut self, feature: Feature) -> usize {
        match self.0.iter_mut().find(|(other, _)| *other == feature) {
            Some((_, count)) => {
                *count += 1;
                *count
            }
            None => self.0.try_push((feature, 1)).map_or(0, |()| 1),
        }
    }

    pub fn counts(&self) -> &[(Feature, usize)] {
        &self.0
    }
}

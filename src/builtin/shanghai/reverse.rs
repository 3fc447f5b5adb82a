//! The dealer of real games, whose deals can always be cleared.

use super::board::{Board, Slot};
use super::deal::{Deal, TileKind};
use super::layout::MAX_TILES;
use crate::input::Problem;
use crate::random::{Purpose, Stream, Trial};

/// A layout on which so many attempts in a row fail is refused.
const TEST_ATTEMPTS: usize = 20_000;

/// Takes two free slots at random and gives them a random remaining pair, until the board is empty.
/// At a dead end it starts again.
pub fn deal(board: &Board, chance: &mut Stream, deal: &mut Deal) {
    let kinds = &mut [0; MAX_TILES][..board.tiles()];
    while !attempt(board, chance, kinds) {}
    deal.place(kinds);
}

pub fn check(board: &Board) -> Result<(), Problem> {
    let (mut chance, mut kinds) =
        (Trial { seed: 0, number: 0 }.stream(Purpose::Chance), vec![0; board.tiles()]);
    if (0..TEST_ATTEMPTS).any(|_| attempt(board, &mut chance, &mut kinds)) {
        return Ok(());
    }
    let problem = Problem::new(format!(
        "the `reverse` dealer cannot clear this layout: {TEST_ATTEMPTS} attempts all ended with a single free tile"
    ));
    Err(problem.help(
        "a stack may be too tall for the tiles around it; lower it, or use `dealer = \"uniform\"`",
    ))
}

fn attempt(board: &Board, chance: &mut Stream, kinds: &mut [TileKind]) -> bool {
    let pairs = &mut [0; MAX_TILES / 2][..board.tiles() / 2];
    (0..).zip(pairs.iter_mut()).for_each(|(pair, kind): (usize, _)| *kind = (pair / 2) as TileKind);
    chance.shuffle(pairs);
    let (mut blockers, mut free) = (board.blockers.clone(), Slots::default());
    board.open.iter().for_each(|&slot| free.insert(slot));
    for &kind in &*pairs {
        if free.len < 2 {
            return false;
        }
        for slot in [free.draw(chance), free.draw(chance)] {
            kinds[usize::from(slot)] = kind;
            for link in board.site(slot).links() {
                let before = blockers[link.slot];
                blockers[link.slot] = before.without(link.blocker);
                if blockers[link.slot].is_free() && !before.is_free() {
                    free.insert(link.slot);
                }
            }
        }
    }
    true
}

/// Slots in ascending order.
struct Slots {
    slots: [Slot; MAX_TILES],
    len: usize,
}

impl Default for Slots {
    fn default() -> Self {
        Self { slots: [0; _], len: 0 }
    }
}

impl Slots {
    fn insert(&mut self, slot: Slot) {
        let place = self.slots[..self.len].partition_point(|&other| other < slot);
        self.slots.copy_within(place..self.len, place + 1);
        (self.slots[place], self.len) = (slot, self.len + 1);
    }

    fn draw(&mut self, chance: &mut Stream) -> Slot {
        let place = chance.below(self.len);
        let slot = self.slots[place];
        self.slots.copy_within(place + 1..self.len, place);
        self.len -= 1;
        slot
    }
}

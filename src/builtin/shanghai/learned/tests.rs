use super::gradient::{Errors, Reversed};
use super::training::{Checkpoint, Training, TrainingPlan};
use super::*;
use crate::builtin::shanghai::deal::Deal;
use crate::builtin::shanghai::fair::{Heap, Moves};
use crate::builtin::shanghai::layout::Layout;
use crate::builtin::shanghai::tests::stream;
use crate::random::Purpose;

#[test]
fn the_gradient_is_that_of_small_differences() {
    let (board, network) = (Board::new(Layout::named("turtle")), Network::preset());
    let (mut deal, mut moves) = (Deal::new(board.tiles()), Moves::default());
    deal.shuffle(&mut stream(0, Purpose::Chance));
    let sight = Heap::new(&board, &deal.by_slot()).settle(&mut moves);
    let choice = Choice { sight: &sight, moves: &moves };
    let each = |weight: f32| vec![weight; moves.all().len()];
    let errors = Errors { value: 1.0, hazards: each(0.1), gains: each(-0.5) };
    let loss = |network: &Network| {
        let mut critic = Critic::new(network, &board);
        let Pass { value, hazards, gains, .. } = critic.judge(choice);
        value + 0.1 * hazards.iter().sum::<f32>() - 0.5 * gains.iter().sum::<f32>()
    };
    let mut gradient = Network::zero();
    Reversed::new(&network).backward(
        Critic::new(&network, &board).judge(choice),
        &errors,
        &mut gradient,
    );

    // The steepest weight of each matrix, and of each run of as many rows.
    let slopes = Vec::from_iter(gradient.vectors().flat_map(|vector| vector.0));
    for (block, slopes) in slopes.chunks(1024).enumerate() {
        let steepest = argmax(slopes.iter().map(|slope| slope.abs()));
        let nudged = |step: f32| {
            let mut network = Network::clone(&network);
            let mut weights = network.vectors_mut().flat_map(|vector| &mut vector.0);
            *weights.nth(1024 * block + steepest).unwrap() += step;
            drop(weights);
            loss(&network)
        };
        let (found, slope) = ((nudged(1e-3) - nudged(-1e-3)) / 2e-3, slopes[steepest]);
        assert!((found - slope).abs() < 0.005 + 0.05 * slope.abs(), "{block}: {found} and {slope}");
    }
}

fn plan(games: u64) -> TrainingPlan {
    let boards = ["cairn", "bridge"].map(|name| (Board::new(Layout::named(name)), 1)).into();
    TrainingPlan { boards, games, seed: 3, rate: 0.003, start: TrainingPlan::first_weights(3) }
}

#[test]
fn training_gives_the_same_weights_on_any_threads_and_after_any_stop() {
    let plan = plan(64);
    let train = |threads: usize, stops: bool| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut training = Training::new(&plan, Checkpoint::new(&plan));
        while !training.is_done() {
            pool.install(|| training.step());
            if stops {
                let saved = training.state.to_bytes(&plan);
                training =
                    Training::new(&plan, Checkpoint::from_bytes("c", &saved, &plan).unwrap());
            }
        }
        training.state
    };
    let state = train(1, false);
    assert!(state == train(3, true) && state.network != plan.start);
    let refusal = Checkpoint::from_bytes("c", &state.to_bytes(&plan), &self::plan(80)).unwrap_err();
    assert!(refusal.headline().contains("other options"));
}

#[test]
fn weights_come_back_whole_or_not_at_all() {
    let bytes = Network::preset().to_bytes();
    assert_eq!(bytes, include_bytes!("preset.weights"));
    let fault = |bytes: &[u8]| Network::from_bytes("w", bytes).unwrap_err().headline();
    let sealed = |body: &[u8]| [body, blake3::hash(body).as_bytes()].concat();
    for place in [15, 16, 17, 1000, bytes.len() - 1] {
        let mut flipped = bytes.clone();
        flipped[place] ^= 1;
        assert!(fault(&flipped).contains("damaged") && fault(&bytes[..place]).contains("damaged"));
    }
    assert!(fault(b"").contains("not a file of weights"));
    assert!(fault(&sealed(b"playlab weights\n\x02")).contains("in format 2"));
    assert!(fault(&sealed(b"playlab weights\n\x01\x02\x00\x00")).contains("another shape"));
}

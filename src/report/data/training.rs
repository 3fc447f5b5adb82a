//! The table of the trained players' learning curves.

use super::frame::Frame;
use crate::analysis::Results;
use crate::report::trained::trained;
use crate::stats::Estimate;

struct Row<'a> {
    training: usize,
    checkpoint: usize,
    opponent: Option<&'a str>,
    result: Option<Estimate>,
}

pub fn curves(results: &Results<'_>) -> Frame {
    let players = trained(results);
    let mut rows = Vec::new();
    for (number, player) in players.iter().enumerate() {
        let training = &player.training;
        for (checkpoint, point) in training.checkpoints.iter().enumerate() {
            rows.extend(point.results.iter().zip(&training.benchmarks).map(
                |(&result, against)| {
                    let opponent = training.has_rivals.then_some(&*against.opponent);
                    Row { training: number, checkpoint, opponent, result }
                },
            ));
        }
    }
    let all = || rows.iter().map(|row| (row, &players[row.training]));
    let intervals = || rows.iter().map(|row| row.result?.interval);
    Frame::default()
        .wholes("training", all().map(|(row, _)| Some(row.training)))
        .wholes("cell", all().map(|(_, player)| Some(player.cells[0])))
        .numbers("practice", all().map(|(_, player)| Some(player.regimen.practice)))
        .texts("teacher", all().map(|(_, player)| player.regimen.teacher.as_deref()))
        .wholes("checkpoint", all().map(|(row, _)| Some(row.checkpoint + 1)))
        .wholes("games", all().map(|(row, of)| Some(of.training.checkpoints[row.checkpoint].games)))
        .flags("kept", all().map(|(row, player)| Some(row.checkpoint == player.training.kept)))
        .texts("opponent", all().map(|(row, _)| row.opponent))
        .texts("measure", all().map(|(_, player)| Some(player.measure())))
        .numbers("estimate", all().map(|(row, _)| Some(row.result?.value)))
        .numbers("se", intervals().map(|interval| Some(interval?.se)))
        .numbers("ci_low", intervals().map(|interval| Some(interval?.low)))
        .numbers("ci_high", intervals().map(|interval| Some(interval?.high)))
}

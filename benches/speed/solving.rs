//! Scripts that are solved.

use crate::scripts::{open_spiel, script};
use crate::timing::{Cost, quickest, run};

/// Prints the seconds that OpenSpiel's C++ CFR+ iterates for, and its iterations, until Leduc poker's
/// exploitability is 1e-4. Measuring that is not timed.
const CFR_PLUS: &str = "import pyspiel, sys, time
game = pyspiel.load_game('leduc_poker', {'suit_isomorphism': sys.argv[1] == 'merged'})
solver, seconds, iterations = pyspiel.CFRPlusSolver(game), 0, 0
while not iterations or pyspiel.exploitability(game, solver.average_policy()) > 1e-4:
    start = time.perf_counter()
    for _ in range(25): solver.evaluate_and_update_policy()
    seconds, iterations = seconds + time.perf_counter() - start, iterations + 25
print(seconds, iterations)";

pub fn solvers() {
    let ours = quickest(|| run(&format!("{}method = 'solve'", script("games/leduc")), 1));
    println!("Leduc poker to 1e-4: {ours:.3} s");
    for suits in ["apart", "merged"] {
        if let Some(&[seconds, iterations]) = open_spiel(CFR_PLUS, &[suits]).as_deref() {
            println!(
                "  OpenSpiel, suits {suits}: {seconds:.1} s for {iterations} iterations, {:.0} times as long",
                seconds / ours
            );
        }
    }
    let Cost { seconds, megabytes } = run(&format!("{}method = 'solve'", script("games/pig")), 1);
    println!("Pig to 100, with its strategy judged: {seconds:.0} s, {megabytes:.0} MB");
    for game in ["reversi", "tricks", "six_dice", "bidding"] {
        let method = if game == "tricks" { "method = 'exact'" } else { "method = 'solve'" };
        let Cost { seconds, megabytes } =
            run(&format!("{}{method}", script(&format!("games/{game}"))), 1);
        println!("giving up on {game}: {seconds:.1} s, {megabytes:.0} MB");
    }
}

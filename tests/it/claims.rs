//! A true claim is seldom said to differ.

use crate::lab::Lab;

/// The level is 1%. The counts are small and skewed, so it may be missed by a little.
#[test]
fn a_true_claim_about_a_rare_event_seldom_differs() {
    let value = 1.0 / 324.0;
    for metric in ["has_triple", "triple_windows"] {
        let seeds = (0..500).map(|seed| {
            let lab = Lab::ran(&format!(
                "game = 'memory'\nseed = {seed}\ntrials = 1200\nfigures = []\nparams = {{ length = 3, symbols = 18 }}
                claims = [{{ source = 's', metric = '{metric}', value = {value} }}]"
            ));
            lab.column("claims", "verdict")
        });
        let differing = seeds.filter(|verdicts| verdicts == &["differs"]).count();
        println!("{metric}: {differing} of 500 differ");
        assert!(differing <= 15, "{metric}: {differing}");
    }
}

#[test]
fn a_true_claim_does_not_differ_from_a_sample_that_never_varied() {
    for (usual, rare, value) in [(0, 1, 0.001), (5, 0, 4.995), (0, 3, 0.003)] {
        let lab = Lab::new(&format!(
            "game = 'g.luau'\ntrials = 50\nclaims = [{{ source = 's', metric = 'score_1', value = {value} }}]"
        ));
        let turn = format!("return {{ if chance(0.001) then {rare} else {usual} }}");
        lab.write("g.luau", format!("return {{ players = 1, turn = function() {turn} end }}"));
        lab.ok("run e.toml");
        assert_eq!(lab.numbers("summary", "se")[0], 0.0);
        assert_eq!(lab.column("claims", "verdict"), ["agrees"]);
    }
}

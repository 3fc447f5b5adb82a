use itertools::Itertools;
use proptest::prelude::*;

use super::axis::Ticks;
use super::*;
use crate::canvas::Lettering;
use crate::canvas::text::{SANS, SERIF};

fn words() -> impl Strategy<Value = String> {
    prop_oneof!["[0-9]{1,4}", "[a-zW<&中 ]{0,20}", "[a-z ]{0,150}"]
}

fn axis() -> impl Strategy<Value = Axis> {
    let numbers = any::<[bool; 3]>().prop_map(|[percent, whole, log]| {
        Ticks::Numbers(Numbers { percent, whole, log, ..Numbers::default() })
    });
    let names = prop_oneof![
        prop::collection::vec(words(), 1..12),
        prop::collection::vec("[0-9]{1,3}", 1..90)
    ]
    .prop_map(Ticks::Names);
    (words(), prop_oneof![numbers, names]).prop_map(|(title, ticks)| Axis { title, ticks })
}

prop_compose! {
    fn chart()(
        (x, y, title) in (axis(), axis(), prop::option::of(words())),
        (panels, keys) in (prop::collection::vec(words(), 1..6), prop::collection::vec(words(), 0..8)),
        values in prop::collection::vec(prop_oneof![0.0..1.0, -1e4..1e4, Just(0.0), 0.0..1e-12, 1e15..1e18], 0..4),
        (width, height) in (141.0..600.0, prop::option::of(141.0..400.0)),
        (is_serif, has_separate_axes) in any::<(bool, bool)>(),
    ) -> Chart {
        let marks = values.iter().map(|&value| Mark::Dot((value, value), Ink::Series(0))).collect_vec();
        let panels = panels.into_iter().enumerate().map(|(number, title)| Panel { title, marks: marks[number.min(marks.len())..].to_vec() }).collect();
        let legend = keys.into_iter().enumerate().map(|(index, text)| LegendEntry { text, ink: Ink::Series(index), line: true, dot: true }).collect();
        Chart { title, x, y, panels, legend, width, height, has_separate_axes, font: if is_serif { SERIF.clone() } else { SANS.clone() }, ..Chart::default() }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(1000))]

    #[test]
    fn no_label_is_cut_off_or_meets_another(chart in chart()) {
        let canvas = chart.draw();
        for label in canvas.labels() {
            let [from, to] = label.bounds(&canvas.font);
            prop_assert!(from.0 >= 0.0 && from.1 >= 0.0 && to.0 <= canvas.width && to.1 <= canvas.height, "{label:?} is cut off");
        }
        for (a, b) in canvas.labels().collect_vec().into_iter().tuple_combinations() {
            let ([a0, a1], [b0, b1]) = (a.bounds(&canvas.font), b.bounds(&canvas.font));
            prop_assert!(a1.0 <= b0.0 || b1.0 <= a0.0 || a1.1 <= b0.1 || b1.1 <= a0.1, "{a:?} meets {b:?}");
        }
        let svg = canvas.svg(Lettering::Outlines);
        prop_assert!(roxmltree::Document::parse(&svg).is_ok() && !svg.contains("NaN"));
    }
}

#[test]
fn a_logarithmic_axis_leaves_out_what_it_cannot_place_and_says_so() {
    let (ink, line) = (Ink::Series(0), vec![(1.0, 2.0), (2.0, -0.25), (3.0, 1.0), (4.0, 5.0)]);
    let marks = vec![
        Mark::Dot(line[1], ink),
        Mark::Line(line, ink),
        Mark::Level(0.0, Ink::Guide),
        Mark::Whisker((3.0, 0.0), (3.0, 2.0), ink),
    ];
    let axis = |log| Axis::of_numbers("", Numbers { log, ..Numbers::default() });
    let panels = vec![Panel { title: String::new(), marks }];
    let mut chart = Chart { x: axis(false), y: axis(true), panels, ..Chart::default() };
    let notes = chart.fit_axes();
    assert!(
        notes[0].contains("leaves out 1 point ") && notes[1].contains("runs to the edge"),
        "{notes:?}"
    );
    assert_eq!(
        chart.marks().map(Mark::points).collect_vec(),
        [vec![(1.0, 2.0)], vec![(3.0, 1.0), (4.0, 5.0)], vec![(3.0, 0.0), (3.0, 2.0)]]
    );
}

#[test]
fn a_range_leaves_out_what_lies_beyond_it() {
    let marks = [0.1, 0.5, 0.9].map(|y| Mark::Dot((1.0, y), Ink::Series(0))).into();
    let panels = vec![Panel { title: String::new(), marks }];
    let mut chart =
        Chart { y: Axis::default().within(Some((0.2, 0.6))), panels, ..Chart::default() };
    assert_eq!(chart.fit_axes(), ["the axes have no place for 2 points"]);
    assert_eq!(chart.marks().flat_map(Mark::points).collect_vec(), [(1.0, 0.5)]);
}

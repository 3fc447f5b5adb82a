use proptest::prelude::*;

use super::*;
use crate::input::{Problem, Source};

fn parse(text: &str) -> Result<Formula, Problem> {
    Formula::parse(text, &Source::new("f", text).place(0..text.len()))
}

#[derive(Clone, Copy)]
enum Arithmetic {
    Binary,
    Decimal,
}

/// `x` is 3, `word` is the text "bag", and any other name is missing.
fn run(text: &str, arithmetic: Arithmetic) -> Result<(f64, Type), Problem> {
    let formula = parse(text)?;
    let (inputs, types): (Vec<_>, Vec<_>) = (formula.names().iter())
        .map(|name| match name.text.as_str() {
            "x" => (Input::Column(&[3.0]), Type::Whole),
            "word" => (Input::Constant(text_code("bag")), Type::Text),
            _ => (Input::Constant(f64::NAN), Type::Whole),
        })
        .unzip();
    let result = formula.check(&types)?;
    let first = |input: &Input<'_>| match *input {
        Input::Constant(value) => value,
        Input::Column(column) => column[0],
    };
    Ok((
        match arithmetic {
            Arithmetic::Binary => formula.over_columns(&inputs, 1)[0],
            Arithmetic::Decimal => {
                formula.as_typed(&inputs.iter().map(first).collect::<Vec<_>>()).value
            }
        },
        result,
    ))
}

#[test]
fn values_and_types() {
    use Type::*;
    for (text, expected) in [
        ("1 + 2 * x", (7.0, Whole)),
        ("(1 + 2) * x", (9.0, Whole)),
        ("10 - x - 2", (5.0, Whole)),
        ("12 / x / 2", (2.0, Real)),
        ("-x^2", (-9.0, Real)),
        ("2^x^2", (512.0, Real)),
        ("2^-1 * 4", (2.0, Real)),
        ("-x % 2", (1.0, Whole)),
        ("1e2 + .5", (100.5, Real)),
        ("not x > 5 and x < 2 or true", (1.0, Truth)),
        ("!(x == 3) || x != 3", (0.0, Truth)),
        ("(x > 1) + (x > 2)", (2.0, Whole)),
        ("(x > 1) == (x > 2)", (1.0, Truth)),
        ("max(1, x, 2) + MIN(x, 0.5)", (3.5, Real)),
        ("if(x >= 3, 1, gone)", (1.0, Whole)),
        ("word == 'Bag' and word != \"plain\"", (1.0, Truth)),
        ("coalesce(gone <= 10, false)", (0.0, Truth)),
        ("missing(gone) and missing(1 / 0)", (1.0, Truth)),
        ("gone > 1 or x > 1", (1.0, Truth)),
        ("gone > 1 and x < 1", (0.0, Truth)),
        ("missing(nothing + android)", (1.0, Truth)),
    ] {
        assert_eq!(run(text, Arithmetic::Binary).unwrap(), expected, "{text}");
    }
}

#[test]
fn a_missing_operand_makes_a_missing_result() {
    for text in [
        "gone + 1",
        "gone < 1",
        "min(gone, 1)",
        "gone ^ 0",
        "gone > 1 and true",
        "if(gone > 1, 1, 1)",
        "sqrt(-x)",
        "if(x > 5, x, null)",
    ] {
        assert!(run(text, Arithmetic::Binary).unwrap().0.is_nan(), "{text}");
    }
}

#[test]
fn a_fault_of_arithmetic_is_told_from_a_null() {
    let undefined = |text: &str| {
        let (formula, inputs) = (parse(text).unwrap(), [Input::Column(&[0.0, 0.0, 2.0, f64::NAN])]);
        formula.count_undefined(&inputs, &formula.over_columns(&inputs, 4))
    };
    for text in
        ["1 / x", "x / x + 1", "ln(x) > 0", "if(1 / x > 0, 1, null)", "5 % x", "sqrt(x - 1)"]
    {
        assert_eq!(undefined(text), 2, "{text}");
    }
    for text in [
        "x + 1",
        "if(x > 0, 1 / x, null)",
        "coalesce(1 / x, 0)",
        "coalesce(1 / x, null)",
        "x > 0 and 1 / x > 0",
    ] {
        assert_eq!(undefined(text), 0, "{text}");
    }
    assert_eq!(undefined("exp(1000 * x)"), 1);
}

#[test]
fn decimal_arithmetic_is_exact_on_typed_numbers() {
    for text in [
        "0.1 + 0.2 == 0.3",
        "100.1 - 100 == 0.1",
        "x * 0.1 <= 0.3",
        "0.3 % 0.1 == 0",
        "0.3 / 0.1 == x",
    ] {
        assert_eq!(run(text, Arithmetic::Decimal).unwrap().0, 1.0, "{text}");
        assert_eq!(run(text, Arithmetic::Binary).unwrap().0, 0.0, "{text}");
    }
}

#[test]
fn mistakes_are_shown_at_their_column() {
    for (text, expected) in [
        ("x + * 2", "f:1:5: expected a value"),
        ("x = 2", "f:1:3: expected an operator"),
        ("(x + 2", "f:1:7: expected `)`"),
        ("1 + mx(x, 2)", "did you mean `max`?"),
        ("abs(x, 2)", "f:1:1: `abs` cannot take 2 values"),
        ("1 < x < 2", "`and` between two comparisons"),
        ("x > 0,5", "with a point"),
        ("x and true", "needs true or false"),
        ("word + 1", "text cannot be used here"),
        ("1e999", "too large"),
        ("", "expected a value"),
    ] {
        let message = run(text, Arithmetic::Binary).unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn the_deepest_nesting_fits_the_stack() {
    for (open, close, depth) in [("abs(", ")", 40), ("--", "", 999), ("", "^1", 999)] {
        let text = format!("{}x{}", open.repeat(depth), close.repeat(depth));
        assert_eq!(run(&text, Arithmetic::Binary).unwrap().0, 3.0);
    }
    assert!(parse(&"(".repeat(2000)).is_err() && parse(&"-".repeat(100_000)).is_err());
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn any_text_gives_a_value_or_a_located_error(text in r"(x|word|if|min|not|and|é|1|\.|e|'|[-+*/^%<>=!(), ]){0,12}") {
        match run(&text, Arithmetic::Decimal) {
            Ok((value, _)) => prop_assert!(!value.is_infinite()),
            Err(problem) => prop_assert!(problem.to_string().contains("f:1:")),
        }
    }
}

#[test]
fn only_a_weighted_sum_has_weights() {
    // The names are `x`, `y` and `k`, in that order, and `k` is 3.
    let weights = |text: &str| parse(text).unwrap().weights(&[None, None, Some(3.0)]);
    assert_eq!(weights("x - (2*y - x)/4 * k^2 + 7"), Some(vec![3.25, -4.5, 0.0]));
    assert_eq!(weights("-(x + y) * max(k, 1)"), Some(vec![-3.0, -3.0, 0.0]));
    for text in ["x*y + k", "x/y + k", "x + y^k", "x + (y > k)", "x + y/(k - 3)", "x + y + ln(-k)"]
    {
        assert_eq!(weights(text), None, "{text}");
    }
}

#[test]
fn remembered_results_are_those_that_are_worked_out() {
    let formula = "a^b + exp(a) - ln(a) + a % b";
    let formula = Formula::parse(formula, &Source::new("x", formula).place(0..0)).unwrap();
    let column = |period: u32| Vec::from_iter((0..20_000).map(|row| f64::from(row % period) / 8.0));
    let (a, b, program) = (column(97), column(31), formula.compile(&[None; 2]));
    let values = formula.over_columns(&[Input::Column(&a), Input::Column(&b)], a.len());
    for (row, value) in values.into_iter().enumerate() {
        let once = program.run_once(|names| names[..2].copy_from_slice(&[a[row], b[row]]));
        assert_eq!(value.to_bits(), once.to_bits());
    }
}

//! An absolute value of a sum, as MiniZinc states it with two variables of its own.

use fastrand::Rng;

use crate::{options, run, run_all, run_with, solutions};

fn set(values: &[i64]) -> String {
    format!("{{{}}}", Vec::from_iter(values.iter().map(i64::to_string)).join(","))
}

/// `note` is the annotation of the difference and its absolute value.
fn model(rng: &mut Rng, note: &str) -> String {
    let differences = Vec::from_iter((-9..=9).filter(|&value| value == 1 || rng.u8(..16) > 0));
    let magnitudes =
        Vec::from_iter((-1..=rng.i64(2..12)).filter(|&value| value == 1 || rng.u8(..8) > 0));
    let own_weight = [1, -1, -1, 2][rng.usize(..4)];
    format!(
        "var -1..3: x :: output_var; var 0..4: y :: output_var;
         var {}: d {note}; var {}: a {note};
         constraint int_abs(d, a);
         constraint int_lin_eq([{}, {own_weight}, -1], [x, d, y], {});
         solve satisfy;",
        set(&differences),
        set(&magnitudes),
        rng.i64(1..3),
        rng.i64(-2..3),
    )
}

#[test]
fn hidden_variables_give_the_solutions_that_declared_ones_do() {
    let mut restated = 0;
    for seed in 0..500 {
        let [declared, hidden] =
            ["", ":: var_is_introduced"].map(|note| model(&mut Rng::with_seed(seed), note));
        let [mut expected, mut found] = [&declared, &hidden].map(|text| solutions(&run_all(text)));
        expected.sort_unstable();
        found.sort_unstable();
        assert_eq!(found, expected, "{hidden}");

        // Backtracking decides every variable, so its tree is as deep as there are variables.
        let backtracking = options(|options| {
            options.propagation = csp_core::Propagation::Backtracking;
            options.statistics = true;
        });
        restated += usize::from(run_with(&hidden, &backtracking).contains("peakDepth=2\n"));
    }
    assert!(restated > 100, "{restated}");
}

#[test]
fn an_absolute_value_that_is_printed_or_optimised_stays() {
    let model = |note: &str, goal: &str| {
        format!(
            "var 0..5: x :: output_var; var 2..2: y;
             var -5..5: d :: is_defined_var; var {{0,1,3}}: a :: is_defined_var {note};
             constraint int_lin_eq([1, -1, -1], [x, y, d], 0); constraint int_abs(d, a);
             solve {goal};"
        )
    };
    assert_eq!(solutions(&run(model("", "maximize a"))), [[5]]);
    let mut printed = solutions(&run_all(model(":: output_var", "satisfy")));
    printed.sort_unstable();
    assert_eq!(printed, [[1, 1], [2, 0], [3, 1], [5, 3]]);
}

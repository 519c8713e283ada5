//! Variables that are declared with no bounds.

use crate::{run, run_all, solutions, sorted};

#[test]
fn bounds_that_follow_from_the_constraints_need_no_caveat() {
    let cases = [
        ("int_le(5000000000, x); int_lt(x, 5000000002)", vec![5_000_000_000, 5_000_000_001]),
        ("int_lin_eq([1, -3000000000], [x, d], 0)", vec![3_000_000_000, 6_000_000_000]),
        ("int_times(x, x, 49)", vec![-7, 7]),
        ("int_abs(x, d)", vec![-2, -1, 1, 2]),
        ("int_pow(10, 12, x)", vec![1_000_000_000_000]),
        ("array_int_element(d, [7, 9000000000], x)", vec![7, 9_000_000_000]),
        ("int_max(d, -5, x)", vec![1, 2]),
    ];
    for (constraints, expected) in cases {
        let constraints = constraints.replace("; ", "; constraint ");
        let text = format!(
            "var int: x :: output_var; var 1..2: d; constraint {constraints}; solve satisfy;"
        );
        let printed = run_all(text);
        assert_eq!(sorted(solutions(&printed).concat()), expected, "{constraints}");
        assert!(printed.ends_with("----------\n==========\n"), "{constraints}: {printed}");
    }
}

#[test]
fn bounds_pass_along_a_chain_in_any_order() {
    let text = "var int: a :: output_var; var int: b; var int: c; var 1..100000: d;
                constraint int_times(b, 1000, a); constraint int_plus(c, d, b);
                constraint int_times(d, d, c); solve :: int_search([d], input_order, indomain_max) maximize a;";
    assert_eq!(run(text), "a = 10000100000000;\n----------\n==========\n");
}

#[test]
fn a_verdict_that_rests_on_assumed_bounds_says_so() {
    let caveat = |range| {
        format!(
            "% warning: `x` is unbounded and was assumed to lie in {range}; \
             the search says nothing of values beyond\n"
        )
    };
    let best = run("var int: x :: output_var; constraint int_le(3, x);
                    solve :: int_search([x], input_order, indomain_max) maximize x;");
    assert_eq!(
        best,
        format!("x = 2147483650;\n----------\n{}==========\n", caveat("3..2147483650"))
    );

    let none = run("var int: x; constraint int_eq_reif(x, 5000000000, true); solve satisfy;");
    assert_eq!(none, caveat("-2147483647..2147483647") + "=====UNSATISFIABLE=====\n");
}

#[test]
fn views_whose_assumed_bounds_do_not_meet_say_so() {
    let printed =
        run("var int: x; var int: y; constraint int_plus(x, 4294967296, y); solve satisfy;");
    assert!(printed.starts_with("% warning: `x` is unbounded"), "{printed}");
}

#[test]
fn a_solution_needs_no_caveat() {
    let text = "var int: x :: output_var; constraint int_lt(5000000000, x); solve satisfy;";
    assert_eq!(run(text), "x = 5000000001;\n----------\n");
}

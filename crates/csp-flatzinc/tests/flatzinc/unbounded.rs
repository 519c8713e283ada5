//! Variables that are declared with no bounds.

use crate::cases::words;
use crate::{options, run, run_all, run_with, solutions, sorted};

/// The calls, over as many of the unbounded `x`, `y`, `z` and `w`, the Booleans `p` and `q`, and
/// `d` in `1..3` as they name. The first of those is printed.
fn model(calls: &str, goal: &str) -> String {
    let words: Vec<&str> = words(calls).collect();
    let variables = [
        ("x", "int"),
        ("y", "int"),
        ("z", "int"),
        ("w", "int"),
        ("p", "bool"),
        ("q", "bool"),
        ("d", "1..3"),
    ];

    let mut text = String::new();
    for (name, domain) in variables {
        if words.contains(&name) {
            let annotation = if text.is_empty() { " :: output_var" } else { "" };
            text += &format!("var {domain}: {name}{annotation}; ");
        }
    }
    for call in calls.split(';') {
        text += &format!("constraint {call};");
    }
    text + &format!(" solve {goal};")
}

#[test]
fn bounds_that_follow_from_the_constraints_need_no_caveat() {
    let cases = [
        ("int_le(5000000000, x); int_lt(x, 5000000002)", vec![5_000_000_000, 5_000_000_001]),
        (
            "int_lin_eq([1, -3000000000], [x, d], 0)",
            vec![3_000_000_000, 6_000_000_000, 9_000_000_000],
        ),
        ("int_times(x, x, 49)", vec![-7, 7]),
        ("int_abs(x, d)", vec![-3, -2, -1, 1, 2, 3]),
        ("int_pow(10, 12, x)", vec![1_000_000_000_000]),
        ("array_int_element(d, [7, 9000000000], x)", vec![7, 9_000_000_000]),
        ("int_max(d, -5, x)", vec![1, 2, 3]),
        ("int_plus(x, y, 10); int_plus(y, 2, x)", vec![6]),
        ("int_times(x, y, 4); int_le(0, y)", vec![1, 2, 4]),
        ("int_times(x, d, y); int_times(y, d, 4)", vec![1, 4]),
        ("int_div(x, 2, -4)", vec![-9, -8]),
        ("int_pow(2, x, 1024)", vec![10]),
        ("int_eq_reif(x, 5000000000, true)", vec![5_000_000_000]),
        ("int_le_reif(x, 4, false); set_in_reif(x, 7..9, false); int_lt(x, 10)", vec![5, 6]),
        ("int_eq_imp(x, -900, p); int_eq_imp(x, 70000, q); bool_or(p, q)", vec![-900, 70000]),
        (
            "array_var_int_element(d, [y, 4, 5], x); int_lt(y, z); int_lt(z, 9); int_lt(6, y)",
            vec![4, 5, 7],
        ),
    ];
    for (constraints, expected) in cases {
        let printed = run_all(model(constraints, "satisfy"));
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
fn the_result_of_a_long_product_bounds_each_part_of_it() {
    let mut text = String::from("var 1..20: x0 :: output_var; var int: p0 = x0;");
    for index in 1..20 {
        let before = index - 1;
        text += &format!(
            "var 1..20: x{index} :: output_var; var int: p{index};
             constraint int_times(p{before}, x{index}, p{index}); constraint int_le(x{before}, x{index});"
        );
    }
    let printed = run_all(text + "constraint int_eq(p19, 12); solve satisfy;");
    let factors = solutions(&printed).into_iter().map(|solution| solution[17..].to_vec()).collect();
    assert_eq!(sorted(factors), [[1, 1, 12], [1, 2, 6], [1, 3, 4], [2, 2, 3]]);
    assert!(printed.ends_with("==========\n"));
}

#[test]
fn a_contradiction_that_needs_no_bounds_is_proved() {
    let cases = [
        "int_ne(x, x)",
        "int_lt(x, y); int_lt(y, z); int_le(z, x)",
        "int_lin_eq([1, -2], [x, y], 0); int_lin_eq([1, -2], [x, z], 1)",
        "int_times(x, x, y); int_lt(y, 0)",
        "int_abs(x, -1)",
        "int_lt_imp(x, y, p); int_lt_imp(z, y, q); bool_or(p, q); int_le(y, x); int_le(y, z)",
        "int_le(d, x); csp_all_different([1, 2, 3, d])",
        "int_le(d, x); bool_xor(p, q); int_eq_reif(d, 1, p); int_le_reif(d, 1, q)",
    ];
    for calls in cases {
        assert_eq!(run(model(calls, "satisfy")), "=====UNSATISFIABLE=====\n", "{calls}");
    }
}

#[test]
fn an_optimum_is_proved_once_a_solution_bounds_the_rest() {
    let cases = [
        (
            "int_plus(y, z, x); int_le(0, y); int_le(0, z); int_lin_le([-3, -5], [y, z], -9001)",
            "minimize",
            1801,
        ),
        ("int_abs(y, z); int_plus(w, 700, y); int_abs(w, d); int_plus(z, d, x)", "minimize", 700),
        (
            "int_max(y, z, x); int_lin_le([-1, -1], [y, z], -5000000001)",
            "minimize",
            2_500_000_001_i64,
        ),
        (
            "int_lin_eq([1, -3, -2], [x, y, z], 0); int_lin_le([1, 1], [y, z], 4); int_lin_le([1, -1], [y, z], 2)",
            "maximize",
            11,
        ),
        ("int_le_imp(x, 300, p); int_le_imp(x, 200, q); bool_or(p, q)", "maximize", 300),
        ("int_times(y, y, x); int_le(1000, y)", "minimize", 1_000_000),
        ("int_le(x, 5); int_lt(y, z)", "maximize", 5),
    ];
    for (calls, goal, best) in cases {
        let expected = format!("x = {best};\n----------\n==========\n");
        assert_eq!(run(model(calls, &format!("{goal} x"))), expected, "{calls}");
    }
}

#[test]
fn a_far_solution_is_found() {
    let cases = [
        ("int_lin_eq([1, -1], [x, y], 5000000000); int_le(0, y)", 5_000_000_000),
        (
            "int_lin_eq([1, -1], [x, y], 4000000000000000000); int_le(0, y)",
            4_000_000_000_000_000_000,
        ),
        (
            "int_times(y, z, x); int_le(3000000000, y); int_le(3000000000, z)",
            9_000_000_000_000_000_000,
        ),
    ];
    for (calls, least) in cases {
        let printed = run(model(calls, "satisfy"));
        assert!(solutions(&printed)[0][0] >= least && printed.ends_with("--\n"), "{printed}");
    }
}

#[test]
fn the_edge_of_64_bits_proves_nothing() {
    let caveat = format!(
        "% warning: `x` was searched in 3..{}, and nothing was proved of values beyond; \
         give it a domain to get a verdict\n",
        i64::MAX
    );
    for text in [
        model("int_le(3, x)", "maximize x"),
        "var 3..infinity: x :: output_var; solve maximize x;".into(),
    ] {
        assert_eq!(run(&text), format!("x = {};\n----------\n{caveat}", i64::MAX));
        assert!(solutions(&run_all(text)).is_sorted_by(|one, next| one < next));
    }

    let beyond = [
        "int_lt(9223372036854775807, x)",
        "int_lt(x, -9223372036854775808)",
        "int_times(y, y, x); int_le(4000000000, y)",
        "int_pow(10, 30, x)",
        "int_lin_eq([1, -9223372036854775807], [x, y], 0); int_le(2, y)",
        "set_in_reif(x, -9223372036854775808..9223372036854775807, false)",
    ];
    for calls in beyond {
        assert!(run(model(calls, "satisfy")).ends_with("verdict\n=====UNKNOWN=====\n"), "{calls}");
    }
}

#[test]
fn widening_is_never_refused_for_overflow() {
    let max = i64::MAX;
    let cases = [
        format!("int_lin_le([{max}, -{max}, {}], [x, y, z], 1)", max - 1),
        "int_times(x, y, z); int_times(z, z, w); int_lt(1, w)".into(),
        "int_div(x, y, z); int_abs(z, w); int_plus(x, w, -9)".into(),
        "csp_circuit_reif([x, y], 5, p); array_int_element_reif(z, [1], w, q)".into(),
    ];
    for calls in cases {
        assert_eq!(solutions(&run(model(&calls, "satisfy"))).len(), 1, "{calls}");
    }
}

#[test]
fn no_solution_is_listed_twice() {
    let limited = options(|options| options.solution_limit = Some(5000));
    for calls in ["int_ne(x, 0)", "int_le(x, y)", "int_times(x, 3, y)"] {
        let mut found = sorted(solutions(&run_with(model(calls, "satisfy"), &limited)));
        found.dedup();
        assert_eq!(found.len(), 5000, "{calls}");
    }

    // Each is found again in every later round, with another value of the hidden `y`.
    let printed = run_all(model(
        "set_in(x, 1..3); int_pow(1000, x, z); int_le(z, y); int_ne(w, y)",
        "satisfy",
    ));
    assert_eq!(sorted(solutions(&printed)), [[1], [2], [3]]);
}

//! `goal_hierarchy`: several objectives in order.

use std::time::Duration;

use csp_core::{Learning, Propagation, Traversal};
use csp_flatzinc::{Options, Program};

use crate::{options, run, run_all, run_with, solutions, statistic, too_hard};

const COMPLETE: &str = "----------\n==========\n";

/// Two digits whose sum is at most 12, and whether the first is less.
fn digits(goals: &str, solve: &str) -> String {
    format!(
        "var 0..9: a :: output_var; var 0..9: b :: output_var; var bool: less;
         constraint int_lin_le([1, 1], [a, b], 12); constraint int_lt_reif(a, b, less);
         solve :: goal_hierarchy([{goals}]) {solve};"
    )
}

#[test]
fn each_goal_breaks_the_ties_of_those_before_it() {
    let cases = [
        ("int_max_goal(a), int_max_goal(b)", "satisfy", [9, 3]),
        ("max_goal(b), max_goal(a)", "satisfy", [3, 9]),
        ("max_goal(a), int_min_goal(b)", "satisfy", [9, 0]),
        ("min_goal(7), max_goal(true), min_goal(a), max_goal(b)", "satisfy", [0, 9]),
        ("sat_goal(less), max_goal(a), max_goal(b)", "satisfy", [5, 7]),
        ("max_goal(a), min_goal(a), max_goal(b)", "satisfy", [9, 3]),
        ("max_goal(a)", "maximize b", [3, 9]),
    ];
    for (goals, solve, expected) in cases {
        let printed = run(digits(goals, solve));
        assert_eq!(solutions(&printed), [expected], "{goals}");
        assert!(printed.ends_with(COMPLETE), "{goals}");
    }
}

#[test]
fn one_goal_is_an_objective_and_none_is_no_objective() {
    assert_eq!(run_all(digits("max_goal(a)", "satisfy")), run_all(digits("", "maximize a")));
    assert_eq!(solutions(&run_all(digits("", "satisfy"))).len(), 79);
}

#[test]
fn the_flags_for_printing_treat_it_as_an_optimisation() {
    let text = digits("max_goal(a), max_goal(b)", "satisfy");
    let printed = run_all(&text);
    let improving = solutions(&printed);
    assert!(improving.len() > 2 && improving.is_sorted_by(|earlier, later| earlier < later));
    assert!(printed.ends_with(&format!("a = 9;\nb = 3;\n{COMPLETE}")), "{printed}");
    assert_eq!(run_with(&text, &options(|options| options.intermediate = true)), printed);

    for limit in 1..improving.len() {
        let cut = run_with(&text, &options(|options| options.solution_limit = Some(limit as u64)));
        assert_eq!(solutions(&cut), improving[..limit]);
        assert!(cut.ends_with("----------\n"), "{cut}");
    }

    let with_statistics = run_with(&text, &options(|options| options.statistics = true));
    let figures = ["solutions", "objective", "objectiveBound"];
    let figures = figures.map(|name| statistic(&with_statistics, name));
    assert_eq!(figures, [improving.len() as f64, 9.0, 9.0]);
}

#[test]
fn a_time_limit_in_any_goal_leaves_no_verdict() {
    let hard = |goals: &str| {
        let limited = options(|options| {
            options.statistics = true;
            options.time_limit = Some(Duration::from_millis(1500));
        });
        let solve = format!(":: goal_hierarchy([{goals}]) satisfy");
        let text = format!("var 1..3: easy;\n{}", too_hard().replace("minimize most", &solve));
        let printed = run_with(text, &limited);
        assert!(printed.starts_with("most = 30;\n----------\n%"), "{printed}");
        ["objective", "objectiveBound"].map(|name| statistic(&printed, name))
    };
    assert_eq!(hard("max_goal(easy), min_goal(most)"), [3.0, 3.0]);
    let [best, bound] = hard("min_goal(most), max_goal(easy)");
    assert!(best == 30.0 && bound < best);
}

/// The ways of searching that a hierarchy must be right in.
fn searches() -> Vec<Options> {
    vec![
        Options::default(),
        options(|options| options.threads = 2),
        options(|options| options.free_search = true),
        options(|options| options.learning = Learning::Always),
        options(|options| options.learning = Learning::Never),
        options(|options| options.propagation = Propagation::ForwardChecking),
        options(|options| options.traversal = Traversal::LimitedDiscrepancy),
    ]
}

#[test]
fn random_hierarchies_agree_with_brute_force() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let weights = [(); 3].map(|()| rng.i64(-4..=4));
        let total = rng.i64(-6..=6);
        let signs = [(); 3].map(|()| if rng.bool() { 1 } else { -1 });
        let goals = [0, 1, 2].map(|index| {
            format!("{}_goal(x{index})", if signs[index] == 1 { "min" } else { "max" })
        });
        let text = format!(
            "var -3..3: x0 :: output_var; var -3..3: x1 :: output_var; var -3..3: x2 :: output_var;
             constraint int_lin_eq({weights:?}, [x0, x1, x2], {total}); constraint int_ne(x0, x2);
             solve :: goal_hierarchy([{}]) satisfy;",
            goals.join(", ")
        );

        // Every three values in -3..3, as the digits of a number in base 7.
        let all = (0..343).map(|code| vec![code / 49 - 3, code / 7 % 7 - 3, code % 7 - 3]);
        let holds = |x: &Vec<i64>| {
            x[0] != x[2] && (0..3).map(|index| weights[index] * x[index]).sum::<i64>() == total
        };
        let best = all.filter(holds).min_by_key(|x| [0, 1, 2].map(|index| signs[index] * x[index]));
        let verdict = if best.is_some() { COMPLETE } else { "=====UNSATISFIABLE=====\n" };

        for options in searches() {
            let printed = run_with(&text, &options);
            assert_eq!(solutions(&printed).first(), best.as_ref(), "{text}\n{options:?}");
            assert!(printed.ends_with(verdict), "{text}\n{options:?}");
        }
    }
}

#[test]
fn goals_may_lie_beyond_the_first_ranges_of_unbounded_variables() {
    let unbounded = |constraints: &str, goals: &str| {
        run(format!(
            "var int: x :: output_var; var int: y :: output_var; var bool: p; var bool: q;
             {constraints} solve :: goal_hierarchy([{goals}]) satisfy;"
        ))
    };
    let y_has_two_values = "constraint int_le(5, x); constraint bool_clause([p, q], []);
        constraint int_eq_reif(y, 3, p); constraint int_eq_reif(y, 9000, q);";
    let printed = unbounded(y_has_two_values, "min_goal(x), max_goal(y)");
    assert_eq!(printed, format!("x = 5;\ny = 9000;\n{COMPLETE}"));
    let printed = unbounded(y_has_two_values, "max_goal(y), min_goal(x)");
    assert_eq!(printed, format!("x = 5;\ny = 9000;\n{COMPLETE}"));

    let both_from_five = "constraint int_le(5, x); constraint int_le(5, y);";
    let printed = unbounded(both_from_five, "min_goal(x), max_goal(y)");
    assert_eq!(solutions(&printed), [[5, i64::MAX]]);
    assert!(!printed.contains("=========="), "{printed}");
}

#[test]
fn a_goal_that_cannot_be_followed_is_refused_by_name() {
    let cases = [
        ("max_goal(a), float_min_goal(2.0)", "the goal `float_min_goal` is not supported"),
        ("my_goal(a)", "the goal `my_goal` is not supported"),
        ("min_goal(2.0)", "the objective of `min_goal` must be `var int`"),
        ("min_goal(a, b)", "`min_goal` takes one variable"),
        ("3", "expected a goal"),
        ("min_goal(a)]) :: goal_hierarchy([min_goal(b)", "a second `goal_hierarchy`"),
        ("min_goal(a), max_goal(-9223372036854775808)", "cannot maximise what may be"),
    ];
    for (goals, cause) in cases {
        let program = Program::parse(digits(goals, "satisfy"));
        let error = program.and_then(|program| program.compile(&Options::default())).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

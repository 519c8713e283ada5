//! Flags, verdicts and search annotations.

use std::time::Duration;

use crate::{
    KNAPSACK, QUEENS, options, run, run_all, run_with, solutions, sorted, statistic, too_hard,
};

fn values_in_order(domain: &str, choice: &str) -> Vec<i64> {
    let search = format!("int_search([x], input_order, {choice}, complete)");
    solutions(&run_all(format!("var {domain}: x :: output_var; solve :: {search} satisfy;")))
        .concat()
}

#[test]
fn each_value_order_is_followed() {
    let orders = [
        ("indomain", [-3, -2, 0, 1, 9]),
        ("indomain_min", [-3, -2, 0, 1, 9]),
        ("indomain_max", [9, 1, 0, -2, -3]),
        ("indomain_middle", [1, 0, -2, -3, 9]),
        ("indomain_median", [0, -2, 1, -3, 9]),
        ("indomain_split", [-3, -2, 0, 1, 9]),
        ("indomain_reverse_split", [9, 1, 0, -2, -3]),
        ("indomain_interval", [-3, -2, 0, 1, 9]),
        ("outdomain_min", [9, 1, 0, -2, -3]),
        ("outdomain_max", [-3, -2, 0, 1, 9]),
        ("outdomain_median", [9, -3, 1, -2, 0]),
    ];
    for (choice, expected) in orders {
        assert_eq!(values_in_order("{-3, -2, 0, 1, 9}", choice), expected, "{choice}");
    }
}

#[test]
fn splitting_orders_divide_as_they_should() {
    let depth_of_first = |choice: &str| {
        let values: Vec<String> =
            (1..=64).filter(|&value| value != 3).map(|value| value.to_string()).collect();
        let text = format!(
            "var {{{}}}: x; solve :: int_search([x], input_order, {choice}) satisfy;",
            values.join(",")
        );
        statistic(&run_with(text, &options(|options| options.statistics = true)), "peakDepth")
    };
    let choices = ["indomain_min", "indomain_interval", "indomain_reverse_split", "outdomain_max"];
    assert_eq!(choices.map(depth_of_first), [1.0, 2.0, 6.0, 62.0]);
}

#[test]
fn each_variable_order_is_followed() {
    let domains = ["2..4", "3..4", "2..7", "1..4", "{5, 6, 8}", "{2, 6, 7}", "2..5"];
    let mut text = String::new();
    for (index, domain) in domains.iter().enumerate() {
        text += &format!("var {domain}: x{index} :: output_var;\n");
    }
    text += "var 0..9: y; var 0..9: z; constraint int_le(y, x6); constraint int_le(z, x6);";
    let orders = [
        ("input_order", 0),
        ("first_fail", 1),
        ("most_constrained", 1),
        ("anti_first_fail", 2),
        ("smallest", 3),
        ("largest", 4),
        ("max_regret", 5),
        ("occurrence", 6),
    ];
    for (selection, expected) in orders {
        let search = format!("int_search([x0, x1, x2, x3, x4, x5, x6], {selection}, indomain_min)");
        let found = solutions(&run_all(format!("{text} solve :: {search} satisfy;")));
        // The variable of the first decision is the last to leave its first value.
        let first_change =
            |var: &usize| found.iter().position(|solution| solution[*var] != found[0][*var]);
        assert_eq!((0..7).max_by_key(first_change), Some(expected), "{selection}");
    }
}

#[test]
fn a_view_is_searched_by_its_own_values() {
    let text = "var 1..3: x; var int: y :: output_var; var bool: p; var bool: q :: output_var;
                constraint int_plus(x, y, 10); constraint bool_not(p, q);
                solve :: seq_search([bool_search([q, true], input_order, indomain_max),
                                     int_search([5, y, x], input_order, indomain_min)]) satisfy;";
    assert_eq!(solutions(&run_all(text)), [[7, 1], [8, 1], [9, 1], [7, 0], [8, 0], [9, 0]]);
}

#[test]
fn free_search_starts_with_the_annotation_and_is_not_held_to_it() {
    let free = options(|options| {
        options.free_search = true;
        options.time_limit = Some(Duration::from_secs(60));
    });
    let text = "var 1..9: x :: output_var; solve :: int_search([x], input_order, indomain_median) satisfy;";
    assert_eq!(run_with(text, &free), "x = 5;\n----------\n");

    // Held to it, the search would find each of a trillion improvements.
    let text = "var 1..1000000000000: x :: output_var;
        solve :: int_search([x], input_order, indomain_min) maximize x;";
    assert_eq!(run_with(text, &free), "x = 1000000000000;\n----------\n==========\n");
}

#[test]
fn a_seed_decides_the_random_order() {
    let text = "var 1..30: x :: output_var; solve :: int_search([x], input_order, indomain_random) satisfy;";
    let order = |seed| {
        let seeded = options(|options| {
            options.all_solutions = true;
            options.seed = seed;
        });
        run_with(text, &seeded)
    };
    assert_eq!(order(1), order(1));
    assert_ne!(order(1), order(2));
}

#[test]
fn hidden_variables_are_completed_once_and_must_be_satisfiable() {
    let text =
        "var 1..4: x :: output_var; var 1..4: a; var 1..4: b :: var_is_introduced; var 1..4: c;
                constraint int_le(a, x); constraint int_le(b, x); constraint int_le(c, x);
                constraint csp_all_different([a, b, c]); solve satisfy;";
    assert_eq!(sorted(solutions(&run_all(text))), [[3], [4]]);
}

#[test]
fn a_hidden_variable_keeps_its_place_in_the_annotation() {
    let text = "var 1..3: x :: output_var; var 1..3: hidden; constraint int_le(hidden, x);
                solve :: int_search([hidden, x], input_order, indomain_median) satisfy;";
    assert_eq!(solutions(&run_all(text))[..3], [[2], [3], [2]]);
}

#[test]
fn what_the_annotation_leaves_open_is_completed_at_its_best() {
    let text = "var 1..3: x; var bool: met :: var_is_introduced; var 0..9: slack;
                var 0..1000: worth :: output_var;
                constraint int_le_imp(slack, x, met);
                var 0..1: bonus :: var_is_introduced; constraint bool2int(met, bonus);
                constraint int_lin_le([1, -500, -10], [worth, bonus, x], 0);
                solve :: int_search([x], input_order, indomain_min) maximize worth;";
    assert_eq!(solutions(&run_all(text)), [[510], [520], [530]]);
}

#[test]
fn only_a_complete_search_says_so() {
    let limited =
        |limit| run_with(QUEENS, &options(|options| options.solution_limit = Some(limit)));
    assert_eq!(run(QUEENS), "column = array1d(1..4, [2, 4, 1, 3]);\n----------\n");
    assert_eq!(limited(1), run(QUEENS));
    assert_eq!(limited(3), run_all(QUEENS));
    assert!(limited(3).ends_with("==========\n"));
}

#[test]
fn one_solution_is_not_all_if_an_introduced_variable_is_printed() {
    for notes in [":: var_is_introduced", ":: is_defined_var"] {
        let text = format!("var bool: b {notes} :: output_var; solve satisfy;");
        assert_eq!(run(&text), "b = false;\n----------\n");
        assert_eq!(sorted(solutions(&run_all(text))), [[0], [1]]);
    }
}

#[test]
fn a_search_among_warm_starts_is_followed() {
    let text = "var 1..3: x :: output_var; solve :: warm_start_array([warm_start([x], [2]),
                warm_start_array([int_search([x], input_order, indomain_max)])]) satisfy;";
    assert_eq!(solutions(&run_all(text)), [[2], [3], [1]]);
}

#[test]
fn a_warm_start_is_repaired() {
    let text = "var 1..9: x :: output_var; var 1..9: y :: output_var; var bool: b :: output_var;
                constraint int_lt(x, y);
                solve :: warm_start([x, y], [8, 12]) :: warm_start([b], [true]) satisfy;";
    assert_eq!(solutions(&run(text)), [[8, 9, 1]]);
}

#[test]
fn the_first_hint_for_a_variable_counts() {
    let cases = [
        ("warm_start_array([warm_start([x, y], [4, 2]), warm_start([x, y], [3, 3])])", [4, 2]),
        ("seq_search([warm_start([y], [2]), warm_start([x, y], [3, 3])])", [3, 2]),
        ("warm_start([x, x, y], [4, 5, 2])", [4, 2]),
        ("warm_start([above_x, x, y], [5, 2, 2])", [4, 2]),
        ("warm_start([7, fixed, x, y], [1, 1, 4, 2])", [4, 2]),
        ("warm_start([x, y], [4])", [4, 1]),
        ("warm_start([x], [4, 2])", [4, 1]),
    ];
    for (annotation, expected) in cases {
        let text = format!(
            "var 1..5: x :: output_var; var 1..5: y :: output_var; var 2..6: above_x; var 3..3: fixed;
             constraint int_plus(x, 1, above_x); solve :: {annotation} satisfy;"
        );
        assert_eq!(solutions(&run(&text)), [expected], "{annotation}");
        assert_eq!(solutions(&run_all(&text))[0], expected, "{annotation}");
    }
}

#[test]
fn a_gap_gives_no_verdict_and_the_statistics_have_the_bound_and_the_log() {
    let with_gap = options(|options| {
        options.gap_limit = 0.99;
        options.statistics = true;
    });
    let output = run_with(too_hard(), &with_gap);
    assert!(output.starts_with("most = 30;\n----------\n%"), "{output}");
    assert!(output.contains(": objectiveBound=1\n") && output.contains(": log="), "{output}");
}

#[test]
fn optimisation_prints_its_best_or_each_improvement() {
    let first = [1, 0, 0, 9];
    let best = [0, 1, 1, 11];
    assert_eq!(solutions(&run(KNAPSACK)), [best]);
    assert!(run(KNAPSACK).ends_with("----------\n==========\n"));
    assert_eq!(solutions(&run_all(KNAPSACK)), [first, best]);
    assert_eq!(
        run_with(KNAPSACK, &options(|options| options.intermediate = true)),
        run_all(KNAPSACK)
    );

    let one = run_with(KNAPSACK, &options(|options| options.solution_limit = Some(1)));
    assert_eq!(solutions(&one), [first]);
    assert!(one.ends_with("----------\n"));
}

#[test]
fn a_stopped_search_claims_nothing() {
    let within = |time| run_with(too_hard(), &options(|options| options.time_limit = Some(time)));
    assert_eq!(within(Duration::ZERO), "=====UNKNOWN=====\n");
    assert_eq!(within(Duration::from_secs(1)), "most = 30;\n----------\n");
}

#[test]
fn statistics_have_their_standard_names() {
    let printed = run_with(KNAPSACK, &options(|options| options.statistics = true));
    assert!(printed.starts_with(&run(KNAPSACK)) && printed.ends_with("\n%%%mzn-stat-end\n"));
    assert_eq!(["solutions", "objective"].map(|name| statistic(&printed, name)), [2.0, 11.0]);
    for name in ["nodes", "propagations", "peakDepth", "initTime", "solveTime"] {
        assert!(statistic(&printed, name) > 0.0, "{name}");
    }
    assert!(statistic(&printed, "failures") <= statistic(&printed, "nodes"));
}

#[test]
fn restarts_are_followed() {
    let restarts = |annotation: &str| {
        let text = format!(
            "array [1..6] of var 1..5: x; constraint csp_all_different(x) :: value_propagation;
             solve :: int_search(x, input_order, indomain_random) :: {annotation} satisfy;"
        );
        let printed = run_with(text, &options(|options| options.statistics = true));
        assert!(printed.starts_with("=====UNSATISFIABLE====="), "{annotation}");
        statistic(&printed, "restarts")
    };
    assert_eq!(restarts("restart_none"), 0.0);
    let annotations = [
        "restart_luby(2)",
        "restart_linear(2)",
        "restart_geometric(2.0, 2)",
        "restart_constant(2)",
    ];
    for annotation in annotations {
        assert!(restarts(annotation) > 0.0, "{annotation}");
    }
}

#[test]
fn domain_annotations_prune_more() {
    let nodes = |constraint: &str| {
        // A short equation over narrow domains prunes fully without being asked, so these are wide.
        let even = "var {0, 200, 600}";
        let text = format!(
            "{even}: x; {even}: y; {even}: z; {even}: w;
             var {{100, 300, 500, 700}}: odd; constraint {constraint}; solve satisfy;"
        );
        statistic(&run_with(text, &options(|options| options.statistics = true)), "nodes")
    };
    for call in ["csp_all_different([x, y, z, w])", "int_lin_eq([1, 1, 1, -1], [x, y, z, odd], 0)"]
    {
        assert!(nodes(&format!("{call} :: bounds")) > 0.0, "{call}");
        assert_eq!(nodes(&format!("{call} :: domain")), 0.0, "{call}");
    }
}

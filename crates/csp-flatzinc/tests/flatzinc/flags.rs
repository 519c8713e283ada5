//! The search flags: each does what it says, or is refused with the cause.

use std::fs;

use crate::command::{Finished, on_file};
use crate::{KNAPSACK, run, solutions, sorted, statistic, too_hard};

fn with_flags(text: &str, flags: &str) -> Finished {
    on_file("model.fzn", text, &Vec::from_iter(flags.split_whitespace()))
}

fn printed(text: &str, flags: &str) -> String {
    let Finished { status, out, errors } = with_flags(text, flags);
    assert_eq!(status, 0, "{flags}: {errors}");
    out
}

/// N-Queens as the textbook states it, with a constraint for each pair of rows and direction.
fn queens(size: i64, annotations: &str) -> String {
    let mut text = String::new();
    for row in 0..size {
        text += &format!("var 1..{size}: q{row} :: output_var;\n");
        for above in 0..row {
            for offset in [0, row - above, above - row] {
                text += &format!("constraint int_lin_ne([1, -1], [q{above}, q{row}], {offset});\n");
            }
        }
    }
    text + &format!("solve {annotations} satisfy;")
}

#[test]
fn each_strength_grows_the_textbooks_tree_with_and_without_a_recording() {
    let file = tempfile::Builder::new().suffix(".json").tempfile().unwrap();
    let path = file.path().to_str().unwrap();
    let text = queens(4, "");
    for (strength, decisions) in [("bt", 26), ("Forward", 8), ("forward-checking", 8), ("mac", 5)] {
        let flags = ["-s", "--propagation", strength, "--var", "input"];
        let plain = on_file("model.fzn", &text, &flags).out;
        assert_eq!(statistic(&plain, "nodes"), f64::from(decisions), "{strength}");

        assert_eq!(
            on_file("model.fzn", &text, &[&flags[..], &["--tree", path]].concat()).status,
            0
        );
        let tree: serde_json::Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        assert_eq!(tree["decisions"], decisions, "{strength}");
    }
}

#[test]
fn orders_replace_those_of_the_annotation_and_keep_its_variables_first() {
    let first = |annotations: &str, flags: &str| {
        let text = format!(
            "var 1..4: wide :: output_var; var 1..3: middling :: output_var; var 1..2: narrow :: output_var;
             constraint csp_all_different([wide, middling, narrow]) :: value_propagation;
             solve {annotations} satisfy;"
        );
        solutions(&printed(&text, flags)).concat()
    };
    assert_eq!(first("", "--var input"), [1, 3, 2]);
    assert_eq!(first("", "--var mrv"), [3, 2, 1]);
    assert_eq!(first("", "--var input --value max"), [4, 3, 2]);

    let search = ":: int_search([wide, middling], input_order, indomain_min)";
    assert_eq!(first(search, ""), [1, 3, 2]);
    assert_eq!(first(search, "--var mrv"), [3, 1, 2]);
    assert_eq!(first(search, "--value max"), [4, 3, 2]);
    assert_eq!(first(search, "-f --var mrv"), [3, 2, 1]);
}

#[test]
fn traversals_restarts_and_learning_show_in_the_statistics() {
    let figure = |annotations: &str, flags: &str, name: &str| {
        statistic(&printed(&queens(8, annotations), &format!("-s --var input {flags}")), name)
    };
    for listing in ["", "-a"] {
        let figure = |flags: &str, name: &str| figure("", &format!("{listing} {flags}"), name);
        assert_eq!(figure("--propagation bt", "backjumps"), 0.0);
        assert!(figure("--propagation bt --traversal cbj", "backjumps") > 0.0);
        assert!(figure("--traversal cbj", "conflicts") > 0.0);
        assert!(figure("--traversal lds", "nodes") != figure("", "nodes"));
        assert_eq!(figure("", "conflicts") + figure("", "restarts"), 0.0);
        assert!(figure("--learning always", "conflicts") > 0.0);
        assert!(figure("--restarts luby:1", "restarts") > 0.0);
        assert!(figure("--restarts luby:1 -f", "restarts") > 0.0);
    }
    assert!(figure(":: restart_luby(1)", "", "restarts") > 0.0);
    assert_eq!(figure(":: restart_luby(1)", "--restarts never", "restarts"), 0.0);
}

#[test]
fn the_seed_and_the_time_limit_have_the_names_that_queens_gives_them() {
    let text = queens(12, "");
    let seeded = |flags: &str| printed(&text, &format!("--value random {flags}"));
    assert_eq!(seeded("--seed 5"), seeded("-r 5"));
    assert_ne!(seeded("--seed 5"), seeded("--seed 6"));

    // Each runs until its limit, so they wait together.
    std::thread::scope(|scope| {
        for limit in ["1s", "1000ms", "0h0.02m"] {
            let flags = format!("--time-limit {limit}");
            scope.spawn(move || {
                assert_eq!(printed(&too_hard(), &flags), "most = 30;\n----------\n");
            });
        }
    });
    assert_eq!(printed(&text, "--time-limit 0s"), "=====UNKNOWN=====\n");
}

#[test]
fn a_flag_that_would_have_no_effect_is_refused_with_the_cause() {
    let satisfaction = "var 1..3: x; solve satisfy;";
    let unbounded = "var int: x; constraint int_le(3, x); solve minimize x;";
    let goals = "var 1..3: x; var 1..3: y; solve :: goal_hierarchy([min_goal(y)]) minimize x;";
    let cases = [
        (KNAPSACK, "--propagation fc --learning always", "full propagation"),
        (KNAPSACK, "--traversal lds --learning always", "learning always"),
        (KNAPSACK, "--traversal cbj --learning never", "backjumping"),
        (KNAPSACK, "--traversal lds --restarts luby", "restarts"),
        (KNAPSACK, "--traversal cbj -p 2", "threads"),
        (KNAPSACK, "--tree tree.txt -p 4", "threads"),
        (KNAPSACK, "--tree tree.txt --learning in-turns", "in-turns"),
        (KNAPSACK, "--tree tree.txt --seeds 2", "--seeds needs --compare"),
        (KNAPSACK, "--tree tree.txt --var mrv,input", "several values of --var"),
        (KNAPSACK, "--compare --tree-nodes 5", "--tree-nodes needs --tree"),
        (KNAPSACK, "--compare -f", "-f cannot go with --compare"),
        (KNAPSACK, "--compare --propagation mac,fc --learning always", "full propagation"),
        (KNAPSACK, "--compare --traversal dfs,lds -p 2", "threads"),
        (KNAPSACK, "--time-limit 5fortnights", "as in 500ms"),
        (KNAPSACK, "--time-limit 1.5", "whole milliseconds"),
        (satisfaction, "--gap 0.1", "--gap needs an objective"),
        (satisfaction, "--compare -a --learning in-turns", "no part in a count"),
        (unbounded, "--gap 0.1", "--gap needs bounds"),
        (goals, "--compare", "`goal_hierarchy`"),
        (goals, "--tree tree.txt", "`goal_hierarchy`"),
    ];
    for (text, flags, cause) in cases {
        let Finished { status, out, errors } = with_flags(text, flags);
        assert!(status == 2 && out.is_empty() && errors.contains(cause), "{flags}: {errors}");
    }
}

/// Every way to take one item of each list, as one line of flags.
fn combinations(lists: &[&[&str]]) -> Vec<String> {
    let mut lines = vec![String::new()];
    for list in lists {
        let mut extended = Vec::new();
        for line in &lines {
            for flag in *list {
                extended.push(format!("{line} {flag}"));
            }
        }
        lines = extended;
    }
    lines
}

#[test]
fn every_combination_is_refused_or_gives_the_same_answers() {
    let text = queens(5, ":: int_search([q2, q0], first_fail, indomain_split) :: restart_luby(2)");
    let all = sorted(solutions(&printed(&text, "-a")));
    assert_eq!(all.len(), 10);
    let mut accepted = 0;
    for flags in combinations(&[
        &["", "--propagation bt", "--propagation fc"],
        &["", "--traversal cbj", "--traversal lds"],
        &["", "--learning always", "--learning in-turns", "--learning never"],
        &["", "--restarts luby:1"],
        &["", "-p 2", "--tree tree.txt"],
        &["", "-f"],
    ]) {
        let Finished { status, out, errors } = with_flags(&text, &format!("-a {flags}"));
        if status == 2 && errors.contains(" needs ") {
            continue;
        }
        accepted += 1;
        assert_eq!(sorted(solutions(&out)), all, "{flags}: {errors}");
        assert!(out.ends_with("==========\n"), "{flags}");
        assert_eq!(printed(KNAPSACK, &flags), run(KNAPSACK), "{flags}");
    }
    assert!(accepted > 100, "{accepted}");
}

#[test]
fn every_row_of_a_comparison_that_learns_can_learn() {
    let table = printed(&queens(4, ""), "--compare --learning always");
    assert!(table.contains("\nfull ") && !table.contains("forward checking"), "{table}");
}

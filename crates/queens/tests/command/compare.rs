//! `queens compare`.

use serde_json::{Value, json};

use crate::run;

fn rows(arguments: &str) -> Vec<Value> {
    serde_json::from_str(&run(&format!("compare {arguments} --json")).answer()).unwrap()
}

#[test]
fn the_table_has_the_textbook_trees_and_the_unpruned_one() {
    let table = run("compare 8 --time-limit 1h").answer();
    let lines: Vec<String> =
        table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for start in [
        "propagation variables values solutions decisions failures seconds",
        "no pruning 19,173,960",
        "backtracking input min 92 15,720 13,664 ",
        "forward checking input min 92 1,724 ",
        "full dom-wdeg min 92 ",
        "full first-fail middle 92 ",
    ] {
        assert!(lines.iter().any(|line| line.starts_with(start)), "{start}\n{table}");
    }
}

#[test]
fn every_row_finds_the_same_solutions() {
    for (arguments, solutions) in [("7", 40), ("7 --first", 1), ("3 --first", 0), ("0", 1)] {
        let rows = rows(&format!("{arguments} --time-limit 1h --restarts luby:2 --seed 4"));
        assert!(rows.len() > 20);
        assert!(rows.iter().all(|row| row["solutions"] == solutions && row["complete"] == true));
    }
}

#[test]
fn lists_choose_the_rows() {
    let rows =
        rows("6 --propagation forward,backtracking --var input --value max,min --time-limit 1h");
    let figures =
        rows.iter().map(|row| json!([row["propagation"], row["value"], row["decisions"]]));
    assert_eq!(
        Value::from_iter(figures),
        json!([
            ["forward", "max", 130],
            ["forward", "min", 130],
            ["backtracking", "max", 894],
            ["backtracking", "min", 894]
        ])
    );
    assert_eq!(rows[0]["unpruned"], 55_986);
}

#[test]
fn a_row_that_reaches_its_limit_is_marked() {
    for limit in ["--time-limit 5ms", "--decision-limit 100"] {
        let rows = rows(&format!("30 --value min,max {limit}"));
        assert!(rows.len() == 2 && rows.iter().all(|row| row["complete"] == false));
        assert!(rows[0]["unpruned"].is_null() && rows[0]["unpruned_log10"].as_f64() > Some(44.3));
        assert!(run(&format!("compare 30 --var input {limit}")).answer().contains("stopped: "));
    }
}

#[test]
fn the_courses_words_choose_rows_for_each_size_and_seed() {
    let flags = "--propagation fc,mac --var mrv --value lcv,random --traversal cbj,lds --seeds 3";
    let rows = rows(&format!("6 --from 4 {flags} --time-limit 1h"));
    assert_eq!(rows.len(), 3 * 8);
    for row in &rows {
        assert_eq!(row["solutions"], [2, 10, 4][row["n"].as_u64().unwrap() as usize - 4]);
        assert_eq!(
            (&row["var"], row["decisions_by_seed"].as_array().unwrap().len()),
            (&json!("first-fail"), 3)
        );
    }
    let plot = run(&format!("compare 6 --from 4 {flags} --svg")).answer();
    assert_eq!(plot.matches("<circle").count(), rows.len());
    assert!(plot.contains(">forward checking + backjumping, first-fail, random</text>"));
    run("compare 4 --from 6").assert_refused("at most N");
}

#[test]
fn each_standard_row_has_a_frame_and_the_worst_comes_last() {
    let plot = run("compare 6 --from 1 --svg --time-limit 1h").answer();
    let effort = |rest: &str| rest.split(' ').next().unwrap().replace(',', "").parse().unwrap();
    let drawn: Vec<u64> = plot.split(">Decisions: ").skip(2).map(effort).collect();
    let rows = rows("6 --time-limit 1h");
    let mut decisions = Vec::from_iter(rows.iter().map(|row| row["decisions"].as_u64().unwrap()));
    decisions.sort_unstable();
    assert_eq!(drawn, decisions);
}

//! `queens tree`. The page and the picture are tested in `crates/csp-tree/browser`.

use serde_json::{Value, json};

use crate::run;

fn tree(arguments: &str) -> Value {
    serde_json::from_str(&run(&format!("tree {arguments} --format json")).answer()).unwrap()
}

/// The nodes below one, in the order of the search.
fn below(node: &Value) -> Vec<&Value> {
    let children = node["children"].as_array().unwrap().iter();
    children.flat_map(|child| [child].into_iter().chain(below(child))).collect()
}

fn count(nodes: &[&Value], outcome: &str) -> usize {
    nodes.iter().filter(|node| node["outcome"] == outcome).count()
}

/// The textbook's search, written out: each node's square and outcome.
fn textbook(size: usize, looks_ahead: bool, queens: &mut Vec<usize>) -> Vec<Value> {
    let is_safe = |queens: &[usize], row: usize, column: usize| {
        queens.iter().enumerate().all(|(other_row, &other_column)| {
            other_column != column && other_column.abs_diff(column) != row - other_row
        })
    };
    let row = queens.len();
    let mut nodes = Vec::new();
    for column in 0..size {
        if !is_safe(queens, row, column) {
            if !looks_ahead {
                nodes.push(json!([[row, column], "conflict"]));
            }
            continue;
        }
        queens.push(column);
        let is_wiped_out = |later| !(0..size).any(|column| is_safe(queens, later, column));
        if row + 1 == size {
            nodes.push(json!([[row, column], "solution"]));
        } else if looks_ahead && (row + 1..size).any(is_wiped_out) {
            nodes.push(json!([[row, column], "wipeout"]));
        } else {
            nodes.push(json!([[row, column], "open"]));
            nodes.extend(textbook(size, looks_ahead, queens));
        }
        queens.pop();
    }
    nodes
}

#[test]
fn eight_queens_has_the_textbooks_numbers() {
    let [backtracking, forward] = ["8 --propagation backtracking", "8"].map(tree);
    let nodes = below(&backtracking);
    assert_eq!((nodes.len(), nodes.len() - count(&nodes, "conflict")), (15_720, 2_056));
    assert_eq!(count(&nodes, "solution"), 92);
    let nodes = below(&forward);
    assert_eq!((nodes.len(), count(&nodes, "solution")), (1_724, 92));
    assert_eq!([&forward["coordinate"], &forward["cut"]], [&json!(null), &json!(false)]);
}

#[test]
fn every_node_is_the_textbooks() {
    for size in 0..=7 {
        for (strength, looks_ahead) in [("backtracking", false), ("forward", true)] {
            let root = tree(&format!("{size} --propagation {strength}"));
            let brief = |node: &Value| json!([node["coordinate"], node["outcome"]]);
            let nodes = Vec::from_iter(below(&root).into_iter().map(brief));
            assert_eq!(nodes, textbook(size, looks_ahead, &mut Vec::new()), "{size} {strength}");
        }
    }
}

#[test]
fn the_tree_is_the_search_that_count_makes() {
    for flags in [
        "7 --propagation full --var first-fail --value middle",
        "7 --propagation forward --var first-fail --value max --block 0,0",
        "7 --propagation full --var dom-wdeg --value split-high",
        "7 --propagation forward --var random --value random --seed 5",
        "8 --propagation backtracking --var input --value min --place 3,1 --place 4,3",
    ] {
        let counted = run(&format!("count {flags} --json --threads 1")).answer();
        let counted: Value = serde_json::from_str(&counted).unwrap();
        let root = tree(flags);
        let nodes = below(&root);
        assert_eq!(counted["decisions"], nodes.len(), "{flags}");
        assert_eq!(counted["count"], count(&nodes, "solution"), "{flags}");
        assert_eq!(counted["failures"], count(&nodes, "conflict") + count(&nodes, "wipeout"));
    }
}

#[test]
fn the_opposite_branch_is_marked() {
    let root = tree("4 --propagation full");
    let branches = root["children"].as_array().unwrap().iter();
    let branches =
        Vec::from_iter(branches.map(|child| json!([child["coordinate"], child["relation"]])));
    assert_eq!(branches, [json!([[0, 0], null]), json!([[0, 0], "!="])]);
}

#[test]
fn restarts_hang_from_the_root_and_lose_no_solution() {
    for strength in ["backtracking", "forward", "full"] {
        let root = tree(&format!("6 --propagation {strength} --restarts constant:2"));
        assert_eq!(count(&below(&root), "solution"), 4);
        assert!(root["children"].as_array().unwrap().iter().any(|child| child["restart"] == true));
    }
}

#[test]
fn text_says_why_each_queen_fails() {
    let expected = "\
start
  queen at (0,0)
    queen at (1,2)  wipeout: row 2 has no square left
  queen at (0,1)  wipeout: row 1 has no square left
  queen at (0,2)
    queen at (1,0)  wipeout: row 2 has no square left
5 decisions, 3 failures, 0 solutions
";
    assert_eq!(run("tree 3").answer(), expected);
    let text = run("tree 2 --propagation backtracking").answer();
    assert!(text.contains("    queen at (1,0)  conflict: attacked from (0,0) along a column\n"));
    assert!(text.contains("    queen at (1,1)  conflict: attacked from (0,0) along a diagonal\n"));
    let blocked = run("tree 2 --block 0,0 --block 0,1").answer();
    assert!(blocked.starts_with("start  wipeout: a whole row or column is blocked\n"));
}

/// The line of each node, without its indentation.
fn lines(arguments: &str) -> Vec<String> {
    let text = run(&format!("tree {arguments}")).answer();
    text.lines().map(|line| line.trim_start().to_owned()).collect()
}

#[test]
fn the_branch_after_a_clause_is_the_literal_that_it_asserts() {
    for size in 4..=8 {
        let root = tree(&format!("{size} --learning always"));
        let mut clauses = 0;
        for pair in below(&root).windows(2) {
            let [failure, next] = pair else { unreachable!() };
            let Some(clause) = failure["learnt"].as_str() else { continue };
            let relation = next["relation"].as_str().unwrap_or("=");
            let square = &next["coordinate"];
            let branch = format!("row {} {relation} {}", square[0], square[1]);
            assert!(clause.split(" or ").any(|literal| literal == branch), "{branch}: {clause}");
            assert_eq!(next["asserted"], true);
            clauses += 1;
        }
        assert!(clauses > 0);
    }
    assert_eq!(lines("6 --learning always")[26], "no queen at (1,4)  asserted");
}

#[test]
fn a_solution_that_comes_again_is_already_found() {
    let learning = lines("4 --learning always");
    assert_eq!(learning[5], "queen at (0,1)  solution");
    assert_eq!(learning[6], "queen at (0,1)  already found; learns row 0 != 1");
    assert_eq!(lines("5 --traversal lds")[11], "queen at (4,3)  already found");
    let root = tree("5 --traversal lds");
    assert_eq!(below(&root)[10]["outcome"], "already_found");
    assert!(lines("8 --learning always").iter().all(|line| !line.contains("restart")));
}

#[test]
fn a_jump_names_the_row_that_it_goes_to() {
    let expected = "queen at (6,4)  wipeout: row 7 has no square left, jumps back to row 4";
    assert_eq!(lines("8 --traversal cbj")[31], expected);
    let root = tree("8 --traversal cbj");
    assert_eq!(below(&root)[30]["jumps"], json!([{"from": 7, "to": 5}]));
}

#[test]
fn the_title_names_the_search() {
    for (flags, method) in [
        ("4", "forward checking"),
        ("4 --traversal cbj --propagation bt", "backtracking with backjumping"),
        ("4 --traversal lds", "forward checking with limited discrepancy search"),
        ("4 --learning always", "full propagation with clause learning"),
    ] {
        let graph = run(&format!("tree {flags} --format dot")).answer();
        assert!(graph.contains(&format!("label=\"4-Queens by {method}\\n")), "{graph}");
        assert_eq!(tree(flags)["method"], method);
    }
}

#[test]
fn first_ends_at_the_first_solution() {
    let root = tree("8 --first --propagation backtracking");
    let nodes = below(&root);
    assert_eq!((nodes.len(), count(&nodes, "solution")), (876, 1));
    assert_eq!(nodes[875]["coordinate"], json!([7, 3]));
}

#[test]
fn a_cut_tree_says_so_and_ends_the_search() {
    let cut = run("tree 30 --max-nodes 50 --format json");
    assert!(cut.status == 0 && cut.err.contains("cut at its limit of 50 nodes"), "{cut:?}");
    let root: Value = serde_json::from_str(&cut.out).unwrap();
    assert_eq!((below(&root).len(), &root["cut"]), (50, &json!(true)));
}

#[test]
fn a_stopped_search_prints_its_tree_so_far() {
    let stopped = run("tree 30 --time-limit 0");
    assert!(stopped.status == 3 && stopped.out.contains("The search stopped early"), "{stopped:?}");
}

#[test]
fn bad_input_is_refused() {
    run("tree 8 --format png").assert_refused("text, json, dot, html");
    run("tree 8 --max-nodes -1").assert_refused("cannot be negative");
    run("tree 8 --max-nodes 10000001").assert_refused("at most 10000000 nodes");
    run("tree 2001").assert_refused("above the limit of 2000");
    run("tree 8 --place 0,0 --place 1,1").assert_refused("attack each other");
    run("tree 4 --block 4,0").assert_refused("off the 4x4 board");
}

//! How the formats word a search that learns, jumps or goes in rounds.

use csp_core::heuristics::{Cause, InputOrder};
use csp_core::{Constraint, Learning, Model, Propagation, Solver, Traversal};
use csp_tree::{Format, Node, Recorder, Tree};
use serde_json::json;

use crate::truth::models::queens;
use crate::{FORMATS, flattened, parsed, written};

fn in_order(model: &Model) -> Solver {
    model.solver().unwrap().variable_order(InputOrder)
}

/// A search that fails for the first choice alone, but only after a decision that has no part in that.
fn late_failure() -> Solver {
    let mut model = Model::new();
    let first = model.choice("first", ["<a>", "b"]);
    model.bool("idle");
    let [x, y] = ["x", "y"].map(|name| model.int(name, 0..2));
    model.require(first.is("b") | x.equals(y)).named("alike");
    model.require(first.is("b") | x.not_equals(y)).named("apart");
    in_order(&model).solution_limit(1).traversal(Traversal::Backjumping)
}

#[test]
fn a_jump_goes_to_the_decision_that_is_blamed() {
    let tree = Tree::record(&late_failure().propagation(Propagation::ForwardChecking), 99);
    let jumps = tree.nodes().flat_map(Node::jumps).map(|(from, to)| format!("{from}, {to}"));
    assert_eq!(Vec::from_iter(jumps), [r#"x = 1, first = "<a>""#]);
    assert!(written(&tree, Format::Text).contains("left for y), jumps back to first\n"));
    let json = parsed(&tree);
    let failure = flattened(&json["root"])[4];
    assert_eq!([&failure["jump"], &failure["jumps"]], [&json!(1), &json!([{"from": 3, "to": 1}])]);
    assert!(written(&tree, Format::Dot).contains("n4 -> n1 [style=dashed"));
}

#[test]
fn clauses_and_what_they_assert_are_told_in_the_models_names() {
    let tree = Tree::record(&late_failure(), 99);
    let clauses = Vec::from_iter(tree.nodes().filter_map(Node::learnt));
    assert_eq!(clauses, [r#"first = "b" or x = 1"#, r#"first = "b""#]);
    let asserted = tree.nodes().filter(|node| node.is_asserted()).map(|node| node.to_string());
    assert_eq!(Vec::from_iter(asserted), ["x = 1", r#"first = "b""#]);
    let text = written(&tree, Format::Text);
    assert!(text.contains(r#"jumps back to first = "<a>"; learns first = "b" or x = 1"#), "{text}");
    assert!(text.contains("    x = 1  asserted, failure"), "{text}");
    assert!(!written(&tree, Format::Html).contains("<a>"));
}

#[test]
fn a_title_names_the_traversal_or_learning_once() {
    let solver = in_order(&queens(4));
    let forward = solver.clone().propagation(Propagation::ForwardChecking);
    for (solver, method) in [
        (solver.clone().learning(Learning::Always), "full propagation with clause learning"),
        (forward.clone().traversal(Traversal::Backjumping), "forward checking with backjumping"),
        (
            solver.clone().traversal(Traversal::Backjumping),
            "full propagation with backjumping and clause learning",
        ),
        (
            solver.propagation(Propagation::Backtracking).traversal(Traversal::LimitedDiscrepancy),
            "backtracking with limited discrepancy search",
        ),
    ] {
        let tree = Tree::record(&solver, 999);
        assert_eq!(parsed(&tree)["title"], format!("Search tree by {method}"));
        let title = format!("Queens by {method}");
        for tree in [tree.clone().titled("Queens"), tree.titled(&title)] {
            assert_eq!(parsed(&tree)["title"], title);
            assert!(written(&tree, Format::Dot).contains(&title));
            assert!(written(&tree, Format::Html).contains(&title));
        }
    }
    let plain = parsed(&Tree::record(&forward, 999).titled("Queens"));
    assert_eq!([&plain["title"], &plain["method"]], ["Queens", "forward checking"]);
}

#[test]
fn a_long_clause_is_folded_but_keeps_the_literal_that_it_asserts() {
    let tree = Tree::record(&in_order(&queens(20)).learning(Learning::Always), 200);
    let text = written(&tree, Format::Text);
    let mut folded = 0;
    for ((node, next), line) in tree.nodes().zip(tree.nodes().skip(1)).zip(text.lines()) {
        let Some(whole) = node.learnt().filter(|clause| clause.len() > 500) else { continue };
        let (_, clause) = line.split_once("; learns ").unwrap();
        let (shown, rest) = clause.strip_suffix(" more").unwrap().rsplit_once(" or ").unwrap();
        assert!(clause.len() < 100 && clause.starts_with(&format!("{next} or ")), "{line}");
        let size = shown.split(" or ").count() + rest.parse::<usize>().unwrap();
        assert_eq!(size, whole.split(" or ").count());
        folded += 1;
    }
    assert!(folded > 10);
}

#[test]
fn a_learner_that_fails_at_its_root_blames_no_restart() {
    let mut model = Model::new();
    let x = model.int("x", 0..5);
    let solver = in_order(&model).learning(Learning::Always);
    let last_cause = |tree: Tree| tree.nodes().last().unwrap().cause();

    let assuming = solver.assuming([x.equals(7)]).unwrap();
    assert_eq!(last_cause(Tree::record(&assuming, 9)), Some(Cause::Assumption(x)));

    let (observed, recorder) = Recorder::attach(solver, 99);
    assert!(observed.maximize(x).unwrap().last().is_some());
    assert_eq!(last_cause(recorder.finish(None)), Some(Cause::Bound));

    model.require(Constraint::constant(false));
    let impossible = in_order(&model).learning(Learning::Always);
    assert_eq!(last_cause(Tree::record(&impossible, 9)), Some(Cause::Constraint));
}

#[test]
fn an_objective_goes_by_the_name_that_it_is_given() {
    let mut model = Model::new();
    let x = model.int("x", 1..=3);
    let (solver, recorder) = Recorder::attach(in_order(&model), 99);
    assert!(solver.minimize(100 - x).unwrap().last().is_some());
    let tree = recorder.finish(None).with_objective_name("cost");
    for format in FORMATS {
        let output = written(&tree, format);
        assert!(output.contains("Minimising cost: the best is 97") && !output.contains("-x + 100"));
    }
}

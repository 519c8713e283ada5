//! Recording and writing, through the public API.

mod methods;
mod optimization;
mod truth;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::Arc;

use csp_core::heuristics::{Cause, FirstFail, InputOrder, Random, SplitHigh};
use csp_core::{Domain, Model, Propagation, Restarts, Solver, StopReason, all_different, sum};
use csp_tree::{Format, Node, NodeOutcome, Recorder, Step, Tree};
use serde_json::{Value, json};

const FORMATS: [Format; 4] = [Format::Text, Format::Json, Format::Dot, Format::Html];
const STRENGTHS: [Propagation; 3] =
    [Propagation::Backtracking, Propagation::ForwardChecking, Propagation::Full];

fn written(tree: &Tree, format: Format) -> String {
    let mut out = Vec::new();
    tree.write(format, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn parsed(tree: &Tree) -> Value {
    serde_json::from_str(&written(tree, Format::Json)).unwrap()
}

/// A node of the JSON and all below it, in the order of the search.
fn flattened(node: &Value) -> Vec<&Value> {
    let below = node["children"].as_array().unwrap().iter().flat_map(flattened);
    [node].into_iter().chain(below).collect()
}

fn count(tree: &Tree, outcome: NodeOutcome) -> u64 {
    tree.nodes().filter(|node| node.outcome() == outcome).count() as u64
}

/// Four different digits from 1 to 6 that add up to 12: 48 ways.
fn digits() -> Solver {
    let mut model = Model::new();
    let digit = model.ints("digit", 4, 1..=6);
    model.require(all_different(&digit)).named("different");
    model.require(sum(&digit).equals(12)).named("total");
    model.solver().unwrap().variable_order(InputOrder)
}

fn values(runs: &Value) -> BTreeSet<i64> {
    let ends = |run: &Value| run[0].as_i64().unwrap()..=run[1].as_i64().unwrap();
    runs.as_array().unwrap().iter().flat_map(ends).collect()
}

/// The solutions in a tree, by replaying the removals in its JSON alone.
fn replayed(tree: &Tree) -> Vec<Vec<i64>> {
    let json = parsed(tree);
    let variables = json["variables"].as_array().unwrap();
    let initial = Vec::from_iter(variables.iter().map(|variable| values(&variable["domain"])));

    let mut waiting = vec![(&json["root"], initial)];
    let mut found = Vec::new();
    while let Some((node, mut domains)) = waiting.pop() {
        for removal in node["removed"].as_array().unwrap() {
            let domain = &mut domains[removal["variable"].as_u64().unwrap() as usize];
            for value in values(&removal["values"]) {
                assert!(domain.remove(&value), "{node}");
            }
        }
        if node["outcome"] == "solution" {
            found.push(domains.iter().flatten().copied().collect());
        }
        let children = node["children"].as_array().unwrap().iter().rev();
        waiting.extend(children.map(|child| (child, domains.clone())));
    }
    found
}

#[test]
fn the_tree_is_the_search() {
    for strength in STRENGTHS {
        let plain = digits().propagation(strength);
        let restarting = plain.clone().restarts(Restarts::constant(1));
        let views = plain.model().variables().map(|var| 9 - var);
        let by_views = plain.clone().phase(views, InputOrder, SplitHigh);
        for solver in [plain.clone().value_order(SplitHigh), restarting, by_views, plain] {
            let vars = Vec::from_iter(solver.model().variables());
            let mut search = solver.solutions();
            let solutions = Vec::from_iter(search.by_ref().map(|solution| solution.values(&vars)));
            let statistics = search.statistics();
            let tree = Tree::record(&solver, usize::MAX);

            assert_eq!((solutions.len(), replayed(&tree)), (48, solutions));
            assert_eq!(tree.nodes().len() as u64, 1 + statistics.decisions + statistics.restarts);
            assert_eq!(count(&tree, NodeOutcome::Failure), statistics.failures);
            assert_eq!(parsed(&tree)["decisions"], statistics.decisions);
            assert_eq!(tree.notice(), None);
            assert!(written(&tree, Format::Text).starts_with("start\n"));
        }
    }
}

#[test]
fn the_tree_of_a_search_that_learns_has_its_solutions() {
    let plain = digits().learning(csp_core::Learning::Always);
    for solver in
        [plain.clone().restarts(Restarts::luby(1)), plain.clone().value_order(SplitHigh), plain]
    {
        let vars = Vec::from_iter(solver.model().variables());
        let solutions = Vec::from_iter(solver.solutions().map(|solution| solution.values(&vars)));
        let tree = Tree::record(&solver, usize::MAX);
        assert_eq!((solutions.len(), replayed(&tree)), (48, solutions));
    }
}

#[test]
fn each_restart_of_an_optimisation_starts_from_what_the_last_one_knew() {
    let solver = digits().restarts(Restarts::constant(1));
    let vars = Vec::from_iter(solver.model().variables());
    let (solver, recorder) = Recorder::attach(solver, usize::MAX);
    let mut improvements = solver.maximize(vars[0]).unwrap();
    let solutions = Vec::from_iter(improvements.by_ref().map(|solution| solution.values(&vars)));
    let tree = recorder.finish(improvements.stopped());

    assert_eq!(replayed(&tree), solutions);
    let restarts = Vec::from_iter(tree.nodes().filter(|node| node.step() == Step::Restart));
    assert!(restarts.len() > 2 && restarts.iter().all(|node| node.depth() == 1));
}

#[test]
fn a_failure_names_its_constraint_and_the_variable_that_it_emptied() {
    let mut model = Model::new();
    let x = model.int("x", 1..=2);
    let y = model.int("y", 2..=2);
    model.require(x.not_equals(y)).named("apart");
    let solver = model.solver().unwrap().variable_order(InputOrder);
    let last = |strength| {
        let text = written(&Tree::record(&solver.clone().propagation(strength), 9), Format::Text);
        text.lines().nth_back(1).unwrap().to_string()
    };
    assert_eq!(last(Propagation::Backtracking), "    y = 2  failure: apart");
    assert_eq!(last(Propagation::ForwardChecking), "  x = 2  failure: apart (no value left for y)");
}

#[test]
fn a_tree_is_cut_just_when_a_node_is_left_out_and_every_format_says_so() {
    for strength in STRENGTHS {
        let solver = digits().propagation(strength);
        let size = Tree::record(&solver, usize::MAX).nodes().len() - 1;
        let whole = Tree::record(&solver, size);
        assert!(whole.notice().is_none() && !whole.nodes().any(Node::is_unfinished));
        for limit in [0, 1, 7, size - 1] {
            let tree = Tree::record(&solver, limit);
            assert_eq!(
                (tree.is_cut(), tree.stopped(), tree.nodes().len()),
                (true, None, limit + 1)
            );
            assert!(tree.nodes().next().unwrap().is_unfinished());
            let notice = format!("The tree was cut at its limit of {limit} node");
            assert!(FORMATS.iter().all(|&format| written(&tree, format).contains(&notice)));
        }
    }
}

#[test]
fn removed_values_cannot_fill_the_memory() {
    let mut model = Model::new();
    model.int("even", Domain::from_iter((0..=100_000).step_by(2)));
    let tree = Tree::record(&model.solver().unwrap().propagation(Propagation::Backtracking), 101);
    assert!(tree.is_cut() && tree.notice().unwrap().contains("cut at 100 nodes, whose removed"));
}

#[test]
fn a_cut_leaves_the_search_to_finish() {
    let (solver, recorder) = Recorder::attach(digits(), 3);
    assert_eq!(solver.count().exact(), Some(48));
    let tree = recorder.finish(None);
    assert_eq!(solver.count().exact(), Some(48));
    assert_eq!((tree.is_cut(), tree.nodes().len()), (true, 4));
}

#[test]
fn a_stopped_search_is_not_shown_as_a_finished_one() {
    let cancelled = Tree::record(&digits().cancel_on(Arc::new(true.into())), 100);
    assert_eq!(cancelled.stopped(), Some(StopReason::Cancelled));
    assert!(written(&cancelled, Format::Text).starts_with("start  unfinished\n"));

    let first = Tree::record(&digits().solution_limit(1), 100);
    assert_eq!((count(&first, NodeOutcome::Solution), first.is_cut()), (1, false));
    assert!(
        FORMATS.iter().all(|&format| written(&first, format).contains("The search stopped early"))
    );
}

#[test]
fn a_search_that_was_left_at_a_solution_is_unfinished_and_later_ones_are_not_mixed_in() {
    let (solver, recorder) = Recorder::attach(digits(), 999);
    solver.solve().into_result().unwrap();
    assert_eq!(solver.count().exact(), Some(48));
    let tree = recorder.finish(None);
    let notice = "The search was not run to its end. Only the first search was recorded.";
    assert_eq!((tree.notice().unwrap(), count(&tree, NodeOutcome::Solution)), (notice.into(), 1));
    assert!(tree.nodes().next().unwrap().is_unfinished());
}

#[test]
fn nogoods_and_assumptions_are_named() {
    let mut model = Model::new();
    let column = model.ints("column", 6, 0..6);
    for slope in [0, 1, -1] {
        let lines = column.iter().zip(0..).map(|(column, row)| column + slope * row);
        model.require(all_different(lines));
    }
    let solver = model.solver().unwrap().propagation(Propagation::ForwardChecking);
    let restarting = solver.clone().variable_order(Random).restarts(Restarts::constant(1));
    let mut trees = (0..99).map(|seed| Tree::record(&restarting.clone().seed(seed), 9999));
    let by_nogood = trees.find(|tree| tree.nodes().any(|node| node.cause() == Some(Cause::Nogood)));
    let by_assumption = Tree::record(&solver.assuming([column[0].equals(7)]).unwrap(), 9);
    for (tree, cause, words) in [
        (by_nogood.unwrap(), "nogood", "failure: a nogood, ruled out before a restart"),
        (by_assumption, "assumption", "failure: an assumption (no value left for column[0])"),
    ] {
        assert!(written(&tree, Format::Json).contains(&format!(r#""cause":"{cause}""#)));
        for format in [Format::Text, Format::Dot, Format::Html] {
            assert!(written(&tree, format).contains(words), "{cause} in {format:?}");
        }
    }
}

#[test]
fn graphviz_gets_a_long_constraint_in_lines() {
    let mut model = Model::new();
    let terms = model.ints("a_rather_long_name", 12, [1]);
    model.require(sum(&terms).at_most(11));
    let tree = Tree::record(&model.solver().unwrap(), 9).titled("x".repeat(99_999));
    let dot = written(&tree, Format::Dot);
    let whole = tree.nodes().next().unwrap().constraint().unwrap();
    assert!(whole.ends_with("<= 11") && !dot.contains(whole));
    assert!(dot.replace(r"\n", "").contains(whole) && dot.len() < 2000, "{dot}");
}

#[test]
fn a_node_is_unfinished_just_when_the_whole_tree_has_more_below_it() {
    for strength in STRENGTHS {
        let solver = digits().propagation(strength);
        let whole = Vec::from_iter(Tree::record(&solver, usize::MAX).nodes().map(Node::depth));
        let stopped =
            [1, 2, 17, 47].map(|limit| Tree::record(&solver.clone().solution_limit(limit), 9999));
        for tree in stopped.into_iter().chain((0..40).map(|limit| Tree::record(&solver, limit))) {
            let size = tree.nodes().len();
            for (index, node) in tree.nodes().enumerate() {
                let holds_the_next =
                    whole[index + 1..=size].iter().all(|&depth| depth > node.depth());
                assert_eq!(node.is_unfinished(), holds_the_next, "{strength}: {index} of {size}");
            }
        }
    }
}

#[test]
fn the_root_alone_can_be_a_solution_or_a_failure() {
    let mut model = Model::new();
    let text = |model: &Model| written(&Tree::record(&model.solver().unwrap(), 0), Format::Text);
    assert_eq!(text(&model), "start  solution\n0 decisions, 0 failures, 1 solution\n");
    model.require(csp_core::Constraint::constant(false)).named("never");
    assert_eq!(text(&model), "start  failure: never\n0 decisions, 1 failure, 0 solutions\n");
}

#[test]
fn names_stay_text() {
    let name = "</script><!--\"\\N&lt;\n\u{1b}é";
    let mut model = Model::new();
    let x = model.int(name, 1..=2);
    let y = model.int("y", [1]);
    model.require(x.not_equals(y)).named(name);
    let solver = model.solver().unwrap().propagation(Propagation::Backtracking);
    let tree = Tree::record(&solver.variable_order(InputOrder), 9).titled(name);

    let json = parsed(&tree);
    let failure = &json["root"]["children"][0]["children"][0];
    assert_eq!([&json["title"], &json["variables"][0]["name"], &failure["constraint"]], [name; 3]);
    let text = written(&tree, Format::Text);
    assert_eq!(text.lines().nth(1), Some(r#"  </script><!--"\N&lt;\n\u{1b}é = 1"#));
    let dot = written(&tree, Format::Dot);
    assert!(dot.contains(r#"n1 [label="</script><!--\"\\N&amp;lt;\\n\\u{1b}é = 1"];"#), "{dot}");
    let html = written(&tree, Format::Html);
    assert_eq!(html.matches("</script").count(), html.matches("<script").count());
    assert!(!html.contains("<!--"));
}

#[test]
fn values_keep_their_names_and_all_their_digits() {
    let mut model = Model::new();
    model.choice("size", [0, 10, 2]);
    model.int("far", [i64::MIN, i64::MAX]);
    let json = parsed(&Tree::record(&model.solver().unwrap().variable_order(FirstFail), 1));
    assert_eq!(json["variables"][0]["value_names"], json!(["0", "10", "2"]));
    let far = &json["root"]["children"][0];
    assert_eq!(far["decision"], json!({"variable": 1, "relation": "=", "value": i64::MIN}));
    assert_eq!(far["removed"], json!([{"variable": 1, "values": [[i64::MAX, i64::MAX]]}]));
}

#[test]
fn a_deep_tree_needs_no_stack_and_linear_room() {
    let mut model = Model::new();
    model.int("x", 0..100_000);
    let tree = Tree::record(&model.solver().unwrap().variable_order(InputOrder), 60_000);
    assert_eq!(tree.nodes().map(Node::depth).max(), Some(30_000));
    assert!(FORMATS.iter().all(|&format| written(&tree, format).len() < 60_000 * 300));
    assert!(written(&tree, Format::Text).contains(" [depth 30000] x = 29999  solution\n"));
}

#[test]
fn a_full_disk_is_reported() {
    struct Full;
    impl Write for Full {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::ErrorKind::StorageFull.into())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let tree = Tree::record(&digits(), 1);
    assert!(FORMATS.iter().all(|&format| tree.write(format, Full).is_err()));
}

#[test]
fn an_unknown_extension_is_refused_with_the_known_ones() {
    let formats =
        ["a.txt", "a.b.JSON", "a.gv", "a.htm"].map(|path| Format::from_path(path).unwrap());
    assert_eq!(formats, FORMATS);
    for path in ["", "html", "tree.html/x", "tree.svg"] {
        let message = Format::from_path(path).unwrap_err().to_string();
        assert!(message.contains(path) && message.contains(".txt, .json, .dot or .html"));
    }
}

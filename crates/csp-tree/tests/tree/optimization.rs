//! The story of an optimisation, in every format.

use csp_core::heuristics::{Cause, InputOrder, MaxValue};
use csp_core::{Expr, IntVar, Model, Propagation, Solver, StopReason, all_different, weighted_sum};
use csp_tree::{Format, NodeOutcome, Recorder, Step, Tree};
use serde_json::json;

use crate::{FORMATS, STRENGTHS, flattened, parsed, replayed, written};

/// Five jobs in five slots. The least cost is 20, with the dearest job first.
struct Jobs {
    solver: Solver,
    cost: IntVar,
    /// The same cost, as an objective that is no variable.
    total: Expr,
}

fn jobs() -> Jobs {
    let mut model = Model::new();
    let slot = model.ints("slot", 5, 0..5);
    let cost = model.int("cost", 0..=40);
    let total = weighted_sum([1, 2, 3, 4, 5], &slot);
    model.require(all_different(&slot)).named("one job a slot");
    model.require(cost.equals(&total)).named("the bill");
    Jobs { solver: model.solver().unwrap(), cost, total }
}

struct Minimized {
    tree: Tree,
    /// The objective's value at each solution that the search gave.
    values: Vec<i64>,
}

fn minimized(solver: &Solver, objective: impl Into<Expr>, node_limit: usize) -> Minimized {
    let (solver, recorder) = Recorder::attach(solver.clone(), node_limit);
    let objective = objective.into();
    let improvements = solver.minimize(&objective).unwrap();
    let values = improvements.map(|solution| solution.value(&objective)).collect();
    Minimized { tree: recorder.finish(None), values }
}

#[track_caller]
fn assert_concludes(tree: &Tree, conclusion: &str) {
    for format in FORMATS {
        assert!(written(tree, format).contains(conclusion), "{:?}", parsed(tree)["objective"]);
    }
}

#[test]
fn text_tells_the_whole_story() {
    let mut model = Model::new();
    let [x, y] = ["x", "y"].map(|name| model.int(name, 1..=3));
    model.require(x.not_equals(y)).named("apart");
    let solver = model.solver().unwrap().variable_order(InputOrder).value_order(MaxValue);
    let expected = "\
start
  x = 3
    y = 2  solution: y = 2
    y != 2  solution: y = 1
  x != 3  failure: y must be below 1
4 decisions, 1 failure, 2 solutions
Minimising y: the best is 1, proved optimal.
";
    assert_eq!(written(&minimized(&solver, y, 99).tree, Format::Text), expected);

    let (solver, recorder) = Recorder::attach(solver, 99);
    assert!(solver.maximize(x).unwrap().last().is_some());
    let tree = recorder.finish(None);
    assert!(written(&tree, Format::Text).contains("  x != 3  failure: x must be above 3\n"));
    assert_concludes(&tree, "Maximising x: the best is 3, proved optimal.");
}

#[test]
fn every_node_has_the_best_so_far_and_every_later_failure_the_bound() {
    let Jobs { solver: free, cost, total } = jobs();
    let ordered =
        STRENGTHS.map(|strength| free.clone().propagation(strength).variable_order(InputOrder));
    for solver in ordered.into_iter().chain([free]) {
        for (objective, name) in [(cost.into(), "cost"), (total.clone(), "the objective")] {
            let Minimized { tree, values } = minimized(&solver, objective, usize::MAX);
            let json = parsed(&tree);
            let text = written(&tree, Format::Text);
            let mut values = values.into_iter();
            let mut best = None;
            for (node, line) in flattened(&json["root"]).into_iter().zip(text.lines()) {
                if node["outcome"] == "solution" {
                    best = values.next();
                    assert_eq!(node["objective"], best.unwrap());
                }
                assert_eq!(node["best"], json!(best));
                let Some(best) = best else { continue };
                let words = match node["outcome"].as_str().unwrap() {
                    "solution" => format!("solution: {name} = {best}"),
                    "failure" => format!("{name} must be below {best}"),
                    _ => format!("best so far {best}"),
                };
                assert_eq!(line.matches(&words).count(), 1, "{line}");
                assert_eq!(node["bound"] == words, node["outcome"] == "failure");
            }
            assert_eq!((values.next(), best), (None, Some(20)));
            assert!(!text.contains("failure: a constraint"));
            assert_concludes(&tree, &format!("Minimising {name}: the best is 20, proved optimal."));
        }
    }
}

#[test]
fn a_constraint_that_fails_under_the_bound_is_named_with_it() {
    let Jobs { solver, cost, .. } = jobs();
    let solver = solver.propagation(Propagation::Backtracking).variable_order(InputOrder);
    let tree = minimized(&solver, cost, usize::MAX).tree;
    assert!(written(&tree, Format::Text).contains("the bill, while cost must be below 40\n"));
    assert!(written(&tree, Format::Dot).contains(r#"\nwhile cost must be below 40""#));
}

#[test]
fn a_probe_is_a_decision_on_the_objective() {
    let Jobs { solver, cost, total } = jobs();
    for (objective, name) in [(cost.into(), "cost"), (total, "the objective")] {
        let mut unobserved = solver.minimize(&objective).unwrap();
        let vars = Vec::from_iter(solver.model().variables());
        let solutions = Vec::from_iter(unobserved.by_ref().map(|solution| solution.values(&vars)));
        let tree = minimized(&solver, objective, 9999).tree;
        assert_eq!(replayed(&tree), solutions);
        assert_eq!(parsed(&tree)["decisions"], unobserved.statistics().decisions);

        let mut after_restart = tree.nodes().skip_while(|node| node.step() != Step::Restart);
        let probe = after_restart.nth(1).unwrap();
        assert!(probe.to_string().starts_with(&format!("{name} <= ")), "{probe}");
        let is_marked = written(&tree, Format::Json).contains(r#"null,"probe":{"relation":"<=""#);
        assert_eq!([matches!(probe.step(), Step::Probe(_)), is_marked], [name != "cost"; 2]);
    }
}

#[test]
fn a_failure_of_the_objective_names_the_probe_above_it() {
    let mut model = Model::new();
    let [x, y] = ["x", "y"].map(|name| model.int(name, 0..=20));
    model.require((x + y).equals(20));
    let tree = minimized(&model.solver().unwrap(), -(x * y), 9999).tree;
    let text = written(&tree, Format::Text);
    let mut probed = 0;
    for (node, line) in tree.nodes().zip(text.lines()) {
        let mut path = std::iter::successors(Some(node), |node| node.parent());
        let probe = path.find(|above| matches!(above.step(), Step::Probe(_)));
        if let (Some(probe), Some(Cause::Objective)) = (probe, node.cause()) {
            let words = probe.to_string().replace("the objective", ", and");
            assert!(line.contains(&words.replace("<=", "at most").replace(">=", "at least")));
            probed += 1;
        }
    }
    assert!(probed > 0, "{text}");
}

#[test]
fn only_a_complete_search_proves_its_best() {
    let Jobs { solver, cost, .. } = jobs();
    let solver = solver.variable_order(InputOrder);
    let limited = minimized(&solver.clone().solution_limit(1), cost, 9999).tree;
    assert_eq!(limited.stopped(), Some(StopReason::SolutionLimit));

    let (observed, recorder) = Recorder::attach(solver.clone(), 9999);
    observed.minimize(cost).unwrap().next().unwrap();
    let left = recorder.finish(None);
    let doubted = minimized(&solver, cost, 9999).tree.inconclusive("Only some costs were tried.");
    assert_concludes(&doubted, "Only some costs were tried.");

    for (tree, best) in [(limited, 40), (left, 40), (doubted, 20)] {
        assert_concludes(&tree, &format!("the best found is {best}, not proved optimal."));
        assert_eq!((tree.best(), tree.is_proved_optimal()), (Some(best), false));
        assert_eq!(parsed(&tree)["objective"]["proved"], false);
    }

    let stopped = minimized(&solver.clone().decision_limit(1), cost, 9999).tree;
    assert_concludes(&stopped, "Minimising cost: no solution was found.");
    let impossible = minimized(&solver.assuming([cost.at_most(19)]).unwrap(), cost, 9999).tree;
    assert_concludes(&impossible, "Minimising cost: there is no solution.");
    assert!(!impossible.is_proved_optimal());
    assert_concludes(&impossible.inconclusive("?"), "Minimising cost: no solution was found.");
}

#[test]
fn a_cut_tree_tells_how_the_search_came_out() {
    let Jobs { solver, cost, .. } = jobs();
    let solver = solver.variable_order(InputOrder);
    let tree = minimized(&solver, cost, 4).tree;
    let last = tree.nodes().last().unwrap();
    assert_eq!((last.outcome(), last.best()), (NodeOutcome::Solution, Some(40)));
    let conclusion =
        "Minimising cost: the best is 20 (found after the cut), proved optimal after the cut.";
    assert_concludes(&tree, conclusion);
    let expected = json!({
        "name": "cost", "variable": 5, "sense": "minimize", "best": 20, "proved": true,
        "conclusion": conclusion,
    });
    assert_eq!(parsed(&tree)["objective"], expected);

    let Minimized { tree, values } = minimized(&solver.solution_limit(3), cost, 4);
    let best = values[2];
    assert_concludes(&tree, &format!("is {best} (found after the cut), not proved optimal."));
    assert_concludes(&tree, "The search stopped early: the limit on solutions was reached.");
}

#[test]
fn the_objectives_name_stays_text() {
    let mut model = Model::new();
    let x = model.int("</script>\n\"", 1..=2);
    let tree = minimized(&model.solver().unwrap().variable_order(InputOrder), x, 9).tree;
    assert_eq!(written(&tree, Format::Text).lines().count(), tree.nodes().len() + 2);
    assert_eq!(parsed(&tree)["objective"]["name"], "</script>\n\"");
    let html = written(&tree, Format::Html);
    assert_eq!(html.matches("</script").count(), html.matches("<script").count());
}

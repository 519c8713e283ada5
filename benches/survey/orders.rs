//! Each order and each traversal, for the same number of decisions. Their trees differ, so this shows
//! what a decision costs, and not how good it is.

use csp_core::heuristics::{FirstFail, MinValue, NamedValueOrder, NamedVariableOrder};
use csp_core::*;

use crate::spellings::random_edges;
use crate::table::{Answer, Survey, solver, way};

const DECISIONS: u64 = 50_000;

pub(crate) fn survey(survey: &mut Survey) {
    // These graphs are too dense to colour, so no time goes to solutions.
    for (nodes, colours) in [(120, 11), (3000, 11)] {
        let mut model = Model::new();
        let colour = model.ints("colour", nodes, 0..colours);
        for [a, b] in random_edges(nodes, 45 * nodes) {
            model.require(colour[a].not_equals(colour[b]));
        }
        for strength in [Propagation::Full, Propagation::ForwardChecking] {
            let plain = solver(&model).propagation(strength).decision_limit(DECISIONS);
            let plain = plain.variable_order(FirstFail).value_order(MinValue);
            compare(
                survey,
                &format!("50,000 decisions on {nodes} nodes, {strength}"),
                strength,
                &plain,
            );
        }
    }
}

fn decide(solver: &Solver) -> Answer {
    (solver.count().stopped() == Some(StopReason::DecisionLimit)).then_some(0)
}

fn compare(survey: &mut Survey, task: &str, strength: Propagation, plain: &Solver) {
    let timed = |name: &str, solver: Solver| way(format!("`{name}`"), move || decide(&solver));
    let variable_orders = NamedVariableOrder::all()
        .map(|order| timed(order.name(), plain.clone().variable_order(order)));
    let task_of = |part| format!("{task}: {part}");
    survey.against(
        &task_of("variable orders"),
        variable_orders,
        timed("first-fail", plain.clone()),
    );

    let value_orders =
        NamedValueOrder::all().map(|order| timed(order.name(), plain.clone().value_order(order)));
    survey.against(&task_of("value orders"), value_orders, timed("min", plain.clone()));

    let mut traversals = vec![Traversal::LimitedDiscrepancy];
    // At full strength it is the learner that jumps, and its decisions are not to be compared.
    if strength != Propagation::Full {
        traversals.push(Traversal::Backjumping);
    }
    let by_traversal =
        |traversal: Traversal| timed(&traversal.to_string(), plain.clone().traversal(traversal));
    let traversals = traversals.into_iter().map(by_traversal);
    survey.against(&task_of("traversals"), traversals, timed("depth-first", plain.clone()));
}

//! Turns a [dataflow](crate::structure::dataflow) into a [graph](super::graph).
//!
//! What has a [`Form`](crate::structure::dataflow::Form) becomes a sum. Rules do the rest: functions, global constraints, sums beyond 64 bits, and
//! logic whose parts are broken by degrees.

mod constraints;
mod variables;

use super::graph::{GraphBuilder, ScoreGraph};
use super::rules::Operand;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::structure::dataflow::Dataflow;

type Built<T = Operand> = Result<T, StopReason>;

/// What the graph has beside the dataflow.
pub(super) struct GraphPlan<'a> {
    /// By requirement, whether a structure keeps it.
    pub(super) is_covered: &'a [bool],
    /// Variables that are required to be 0.
    pub(super) excesses: &'a [usize],
    /// A variable that the cost is required not to exceed.
    pub(super) ceiling: Option<usize>,
}

pub(super) fn graph(
    dataflow: &Dataflow,
    plan: &GraphPlan<'_>,
    builder: GraphBuilder,
    budget: &mut Budget,
) -> Built<ScoreGraph> {
    let count = dataflow.variables.len();
    let mut compiler = GraphCompiler {
        dataflow,
        builder,
        budget,
        values: vec![None; count],
        scores: vec![None; count],
    };
    let requirements = dataflow.requirements().filter(|&(number, _)| !plan.is_covered[number]);
    let requirements = Vec::from_iter(requirements.map(|(_, flat)| flat));
    compiler.define_what_is_needed(&requirements)?;
    for flat in requirements {
        compiler.require(flat)?;
    }
    for &excess in plan.excesses {
        compiler.require_score(Operand::of_cell(excess));
    }
    if dataflow.is_infeasible {
        compiler.require_score(Operand::constant(1));
    }

    let cost = compiler.cost();
    if let Some(ceiling) = plan.ceiling {
        compiler.keep_under(cost, Operand::of_cell(ceiling));
    }
    // Memory is at its peak while the graph is finished.
    drop((compiler.values, compiler.scores));
    compiler.builder.finish(cost, dataflow.verifier.clone(), compiler.budget)
}

/// The score of a truth, which has degrees.
#[derive(Clone, Copy)]
struct TruthScore {
    score: Operand,
    /// Whether it can be above 1, and whether it can be below 0.
    has_degrees: [bool; 2],
}

struct GraphCompiler<'a> {
    dataflow: &'a Dataflow,
    builder: GraphBuilder,
    budget: &'a mut Budget,
    /// By defined variable. An inlined one gets its own only when a rule reads it.
    values: Vec<Option<Operand>>,
    /// By variable that is a truth, the score of its having its greater value.
    scores: Vec<Option<TruthScore>>,
}

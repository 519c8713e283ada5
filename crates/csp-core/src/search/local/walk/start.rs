//! Builds a walk: its structures, its graph, and a first value for each variable.

use super::spells::Spells;
use super::{NO_CEILING, Walk};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::search::local::annealing::Annealing;
use crate::search::local::candidates::{Candidates, nearest};
use crate::search::local::compile::{self, GraphPlan};
use crate::search::local::graph::GraphBuilder;
use crate::search::local::moves::{MoveGroup, StructureFinder, ValueMoves};
use crate::search::local::repair::{Repair, choose_first_value};
use crate::search::local::state::{Hint, WalkState};
use crate::search::local::weights::RequirementWeights;
use crate::sorting;
use crate::structure::claims::Claims;
use crate::structure::dataflow::Dataflow;

/// Whether a walk has the moves of structures. Those may put some solutions out of reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Structures {
    Used,
    Ignored,
}

impl Walk {
    /// `hint` has values for some of the user's variables, by index.
    pub(crate) fn start(
        dataflow: Dataflow,
        structures: Structures,
        hint: &[Option<i64>],
        seed: u64,
        mut budget: Budget,
    ) -> Result<Self, StopReason> {
        let mut candidates = Candidates::new(&dataflow.variables, &mut budget)?;
        let claims = Claims::new(&dataflow);
        let mut finder = StructureFinder {
            dataflow: &dataflow,
            candidates: &mut candidates,
            claims,
            groups: Vec::new(),
        };
        if structures == Structures::Used {
            finder.find_all(&mut budget)?;
        }
        let StructureFinder { claims, mut groups, .. } = finder;
        sorting::sort_by_key(&mut groups, |group| usize::MAX - group.variables.len());

        // A variable with one value is never blamed.
        let has_cost = dataflow.objective.is_some();
        let has_ceiling = groups.is_empty() && dataflow.cost().is_some();
        let ceiling = has_ceiling.then(|| candidates.add(&[NO_CEILING].into()));
        let mut is_loose = claims.is_available;
        is_loose.resize(candidates.variables(), false);
        let placeholder = |variable| nearest(&candidates.of(variable).domain, 0).unwrap_or(0);
        let builder =
            GraphBuilder::new((0..is_loose.len()).map(placeholder).collect(), is_loose.clone());
        let excesses = Vec::from_iter(groups.iter().filter_map(|group| group.excess_variable));
        let plan = GraphPlan { is_covered: &claims.is_covered, excesses: &excesses, ceiling };
        let graph = compile::graph(&dataflow, &plan, builder, &mut budget)?;

        let mut state = WalkState { graph, candidates, rng: Rng::with_seed(seed), budget };
        let hint = Hint { values: &dataflow.free_values(hint), keeps_times: true };
        give_first_values(&mut groups, &is_loose, hint, has_cost, &mut state)?;
        add_loose_variables(&mut groups, is_loose, &state);

        let mut group_of = vec![None; state.candidates.variables()];
        for (number, group) in (0..).zip(&groups) {
            for &variable in group.variables.iter().chain(&group.excess_variable) {
                group_of[variable] = Some(number);
            }
        }
        let has_other_rules = state.graph.requirement_count() > excesses.len();
        let spells = Spells::new(&groups, has_other_rules, state.budget.work());
        let mut walk = Self {
            annealing: Annealing::new(spells.cooling().hot),
            dataflow,
            state,
            groups,
            group_of,
            ceiling,
            spells,
            repair: Repair::new(),
            weights: RequirementWeights::default(),
            moves: 0,
            reviewed_at: 0,
            best_cost: None,
            next_start: None,
            draft: None,
        };
        walk.note_if_solution();
        Ok(walk)
    }
}

/// The structures go first. Then each other variable in turn takes its hint, or the value that breaks least.
fn give_first_values(
    groups: &mut [MoveGroup],
    is_loose: &[bool],
    hint: Hint<'_>,
    has_cost: bool,
    state: &mut WalkState,
) -> Result<(), StopReason> {
    for group in groups {
        group.sources[0].start(hint, state)?;
    }
    state.graph.place(0, &mut state.budget)?;
    for variable in (0..is_loose.len()).filter(|&variable| is_loose[variable]) {
        let domain = &state.candidates.of(variable).domain;
        match hint.value(variable).and_then(|value| nearest(domain, value)) {
            Some(value) => {
                state.graph.place(variable, &mut state.budget)?;
                state.graph.set(variable, value);
                state.keep()?;
            }
            None => choose_first_value(variable, has_cost, state)?,
        }
    }
    Ok(())
}

/// Adds the group of the variables that belong to no structure. Nothing is gained by moving one that nothing reads.
fn add_loose_variables(groups: &mut Vec<MoveGroup>, mut is_loose: Vec<bool>, state: &WalkState) {
    for (variable, is_loose) in is_loose.iter_mut().enumerate() {
        *is_loose &= state.graph.reads(variable);
    }
    let variables = Vec::from_iter((0..is_loose.len()).filter(|&variable| is_loose[variable]));
    if !variables.is_empty() || groups.is_empty() {
        groups.push(MoveGroup {
            variables,
            excess_variable: None,
            sources: vec![Box::new(ValueMoves::new(is_loose))],
        });
    }
}

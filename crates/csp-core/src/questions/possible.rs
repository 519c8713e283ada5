//! Which values are in some solution.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Deduction, Solver};
use crate::domain::Domain;
use crate::flatten::Restriction;
use crate::heuristics::{Decision, SearchState, ValueOrder};
use crate::propagation::limits::{Clock, StopReason};
use crate::search::depth_first::DepthFirst;
use crate::search::plan::Plan;
use crate::store::IntVar;

impl Solver {
    /// Leaves these variables just the values that they have in some solution. The others keep
    /// what propagation then leaves them.
    ///
    /// Each search looks for a solution with new values for as many of them as it can. There is
    /// one more for each variable that propagation leaves a value of no solution.
    ///
    /// ```
    /// use csp_core::{Deduction, Model};
    ///
    /// let mut model = Model::new();
    /// let (x, y) = (model.int("x", 0..1000), model.int("y", 0..1000));
    /// model.require((30 * x + 70 * y).equals(1000));
    ///
    /// let Deduction::Remaining(left) = model.solver()?.possible_values([x]) else { panic!() };
    /// assert!(left.values(x).eq([3, 10, 17, 24, 31]));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If a variable is of another model.
    pub fn possible_values(&self, vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Deduction {
        // A constant has its value in some solution just if there is one.
        let vars = vars.into_iter().map(Into::into).chain([0.into()]);
        let vars: Vec<IntVar> = vars.map(IntVar::underlying).collect();
        vars.iter().for_each(|&var| self.model().assert_owns(var));
        let mut survey = Survey {
            solver: self,
            clock: self.start_clock(),
            restrictions: self.plan.restrictions.to_vec(),
            unseen: Unseen::default(),
        };
        let root = match survey.deduce() {
            Deduction::Remaining(root) => root,
            settled => return settled,
        };
        survey.unseen = Unseen(Arc::new(vars.iter().map(|&var| (var, root.domain(var))).collect()));
        match vars.into_iter().try_for_each(|var| survey.settle(var)) {
            Ok(()) => survey.deduce(),
            Err(reason) => Deduction::Stopped(reason),
        }
    }
}

/// For each variable that is asked about, its values that no solution has had yet. As a value
/// order, it tries those first.
#[derive(Clone, Default)]
struct Unseen(Arc<HashMap<IntVar, Domain>>);

impl ValueOrder for Unseen {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        let own = var.underlying();
        let mut ranges = self.0.get(&own).into_iter().flat_map(Domain::ranges);
        let new =
            ranges.find_map(|it| state.at_or_above(own, *it.start()).filter(|raw| raw <= it.end()));
        Decision::Equal(new.map_or(state.min(var), |raw| var.show(raw)))
    }
}

struct Survey<'a> {
    solver: &'a Solver,
    clock: Clock,
    /// The solver's own, and then those against values that are in no solution.
    restrictions: Vec<Restriction>,
    unseen: Unseen,
}

impl Survey<'_> {
    fn plan(&self, extra: Option<Restriction>) -> Plan {
        let restrictions = self.restrictions.iter().cloned().chain(extra).collect();
        Plan { restrictions, ..self.solver.plan.clone() }
    }

    fn deduce(&self) -> Deduction {
        let plan = Plan { textbook: None, ..self.plan(None) };
        Deduction::of(self.solver.search_with(plan, self.clock.clone()))
    }

    /// Finds a solution for each of a variable's unseen values that has one, and rules out the rest.
    fn settle(&mut self, var: IntVar) -> Result<(), StopReason> {
        while !self.unseen.0[&var].is_empty() {
            let Some(values) = self.solve_with_unseen(var)? else {
                let impossible = Arc::make_mut(&mut self.unseen.0).insert(var, Domain::default());
                self.restrictions.extend(impossible.map(|it| (var, it.complement())));
                break;
            };
            for (var, unseen) in Arc::make_mut(&mut self.unseen.0) {
                if unseen.contains(values[var.index()]) {
                    *unseen = unseen.without(&[values[var.index()]].into());
                }
            }
        }
        Ok(())
    }

    /// A solution in which the variable has an unseen value. Asking for unseen values everywhere
    /// can lead a search astray, so that gets few decisions, and then the solver's own orders run.
    fn solve_with_unseen(&self, var: IntVar) -> Result<Option<Vec<i64>>, StopReason> {
        let own = self.plan(Some((var, self.unseen.0[&var].clone())));
        let mut greedy = own.clone();
        greedy.settle_orders();
        greedy.has_own_orders = true;
        greedy.orders.iter_mut().for_each(|it| it.value = Box::new(self.unseen.clone()));
        let variables = self.solver.model().next_index() as u64;
        greedy.decision_limit = own.decision_limit.min(2 * variables + 16);
        match first_solution(self.solver.search_with(greedy, self.clock.clone())?) {
            Err(StopReason::DecisionLimit) => {
                first_solution(self.solver.search_with(own, self.clock.clone())?)
            }
            settled => settled,
        }
    }
}

fn first_solution(mut search: DepthFirst) -> Result<Option<Vec<i64>>, StopReason> {
    if search.next_solution() {
        return Ok(Some(search.domains().minima().collect()));
    }
    search.stopped().map_or(Ok(None), Err)
}

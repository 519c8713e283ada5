//! What a search takes from the relaxation's solution: its decisions.
//!
//! A decision that raises the bound both ways, by its [pseudo-costs](super::pseudo_costs), makes for a short proof. A *dive*
//! instead rounds whatever is nearest to a whole value, which soon ends at a solution or a conflict.

use csp_simplex::Status;

use super::columns::{INTEGER_TOLERANCE, is_undecided};
use super::pseudo_costs::Branch;
use super::{BranchingRule, Relaxation};
use crate::learning::{Fact, LearningEngine, Lit, Trail};
use crate::sorting::sort_by;

/// The weight of recent conflicts in a column's merit, where that of its pseudo-costs is 1.
const WEIGHT_OF_ACTIVITY: f64 = 0.3;
/// An integer counts for this part of a Boolean, whose decision settles more.
const WEIGHT_OF_AN_INTEGER: f64 = 0.01;

/// What the search knows of a fact.
pub(crate) trait Advice {
    /// How much it has had to do with recent conflicts, from 0 up. The last conflict adds 1.
    fn activity(&self, lit: Lit) -> f64;
    /// Whether it is true in the best solution, if there is one.
    fn is_in_best(&self, fact: Fact, trail: &Trail) -> Option<bool>;
}

impl Relaxation {
    /// From the root, for the next run.
    pub(crate) fn follow(&mut self, rule: BranchingRule, engine: &LearningEngine) {
        self.rule = rule;
        self.roundings.clear();
        if rule != BranchingRule::Rounding || self.solved_for.is_none() {
            return;
        }

        // A Boolean that is to be true comes before all others, since it settles most. Of the false, the dearest come
        // first, so that whatever has to be true after all is cheap.
        let mut ranked = Vec::new();
        for (column, variable) in self.columns.list.iter().enumerate() {
            let value = self.program.value(column);
            let wanted = value.round();
            let rank = match self.columns.literal(column) {
                Some(_) if value > INTEGER_TOLERANCE => 2.0 + value,
                Some(_) => 2.0 - 1.0 / (1.0 + self.program.reduced_cost(column).abs()),
                None => 0.5 - (value - wanted).abs(),
            };
            let wanted = if rank > 2.0 { 1 } else { wanted as i128 };
            let facts = [variable.at_least(wanted), variable.at_most(wanted)];
            let open = facts
                .into_iter()
                .filter(|&fact| !self.is_cost(column) && is_undecided(fact, &engine.trail));
            ranked.extend(open.map(|fact| (rank, fact)));
        }
        sort_by(&mut ranked, |(one, _), (other, _)| one.total_cmp(other));
        self.roundings = ranked.into_iter().map(|(_, fact)| fact).collect();
    }

    /// After each run of the simplex method.
    pub(super) fn note_outcome(&mut self, status: Status, cutoff: f64, trail: &Trail) {
        let Some(branch) = self.pseudo_costs.latest.take() else { return };
        if self.cost.is_none() || !trail.holds(branch.decision) || status == Status::Infeasible {
            return;
        }
        self.pseudo_costs.record(branch, self.program.objective().min(cutoff));
    }

    /// A decision that rounds a fraction, or else one towards the solution. `None` if the relaxation has not been solved, or
    /// the engine has fixed all its columns.
    pub(crate) fn choose(
        &mut self,
        advice: &impl Advice,
        engine: &mut LearningEngine,
    ) -> Option<Fact> {
        if self.rule == BranchingRule::Rounding {
            return std::iter::from_fn(|| self.roundings.pop())
                .find(|&fact| is_undecided(fact, &engine.trail));
        }
        self.solved_for?;
        let mut best: Option<(f64, Branch)> = None;
        // A column that is not basic is at one of its bounds, which are integers.
        for column in self.program.basic_columns() {
            engine.budget.charge(4);
            if let Some((merit, branch)) = self.branch_on(column, advice, &engine.trail)
                && best.is_none_or(|(best_merit, _)| merit > best_merit)
            {
                best = Some((merit, branch));
            }
        }
        self.pseudo_costs.latest = best.map(|(_, branch)| branch);
        match best {
            Some((_, branch)) => Some(branch.decision),
            None => self.next_value(engine),
        }
    }

    /// The decision that the rule would make on a column, after its merit. `None` unless its value is a fraction.
    fn branch_on(
        &self,
        column: usize,
        advice: &impl Advice,
        trail: &Trail,
    ) -> Option<(f64, Branch)> {
        let value = self.program.value(column);
        let fraction = value - value.floor();
        if !(INTEGER_TOLERANCE..1.0 - INTEGER_TOLERANCE).contains(&fraction) || self.is_cost(column)
        {
            return None;
        }
        let up = self.columns.list[column].at_least(value.ceil() as i128);
        if !is_undecided(up, trail) {
            return None;
        }

        let distance = |is_up: bool| if is_up { 1.0 - fraction } else { fraction };
        let (is_up, merit) = match (self.rule, advice.is_in_best(up, trail)) {
            (BranchingRule::PseudoCosts, _) => {
                let [down_rise, up_rise] = self.pseudo_costs.expected(column, fraction);
                let activity = self.columns.literal(column).map_or(0.0, |lit| advice.activity(lit));
                let by_activity = WEIGHT_OF_ACTIVITY * activity * fraction.min(1.0 - fraction);
                (fraction >= 0.5, (down_rise * up_rise).sqrt() + by_activity)
            }
            (BranchingRule::DiveTowardsBest, Some(is_up)) => (is_up, 1.0 - distance(is_up)),
            _ => (true, fraction),
        };
        let weight = if matches!(up, Fact::True(_)) { 1.0 } else { WEIGHT_OF_AN_INTEGER };
        let branch = Branch {
            column,
            is_up,
            distance: distance(is_up),
            decision: if is_up { up } else { !up },
            objective_before: self.program.objective(),
        };
        Some((weight * merit, branch))
    }

    /// A decision towards the solution, if that has a value that the engine has not fixed.
    fn next_value(&self, engine: &mut LearningEngine) -> Option<Fact> {
        engine.budget.charge(self.columns.len());
        let mut first = None;
        for (column, variable) in self.columns.list.iter().enumerate() {
            let (low, high) = self.bounds[column];
            if low == high || self.is_cost(column) {
                continue;
            }
            let wanted = self.program.value(column).round() as i128;
            for fact in [variable.at_least(wanted), variable.at_most(wanted)] {
                if !is_undecided(fact, &engine.trail) {
                    continue;
                }
                if matches!(fact, Fact::True(lit) if lit.is_positive()) {
                    return Some(fact);
                }
                first = first.or(Some(fact));
            }
        }
        first
    }
}

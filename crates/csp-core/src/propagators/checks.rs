//! All of a model's constraints as the textbook runs them, on the user's variables alone.
//!
//! 1. A constraint whose variables are all decided must hold.
//! 2. A constraint with a single undecided variable removes that variable's values that would
//!    break it. This is forward checking.
//!
//! Backtracking may not prune an undecided variable, so it has only the first rule. But at both
//! strengths a constraint on one variable prunes before the search.

use std::sync::Arc;

use crate::domain::Domain;
use crate::flat::evaluate::FlatAssignment;
use crate::flat::{Flat, Reification, Statement};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::lists::Lists;
use crate::propagation::provenance::ConstraintId;
use crate::propagation::{Conflict, Context, Propagator, Setup, Status};
use crate::store::IntVar;

/// The most values of one variable that are tried in turn. Each costs an evaluation of the
/// constraint, so this trades pruning against the time of one step.
pub(crate) const MOST_TO_TRY: u64 = 1 << 16;

/// One constraint.
#[derive(Debug)]
pub(crate) struct ConstraintCheck {
    /// The variables' indices, ascending. The variable under all constants is here only if no other
    /// is.
    pub(crate) scope: Vec<u32>,
    /// The constraint, flattened. Its auxiliaries are its own, and the engine has none of them.
    pub(crate) flats: Vec<Flat>,
    /// If the constraint computes the objective: its own variable for that, and the engine's.
    pub(crate) objective: Option<[IntVar; 2]>,
    pub(crate) id: ConstraintId,
}

#[derive(Clone, Debug)]
pub(crate) struct Checks {
    checks: Arc<[ConstraintCheck]>,
    /// For each variable, the positions of the checks on it.
    around: Arc<Lists<u32>>,
    assignment: FlatAssignment,
    /// Scratch: the values of the last undecided variable that satisfy a check.
    kept: Vec<i64>,
}

impl Checks {
    /// The assignment has room for every check's auxiliaries.
    pub(crate) fn new(checks: Vec<ConstraintCheck>, assignment: FlatAssignment) -> Self {
        let mut mentions = Vec::new();
        for (check, position) in checks.iter().zip(0..) {
            mentions.extend(check.scope.iter().map(|&index| (index, position)));
            // A check on one variable must run before the search, when the variable under all
            // constants is decided.
            if matches!(check.scope[..], [only] if only as usize != IntVar::ZERO_INDEX) {
                mentions.push((IntVar::ZERO_INDEX as u32, position));
            }
        }
        let around = Lists::grouped(assignment.values.len(), &mentions);
        Self { checks: checks.into(), around: Arc::new(around), assignment, kept: Vec::new() }
    }

    /// Each check's position and scope.
    pub(crate) fn all(&self) -> impl Iterator<Item = (usize, &[u32])> {
        self.checks.iter().map(|check| &check.scope[..]).enumerate()
    }

    /// The position and scope of each check on a variable.
    pub(crate) fn around(&self, index: usize) -> impl Iterator<Item = (usize, &[u32])> {
        let positions = self.around.get(index).iter().map(|&position| position as usize);
        positions.map(|position| (position, &self.checks[position].scope[..]))
    }

    pub(crate) fn assign(&mut self, index: usize, value: i64) {
        self.assignment.values[index] = value;
    }

    /// Whether a check holds under the values that have been assigned.
    pub(crate) fn holds(
        &mut self,
        position: usize,
        budget: &mut Budget,
    ) -> Result<bool, StopReason> {
        self.assignment.satisfies(&self.checks[position].flats, budget)
    }
}

impl ConstraintCheck {
    fn run(
        &self,
        assignment: &mut FlatAssignment,
        kept: &mut Vec<i64>,
        context: &mut Context<'_>,
    ) -> Result<(), Conflict> {
        context.spend(self.scope.len())?;
        let scope = self.scope.iter().map(|&index| index as usize);
        // Later variables tend to be decided last, so this direction ends soonest.
        let mut undecided = scope.clone().rev().filter(|&index| !context.is_decided(index));
        let last = undecided.next().map(|index| context.layouts.handle(index));
        if let Some(last) = last {
            if !context.may_prune(last) {
                return Ok(());
            }
            let second_last = undecided.next();
            if second_last.is_some() {
                return Ok(());
            }
        }

        for index in scope {
            assignment.values[index] = context.min_at(index);
        }
        match last {
            None => self.verify(assignment, context),
            Some(last) if context.size(last) > MOST_TO_TRY || self.is_membership_of(last) => {
                self.solve_for(last, assignment, context)
            }
            Some(last) => self.try_each_value(last, assignment, kept, context),
        }
    }

    /// Rule 1. It also passes the objective's value on to the engine.
    fn verify(
        &self,
        assignment: &mut FlatAssignment,
        context: &mut Context<'_>,
    ) -> Result<(), Conflict> {
        if !self.holds(assignment, context)? {
            return Err(context.conflict());
        }
        if let Some([own, objective]) = self.objective {
            context.fix(objective, assignment.read(own))?;
        }
        Ok(())
    }

    /// Rule 2, by evaluating the constraint at each value of `var`.
    fn try_each_value(
        &self,
        var: IntVar,
        assignment: &mut FlatAssignment,
        kept: &mut Vec<i64>,
        context: &mut Context<'_>,
    ) -> Result<(), Conflict> {
        kept.clear();
        kept.extend(context.values(var));

        // The values that pass are moved to the front.
        let mut count = 0;
        for position in 0..kept.len() {
            let value = kept[position];
            assignment.values[var.index()] = value;
            let passes =
                self.holds(assignment, context)? && self.is_good_enough(assignment, context);
            kept[count] = value;
            count += usize::from(passes);
        }

        if count == kept.len() {
            return Ok(());
        }
        context.keep_ranges(var, kept[..count].iter().map(|&value| value..=value))
    }

    /// Whether the engine still allows the objective that the constraint has computed, if any.
    fn is_good_enough(&self, assignment: &FlatAssignment, context: &Context<'_>) -> bool {
        self.objective
            .is_none_or(|[own, objective]| context.contains(objective, assignment.read(own)))
    }

    /// Whether the constraint just keeps `var` in a set, as the clue `x == 3` does. Trying each
    /// value would then only be slower.
    fn is_membership_of(&self, var: IntVar) -> bool {
        let [Flat { statement: Statement::Member(view, _), reification, .. }] = &self.flats[..]
        else {
            return false;
        };
        view.index() == var.index()
            && *reification == Reification::Required
            && self.objective.is_none()
    }

    fn holds(
        &self,
        assignment: &mut FlatAssignment,
        context: &mut Context<'_>,
    ) -> Result<bool, Conflict> {
        context.timed(|budget| assignment.satisfies(&self.flats, budget))
    }

    /// Prunes a wide variable if it is just a term of the outermost comparison, as in `x * y <= z`.
    fn solve_for(
        &self,
        var: IntVar,
        assignment: &mut FlatAssignment,
        context: &mut Context<'_>,
    ) -> Result<(), Conflict> {
        let Some((outermost, inner)) = self.flats.split_last() else { return Ok(()) };
        let is_var = |view: &IntVar| view.index() == var.index();
        let is_requirement =
            outermost.reification == Reification::Required && outermost.defines.is_none();
        if !is_requirement || inner.iter().any(|flat| flat.may_read(var.index())) {
            return Ok(());
        }

        let inner_holds = context.timed(|budget| assignment.satisfies(inner, budget))?;
        if !inner_holds {
            return context.keep_ranges(var, []);
        }

        let (view, values) = match &outermost.statement {
            Statement::Linear(sum, relation) => {
                let Some(&(weight, _)) = sum.terms.iter().find(|(_, view)| is_var(view)) else {
                    return Ok(());
                };
                assignment.values[var.index()] = 0;
                (var, relation.solutions(weight, assignment.total(sum)))
            }
            Statement::Function { function, operands, result }
                if is_var(result) && !operands.iter().any(is_var) =>
            {
                let arguments = context.timed(|budget| assignment.read_all(operands, budget))?;
                let value = function.apply(arguments).map(|value| value as i64);
                (*result, Domain::from_iter(value))
            }
            Statement::Member(view, values) if is_var(view) => (*view, values.clone()),
            _ => return Ok(()),
        };
        context.keep_ranges(view, values.ranges())
    }
}

impl Propagator for Checks {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        for index in 0..setup.first_auxiliary {
            if !self.around.get(index).is_empty() {
                setup.listen(setup.layouts.handle(index), index);
            }
        }
        for check in self.checks.iter() {
            if let Some([_, objective]) = check.objective {
                setup.read(objective.index());
            }
        }
        setup.skip_last_check();
    }

    fn propagate(&mut self, _: &mut Context<'_>) -> Result<Status, Conflict> {
        Ok(Status::AtFixpoint)
    }

    fn on_decided(&mut self, index: usize, context: &mut Context<'_>) -> Result<(), Conflict> {
        for &position in self.around.get(index) {
            let check = &self.checks[position as usize];
            let outcome = check.run(&mut self.assignment, &mut self.kept, context);
            outcome.map_err(|conflict| context.blame(check.id, conflict))?;
        }
        Ok(())
    }
}

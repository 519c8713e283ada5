//! All of a model's constraints as the textbook runs them, on the user's variables alone.
//!
//! 1. A constraint whose variables are all decided must hold.
//! 2. One that has a single undecided variable removes the values of it that would break it.
//!
//! Backtracking cannot prune an undecided variable, which leaves it the first rule. But at both strengths a
//! constraint on one variable prunes before the search.

use std::sync::Arc;

use crate::domain::Domain;
use crate::flat::evaluate::Assignment;
use crate::flat::{Flat, Reification, Statement};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::lists::Lists;
use crate::propagation::provenance::ConstraintId;
use crate::propagation::{Conflict, Context, Propagator, Setup, Status};
use crate::store::IntVar;

/// No more values than this are tried in turn.
pub(crate) const MOST_TO_TRY: u64 = 1 << 16;

/// One constraint.
#[derive(Debug)]
pub(crate) struct Check {
    /// By index, ascending. It has the variable under all constants only if it has no other.
    pub(crate) scope: Vec<u32>,
    /// Their auxiliaries are its own, and the engine has none of them.
    pub(crate) flats: Vec<Flat>,
    /// If it computes the objective: its own variable for that, and the engine's.
    pub(crate) objective: Option<[IntVar; 2]>,
    pub(crate) id: ConstraintId,
}

#[derive(Clone, Debug)]
pub(crate) struct Checks {
    checks: Arc<[Check]>,
    /// For each variable, the positions of the checks on it.
    around: Arc<Lists<u32>>,
    assignment: Assignment,
    kept: Vec<i64>,
}

impl Checks {
    /// The assignment has room for every check's auxiliaries.
    pub(crate) fn new(checks: Vec<Check>, assignment: Assignment) -> Self {
        let mut mentions = Vec::new();
        for (check, position) in checks.iter().zip(0..) {
            mentions.extend(check.scope.iter().map(|&index| (index, position)));
            // The variable under all constants is decided before the search, and so wakes it then.
            if matches!(check.scope[..], [only] if only as usize != IntVar::ZERO_INDEX) {
                mentions.push((IntVar::ZERO_INDEX as u32, position));
            }
        }
        let around = Lists::grouped(assignment.values.len(), &mentions);
        Self { checks: checks.into(), around: Arc::new(around), assignment, kept: Vec::new() }
    }

    /// Each check's position and scope.
    pub(crate) fn all(&self) -> impl Iterator<Item = (usize, &[u32])> {
        self.checks.iter().map(|it| &it.scope[..]).enumerate()
    }

    /// The same, of those on a variable.
    pub(crate) fn around(&self, index: usize) -> impl Iterator<Item = (usize, &[u32])> {
        self.around.get(index).iter().map(|&it| (it as usize, &self.checks[it as usize].scope[..]))
    }

    pub(crate) fn assign(&mut self, index: usize, value: i64) {
        self.assignment.values[index] = value;
    }

    /// Under the values that have been assigned.
    pub(crate) fn holds(
        &mut self,
        position: usize,
        budget: &mut Budget,
    ) -> Result<bool, StopReason> {
        self.assignment.satisfies(&self.checks[position].flats, budget)
    }
}

impl Check {
    fn run(
        &self,
        assignment: &mut Assignment,
        kept: &mut Vec<i64>,
        context: &mut Context<'_>,
    ) -> Result<(), Conflict> {
        context.spend(self.scope.len())?;
        let scope = self.scope.iter().map(|&index| index as usize);
        // Later variables tend to be decided last, so this direction ends soonest.
        let mut undecided = scope.clone().rev().filter(|&index| !context.is_decided(index));
        let last = undecided.next().map(|index| context.layouts.handle(index));
        if last.is_some_and(|last| !context.may_prune(last) || undecided.next().is_some()) {
            return Ok(());
        }
        scope.for_each(|index| assignment.values[index] = context.min_at(index));
        match last {
            None if !self.holds(assignment, context)? => Err(context.conflict()),
            None => {
                self.objective.map_or(Ok(()), |[own, var]| context.fix(var, assignment.read(own)))
            }
            Some(last) if context.size(last) > MOST_TO_TRY || self.is_membership_of(last) => {
                self.solve_for(last, assignment, context)
            }
            Some(last) => {
                kept.clear();
                kept.extend(context.values(last));
                let mut count = 0;
                for position in 0..kept.len() {
                    (assignment.values[last.index()], kept[count]) =
                        (kept[position], kept[position]);
                    let is_good_enough = |it: &Assignment, context: &Context<'_>| {
                        self.objective.is_none_or(|[own, var]| context.contains(var, it.read(own)))
                    };
                    count += usize::from(
                        self.holds(assignment, context)? && is_good_enough(assignment, context),
                    );
                }
                if count == kept.len() {
                    return Ok(());
                }
                context.keep_ranges(last, kept[..count].iter().map(|&value| value..=value))
            }
        }
    }

    /// Such as a clue, `x == 3`. Trying each value would only be slower.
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
        assignment: &mut Assignment,
        context: &mut Context<'_>,
    ) -> Result<bool, Conflict> {
        context.timed(|budget| assignment.satisfies(&self.flats, budget))
    }

    /// Prunes a wide variable if it is just a term of the outermost comparison, as in `x * y <= z`.
    fn solve_for(
        &self,
        var: IntVar,
        assignment: &mut Assignment,
        context: &mut Context<'_>,
    ) -> Result<(), Conflict> {
        let Some((outermost, inner)) = self.flats.split_last() else { return Ok(()) };
        let is_var = |it: &IntVar| it.index() == var.index();
        if (outermost.reification, outermost.defines) != (Reification::Required, None)
            || inner.iter().any(|flat| flat.may_read(var.index()))
        {
            return Ok(());
        }
        if !context.timed(|budget| assignment.satisfies(inner, budget))? {
            return context.keep_ranges(var, []);
        }
        let (view, values) = match &outermost.statement {
            Statement::Linear(sum, relation) => {
                let Some(&(weight, _)) = sum.terms.iter().find(|it| is_var(&it.1)) else {
                    return Ok(());
                };
                assignment.values[var.index()] = 0;
                (var, relation.solutions(weight, assignment.total(sum)))
            }
            Statement::Function { function, operands, result }
                if is_var(result) && !operands.iter().any(is_var) =>
            {
                let value =
                    function.apply(context.timed(|budget| assignment.read_all(operands, budget))?);
                (*result, Domain::from_iter(value.map(|it| it as i64)))
            }
            Statement::Member(view, values) if is_var(view) => (*view, values.clone()),
            _ => return Ok(()),
        };
        context.keep_ranges(view, values.ranges())
    }
}

impl Propagator for Checks {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        for index in (0..setup.first_auxiliary).filter(|&it| !self.around.get(it).is_empty()) {
            setup.listen(setup.layouts.handle(index), index);
        }
        self.checks.iter().flat_map(|it| it.objective).for_each(|[_, var]| setup.read(var.index()));
        setup.skip_last_check();
    }

    fn propagate(&mut self, _: &mut Context<'_>) -> Result<Status, Conflict> {
        Ok(Status::AtFixpoint)
    }

    fn on_decided(&mut self, index: usize, context: &mut Context<'_>) -> Result<(), Conflict> {
        self.around.get(index).iter().try_for_each(|&position| {
            let check = &self.checks[position as usize];
            check
                .run(&mut self.assignment, &mut self.kept, context)
                .map_err(|it| context.blame(check.id, it))
        })
    }
}

//! One constraint as the textbook runs it, by evaluating its flat form.

use crate::domain::{Domain, bitmap};
use crate::flat::batch::Batch;
use crate::flat::evaluate::FlatAssignment;
use crate::flat::{Flat, Reification, Statement};
use crate::propagation::provenance::ConstraintId;
use crate::propagation::{Conflict, Context};
use crate::store::{IntVar, Word};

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

impl ConstraintCheck {
    /// `kept` is scratch.
    pub(super) fn take_turn(
        &self,
        batch: &mut Batch,
        kept: &mut Vec<i64>,
        context: &mut Context<'_>,
    ) -> Result<(), Conflict> {
        self.run(batch, kept, context).map_err(|conflict| context.blame(self.id, conflict))
    }

    fn run(
        &self,
        batch: &mut Batch,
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

        let assignment = &mut batch.assignment;
        for index in scope {
            assignment.values[index] = context.min_at(index);
        }
        match last {
            None => self.verify(assignment, context),
            Some(last) if context.size(last) > MOST_TO_TRY || self.is_membership_of(last) => {
                self.solve_for(last, assignment, context)
            }
            Some(last) => self.try_each_value(last, batch, kept, context),
        }
    }

    /// Rule 1. It also passes the objective's value on to the engine.
    fn verify(
        &self,
        assignment: &mut FlatAssignment,
        context: &mut Context<'_>,
    ) -> Result<(), Conflict> {
        if !context.timed(|budget| assignment.satisfies(&self.flats, budget))? {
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
        batch: &mut Batch,
        kept: &mut Vec<i64>,
        context: &mut Context<'_>,
    ) -> Result<(), Conflict> {
        kept.clear();
        let mut window = Some(context.min(var));
        while let Some(first) = window {
            let candidates = Word { base: first, bits: context.bits(var, first) };
            let passing = context
                .timed(|budget| batch.satisfying(&self.flats, var.index(), candidates, budget))?;
            for lane in bitmap::ones(passing) {
                if self.is_good_enough(batch, lane, context) {
                    kept.push(first + lane as i64);
                }
            }
            window = first.checked_add(64).and_then(|next| context.at_or_above(var, next));
        }

        if kept.len() as u64 == context.size(var) {
            return Ok(());
        }
        context.keep_ranges(var, kept.iter().map(|&value| value..=value))
    }

    /// Whether the engine still allows the objective that the constraint has computed, if any.
    fn is_good_enough(&self, batch: &Batch, lane: usize, context: &Context<'_>) -> bool {
        self.objective
            .is_none_or(|[own, objective]| context.contains(objective, batch.read(own, lane)))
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
        let reads_var = |flat: &Flat| flat.may_read(|index| index == var.index());
        if !is_requirement || inner.iter().any(reads_var) {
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

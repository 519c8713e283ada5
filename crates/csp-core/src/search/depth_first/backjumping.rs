//! Conflict-directed backjumping (Prosser, 1993), at the textbook strengths.
//!
//! 1. At a dead end, work out its *conflict set*: the depths of the decisions that are to blame.
//! 2. Jump to the deepest of them, and leave the others with it.
//! 3. Try the next value there. If none is left, that is a dead end too, and the blame for each of
//!    the variable's values is its conflict set.
//!
//! The engine keeps no reasons, so they are worked out here: a value is put down to the constraint
//! that ruled it out soonest. Whatever no one constraint accounts for, such as the bound on the
//! objective, blames every decision.

use super::detour::{Backjumper, BlamedDepths, DepthRecord};
use super::{ChoicePoint, DepthFirst};
use crate::domain::Domain;
use crate::propagation::limits::StopReason;
use crate::propagators::checks::MOST_TO_TRY;
use crate::sorting;
use crate::store::IntVar;

/// A constraint with all its variables decided, but for the one whose values are to be blamed.
struct ReadyConstraint {
    position: usize,
    /// The depths of its other variables.
    others: BlamedDepths,
}

impl DepthFirst {
    /// Undoes choices up to the latest that is to blame for the dead end, and has an alternative.
    pub(super) fn jump(
        &mut self,
        jumper: &mut Backjumper,
    ) -> Result<Option<ChoicePoint>, StopReason> {
        let mut blamed = self.blame_failure(jumper)?;
        loop {
            let Some(depth) = blamed.pop_last() else {
                self.pass_over(0);
                return Ok(None);
            };
            self.pass_over(depth + 1);
            let Some(choice) = self.pop_choice() else { return Ok(None) };

            let var = choice.var.underlying();
            jumper.records.resize(depth + 1, None);
            let record = jumper.records[depth].get_or_insert_with(|| DepthRecord {
                offered: self.at.domains.domain(var),
                blamed: BlamedDepths::new(),
            });
            record.blamed.append(&mut blamed);

            self.share = choice.alternative_share;
            let is_last = self.at.domains.is_fixed(var);
            if self.strike_out(choice).is_ok() {
                return Ok(Some(choice));
            }

            // No value is left to try, or the bound on the objective rules out the rest.
            self.progress.finish(self.share);
            blamed.append(&mut record.blamed);
            let pruned = jumper.root.domain(var).without(&record.offered);
            blamed.extend(if is_last {
                self.blame_values(jumper, var, &pruned, false)?
            } else {
                self.every_depth()
            });
        }
    }

    /// Undoes the choices below a depth, and never tries their alternatives.
    fn pass_over(&mut self, depth: usize) {
        if self.choices.len() <= depth {
            return;
        }
        self.statistics.backjumps += 1;
        if let Some(tracer) = &self.tracer {
            tracer.jump();
        }
        while self.choices.len() > depth
            && let Some(choice) = self.pop_choice()
        {
            self.progress.finish(choice.alternative_share);
        }
        if let Some(tracer) = &self.tracer {
            tracer.land();
        }
    }

    fn every_depth(&self) -> BlamedDepths {
        (0..self.choices.len()).collect()
    }

    /// The conflict set of the current node, which has failed or is a solution.
    fn blame_failure(&mut self, jumper: &mut Backjumper) -> Result<BlamedDepths, StopReason> {
        let engine = &self.inference.engine;
        let domains = &self.at.domains;
        let last = match self.choices.last() {
            Some(choice) if engine.failed_constraint(domains).is_some() => choice.var.underlying(),
            _ => return Ok(self.every_depth()),
        };

        let is_future =
            |&index: &usize| index < domains.first_auxiliary && !domains.is_decided(index);
        if let Some(emptied) = engine.emptied(domains).filter(is_future) {
            let var = domains.layouts.handle(emptied);
            return self.blame_values(jumper, var, &jumper.root.domain(var), false);
        }
        let mut blamed = self.blame_values(jumper, last, &domains.domain(last), true)?;
        blamed.insert(self.choices.len() - 1);
        Ok(blamed)
    }

    /// The decisions that rule out these values of a variable.
    fn blame_values(
        &mut self,
        jumper: &mut Backjumper,
        var: IntVar,
        values: &Domain,
        is_decided: bool,
    ) -> Result<BlamedDepths, StopReason> {
        if values.size() > MOST_TO_TRY {
            return Ok(self.every_depth());
        }
        for (depth, choice) in self.choices.iter().enumerate() {
            let index = choice.var.index();
            jumper.depths[index] = Some(depth);
            jumper.checks.assign(index, self.at.domains.min_at(index));
        }
        let ready = jumper.ready_constraints(var, is_decided);
        for choice in &self.choices {
            jumper.depths[choice.var.index()] = None;
        }

        let mut blamed = BlamedDepths::new();
        'values: for value in values.values() {
            jumper.checks.assign(var.index(), value);
            for constraint in &ready {
                if !jumper.checks.holds(constraint.position, &mut self.inference.engine.budget)? {
                    blamed.extend(&constraint.others);
                    continue 'values;
                }
            }
            return Ok(self.every_depth());
        }
        Ok(blamed)
    }
}

impl Backjumper {
    /// The constraints that have only this variable left, in the order in which they came to that.
    fn ready_constraints(&self, var: IntVar, is_decided: bool) -> Vec<ReadyConstraint> {
        let mut ready = Vec::new();
        for (position, scope) in self.checks.around(var.index()) {
            let indices = scope.iter().map(|&index| index as usize);
            let others = indices.filter(|&index| index != var.index());
            let depths: Option<BlamedDepths> = others.map(|index| self.depths[index]).collect();
            // A constraint on the variable alone wakes only when that is decided.
            if let Some(others) = depths
                && (is_decided || !others.is_empty())
            {
                ready.push(ReadyConstraint { position, others });
            }
        }
        sorting::sort_by_key(&mut ready, |constraint| constraint.others.last().copied());
        ready
    }
}

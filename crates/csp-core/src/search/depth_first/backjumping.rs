//! Conflict-directed backjumping, at the textbook strengths.
//!
//! A *conflict set* has the depths of the decisions that are to blame for a dead end. The engine keeps no
//! reasons, so they are worked out here: a value is put down to the constraint that ruled it out soonest.
//! Whatever no one constraint accounts for, such as the bound on the objective, blames every decision.

use super::detour::{Backjumper, ConflictSet, Frame};
use super::{ChoicePoint, DepthFirst};
use crate::domain::Domain;
use crate::propagation::limits::StopReason;
use crate::propagators::checks::MOST_TO_TRY;
use crate::store::IntVar;

impl DepthFirst {
    /// Undoes choices up to the latest that is to blame for the dead end, and has an alternative.
    pub(super) fn jump(
        &mut self,
        jumper: &mut Backjumper,
    ) -> Result<Option<ChoicePoint>, StopReason> {
        let mut blamed = self.blame_failure(jumper)?;
        loop {
            let depth = blamed.pop_last();
            self.pass_over(depth.map_or(0, |it| it + 1));
            let (Some(depth), Some(choice)) = (depth, self.pop_choice()) else { return Ok(None) };
            let var = choice.var.underlying();
            jumper.frames.resize(depth + 1, None);
            let offered =
                || Frame { offered: self.at.domains.domain(var), blamed: ConflictSet::new() };
            let frame = jumper.frames[depth].get_or_insert_with(offered);
            frame.blamed.append(&mut blamed);

            self.share = choice.alternative_share;
            let is_last = self.at.domains.is_fixed(var);
            if self.strike_out(choice).is_ok() {
                return Ok(Some(choice));
            }
            self.progress.finish(self.share);
            blamed.append(&mut frame.blamed);
            let pruned = jumper.root.domain(var).without(&frame.offered);
            blamed.extend(if is_last {
                self.blame_values(jumper, var, &pruned, false)?
            } else {
                self.everyone()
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

    fn everyone(&self) -> ConflictSet {
        (0..self.choices.len()).collect()
    }

    /// The conflict set of the current node, which has failed or is a solution.
    fn blame_failure(&mut self, jumper: &mut Backjumper) -> Result<ConflictSet, StopReason> {
        let (engine, domains) = (&self.inference.engine, &self.at.domains);
        let last = self.choices.last().filter(|_| engine.failed_constraint(domains).is_some());
        let Some(last) = last.map(|it| it.var.underlying()) else { return Ok(self.everyone()) };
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

    /// The decisions that rule out these values of a variable. A constraint on it alone wakes only when it
    /// is decided.
    fn blame_values(
        &mut self,
        Backjumper { checks, depths, .. }: &mut Backjumper,
        var: IntVar,
        values: &Domain,
        is_decided: bool,
    ) -> Result<ConflictSet, StopReason> {
        if values.size() > MOST_TO_TRY {
            return Ok(self.everyone());
        }
        for (depth, choice) in self.choices.iter().enumerate() {
            depths[choice.var.index()] = Some(depth);
            checks.assign(choice.var.index(), self.at.domains.min_at(choice.var.index()));
        }
        // Each constraint that has only this variable left, with the depths of its others.
        let mut ready =
            Vec::from_iter(checks.around(var.index()).filter_map(|(position, scope)| {
                let others = scope.iter().map(|&it| it as usize).filter(|&it| it != var.index());
                let others: ConflictSet = others.map(|it| depths[it]).collect::<Option<_>>()?;
                (is_decided || !others.is_empty()).then_some((position, others))
            }));
        ready.sort_by_key(|(_, others)| others.last().copied());
        self.choices.iter().for_each(|it| depths[it.var.index()] = None);

        let mut blamed = ConflictSet::new();
        'values: for value in values.values() {
            checks.assign(var.index(), value);
            for (position, others) in &ready {
                if !checks.holds(*position, &mut self.inference.engine.budget)? {
                    blamed.extend(others);
                    continue 'values;
                }
            }
            return Ok(self.everyone());
        }
        Ok(blamed)
    }
}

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

use super::blamed_depths::BlamedDepths;
use super::detour::{Backjumper, DepthRecord};
use super::{ChoicePoint, DepthFirst};
use crate::domain::Domain;
use crate::propagation::limits::StopReason;
use crate::propagators::checks::{MOST_TO_TRY, PairCheck};
use crate::store::{Domains, IntVar, Word};

/// A constraint with all its variables decided, but for the one whose values are to be blamed. They
/// order by when they came to that.
#[derive(Clone, Copy)]
struct ReadyConstraint {
    /// How many decisions it took to decide its other variables.
    since: u32,
    position: u32,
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
                blamed: BlamedDepths::default(),
            });
            record.blamed.add_all(&blamed);

            self.share = choice.alternative_share;
            let is_last = self.at.domains.is_fixed(var);
            if self.strike_out(choice).is_ok() {
                return Ok(Some(choice));
            }

            // No value is left to try, or the bound on the objective rules out the rest.
            self.progress.finish(self.share);
            blamed = std::mem::take(&mut record.blamed);
            let pruned = jumper.root.domain(var).without(&record.offered);
            blamed.add_all(&if is_last {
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
        BlamedDepths::all_below(self.choices.len())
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
        let domains = &self.at.domains;
        let budget = &mut self.inference.engine.budget;
        let mut blamed = BlamedDepths::default();
        let mut unexplained = Word::covering(values);
        let mut ready = jumper.ready_constraints(var, is_decided, domains).into_iter();
        while !unexplained.is_empty() {
            let Some(constraint) = ready.next() else { return Ok(self.every_depth()) };
            let position = constraint.position as usize;
            let mut is_to_blame = false;
            for word in &mut unexplained {
                let passing =
                    jumper.checks.satisfying(position, var.index(), *word, domains, budget)?;
                is_to_blame |= passing != word.bits;
                word.bits = passing;
            }
            if is_to_blame {
                unexplained.retain(|word| word.bits != 0);
                for &index in jumper.checks.scope(position) {
                    if index as usize != var.index() {
                        blamed.insert(jumper.depths[index as usize]);
                    }
                }
            }
        }
        Ok(blamed)
    }
}

impl Backjumper {
    /// The constraints that have only this variable left, in their order.
    fn ready_constraints(
        &self,
        var: IntVar,
        is_decided: bool,
        domains: &Domains,
    ) -> Vec<ReadyConstraint> {
        // Which partners are decided is unpredictable, so each pair is written, and kept if it is ready.
        let pairs = self.checks.pairs_around(var.index());
        let mut ready = vec![ReadyConstraint { since: 0, position: 0 }; pairs.len()];
        let mut count = 0;
        for &PairCheck { position, partner } in pairs {
            ready[count] =
                ReadyConstraint { since: self.depths[partner as usize] as u32 + 1, position };
            count += usize::from(domains.is_decided(partner as usize));
        }
        ready.truncate(count);

        'constraints: for position in self.checks.others_around(var.index()) {
            let mut since = 0;
            for &index in self.checks.scope(position as usize) {
                if index as usize == var.index() {
                    continue;
                }
                if !domains.is_decided(index as usize) {
                    continue 'constraints;
                }
                since = since.max(self.depths[index as usize] as u32 + 1);
            }
            // A constraint on the variable alone wakes only when that is decided.
            if is_decided || since > 0 {
                ready.push(ReadyConstraint { since, position });
            }
        }
        // As one number they compare with no branch.
        ready.sort_unstable_by_key(|ready| {
            u64::from(ready.since) << u32::BITS | u64::from(ready.position)
        });
        ready
    }
}

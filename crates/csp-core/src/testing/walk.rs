//! Takes random decisions on the engine itself, and checks every node on the way down and back.

use std::sync::{Arc, OnceLock};

use fastrand::Rng;

use super::auditor;
use super::instance::{Instance, ValueSets, current, pick};
use super::{Checked, Harness};
use crate::heuristics::Decision;
use crate::propagation::engine::{Engine, Halt};
use crate::propagation::limits::{Limits, Watchdog};
use crate::{IntVar, Propagation};

const BRANCHES: usize = 2;
/// Deeper nodes get one branch, which keeps the walk small.
const BRANCHING_DEPTH: usize = 4;

struct Walk<'a> {
    harness: &'a Harness<'a>,
    instance: &'a Instance,
    strength: Propagation,
    rng: &'a mut Rng,
    engine: Engine,
    clock: Watchdog,
    false_claim: Arc<OnceLock<String>>,
    path: Vec<(IntVar, Decision)>,
}

pub(super) fn check(
    harness: &Harness<'_>,
    instance: &Instance,
    strength: Propagation,
    rng: &mut Rng,
) -> Checked {
    let false_claim = Arc::default();
    let engine =
        auditor::audited(instance, strength, &false_claim).map_err(|error| error.to_string())?;
    let (clock, path) = (Watchdog::start(Limits::default()), Vec::new());
    let mut walk = Walk { harness, instance, strength, rng, engine, clock, false_claim, path };
    (walk.visit(|engine, clock| engine.start(strength, clock)))
        .map_err(|fault| format!("{fault}\n  after the decisions {:?}", walk.path))
}

impl Walk<'_> {
    fn domains(&self) -> ValueSets {
        current(&self.instance.variables, &self.engine.domains)
    }

    fn visit(
        &mut self,
        propagate: impl FnOnce(&mut Engine, &mut Watchdog) -> Result<(), Halt>,
    ) -> Checked {
        let before = self.domains();
        let failed = propagate(&mut self.engine, &mut self.clock).is_err();
        let after = self.domains();
        self.false_claim.get().cloned().map_or(Ok(()), Err)?;

        let kept: Vec<_> = self.instance.solutions_within(&after).filter(|_| !failed).collect();
        if let Some(lost) = self.instance.solutions_within(&before).find(|it| !kept.contains(it)) {
            return Err(format!("the solution {lost:?} was lost in propagating {before:?}"));
        }
        if failed {
            return Ok(());
        }
        if self.strength == Propagation::Backtracking && before != after {
            return Err(format!("backtracking pruned {before:?} to {after:?}"));
        }
        if let Some(level) = self.harness.consistency
            && self.strength == Propagation::Full
            && self.instance.promises_consistency
        {
            level
                .check(&current(&self.instance.scope, &self.engine.domains), &self.harness.holds)?;
        }
        let branches = if self.path.len() < BRANCHING_DEPTH { BRANCHES } else { 1 };
        (0..branches).try_for_each(|_| self.branch())
    }

    fn branch(&mut self) -> Checked {
        let Some((var, decision)) = self.random_decision() else { return Ok(()) };
        let snapshot =
            |walk: &Self| (walk.domains(), walk.engine.domains.trail.contents().to_vec());
        let before = snapshot(self);

        self.path.push((var, decision));
        self.engine.domains.open_level();
        decision.apply(var, &mut self.engine.domains).map_err(|_| "a decision was refused")?;
        let strength = self.strength;
        self.visit(|engine, clock| engine.follow_decision(var.index(), strength, clock))?;
        self.engine.undo_level();

        // A variable's first hole may have added cells.
        let (domains, cells) = snapshot(self);
        if domains != before.0 || !cells.starts_with(&before.1) {
            return Err("undoing the last decision did not restore everything".into());
        }
        self.path.pop();
        Ok(())
    }

    fn random_decision(&mut self) -> Option<(IntVar, Decision)> {
        let domains = &self.engine.domains;
        let is_undecided = |&index: &usize| !domains.is_decided(index);
        let undecided: Vec<usize> = (0..domains.first_helper).filter(is_undecided).collect();
        let var = domains.layouts.handle(self.rng.choice(undecided)?);
        let value = pick(&Vec::from_iter(domains.values(var)), self.rng);
        let kinds = [Decision::Equal, Decision::NotEqual, Decision::AtMost, Decision::AtLeast];
        let kind =
            if self.strength == Propagation::Full { pick(&kinds, self.rng) } else { kinds[0] };
        Some((var, kind(value).or_usable(var, domains)))
    }
}

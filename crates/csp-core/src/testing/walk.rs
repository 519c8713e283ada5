//! Takes random decisions on the engine itself, and checks every node on the way down and back.

use std::sync::{Arc, OnceLock};

use fastrand::Rng;

use super::auditor;
use super::instance::{Checked, Instance, Subject, ValueSets, current, pick};
use crate::compile::Compiled;
use crate::heuristics::Decision;
use crate::propagation::engine::Propagated;
use crate::propagation::textbook::Textbook;
use crate::search::depth_first::inference::Inference;
use crate::{Domains, IntVar, Propagation};

const BRANCHES: usize = 2;
/// Deeper nodes get one branch, which keeps the walk small.
const BRANCHING_DEPTH: usize = 4;

struct Walk<'a> {
    subject: &'a Subject<'a>,
    instance: &'a Instance,
    rng: &'a mut Rng,
    inference: Inference,
    domains: Domains,
    false_claim: Arc<OnceLock<String>>,
    path: Vec<(IntVar, Decision)>,
}

pub(super) fn check(
    subject: &Subject<'_>,
    instance: &Instance,
    strength: Propagation,
    rng: &mut Rng,
) -> Checked {
    let (false_claim, textbook) = (Arc::default(), Textbook::of(strength));
    let Compiled { engine, domains, .. } =
        auditor::audited(instance, textbook, &false_claim).map_err(|error| error.to_string())?;
    let inference = Inference::new(engine, textbook);
    let mut walk =
        Walk { subject, instance, rng, inference, domains, false_claim, path: Vec::new() };
    (walk.visit(Inference::start))
        .map_err(|fault| format!("{fault}\n  after the decisions {:?}", walk.path))
}

impl Walk<'_> {
    fn domains(&self) -> ValueSets {
        current(&self.instance.variables, &self.domains)
    }

    fn visit(
        &mut self,
        propagate: impl FnOnce(&mut Inference, &mut Domains) -> Propagated,
    ) -> Checked {
        let before = self.domains();
        let failed = propagate(&mut self.inference, &mut self.domains).is_err();
        let after = self.domains();
        self.false_claim.get().cloned().map_or(Ok(()), Err)?;

        let kept: Vec<_> = self.instance.solutions_within(&after).filter(|_| !failed).collect();
        if let Some(lost) = self.instance.solutions_within(&before).find(|it| !kept.contains(it)) {
            return Err(format!("the solution {lost:?} was lost in propagating {before:?}"));
        }
        if failed {
            return Ok(());
        }
        // Before the first decision, constraints on one variable prune at any strength.
        let may_prune =
            self.inference.textbook != Some(Textbook::Backtracking) || self.path.is_empty();
        if !may_prune && before != after {
            return Err(format!("backtracking pruned {before:?} to {after:?}"));
        }
        if let Some(level) = self.subject.consistency
            && self.inference.textbook.is_none()
            && self.instance.promises_consistency
        {
            level.check(&current(&self.instance.scope, &self.domains), &self.subject.holds)?;
        }
        let branches = if self.path.len() < BRANCHING_DEPTH { BRANCHES } else { 1 };
        (0..branches).try_for_each(|_| self.branch())
    }

    fn branch(&mut self) -> Checked {
        let Some((var, decision)) = self.random_decision() else { return Ok(()) };
        let snapshot = |walk: &Self| (walk.domains(), walk.domains.trail.contents().to_vec());
        let before = snapshot(self);

        self.path.push((var, decision));
        self.domains.open_level();
        decision.apply(var, &mut self.domains).map_err(|_| "a decision was refused")?;
        self.visit(|inference, domains| inference.follow_decision(var, domains))?;
        self.inference.engine.undo_level(&mut self.domains);

        // A variable's first hole may have added cells.
        let (domains, cells) = snapshot(self);
        if domains != before.0 || !cells.starts_with(&before.1) {
            return Err("undoing the last decision did not restore everything".into());
        }
        self.path.pop();
        Ok(())
    }

    fn random_decision(&mut self) -> Option<(IntVar, Decision)> {
        let domains = &self.domains;
        let is_undecided = |&index: &usize| !domains.is_decided(index);
        let undecided: Vec<usize> = (0..domains.first_auxiliary).filter(is_undecided).collect();
        let var = domains.layouts.handle(self.rng.choice(undecided)?);
        let value = pick(&Vec::from_iter(domains.values(var)), self.rng);
        let kinds = [Decision::Equal, Decision::NotEqual, Decision::AtMost, Decision::AtLeast];
        let kind =
            if self.inference.textbook.is_none() { pick(&kinds, self.rng) } else { kinds[0] };
        Some((var, kind(value).or_usable(var, domains)))
    }
}

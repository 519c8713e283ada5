//! Takes random decisions on the engine itself, and checks every node on the way down and back.

use std::sync::{Arc, OnceLock};

use super::auditor;
use super::instance::{Checked, SmallInstance, Subject, ValueSets, current, is_within, pick};
use crate::compile::{Compiled, Problem};
use crate::heuristics::Decision;
use crate::propagation::engine::Propagated;
use crate::propagation::textbook::Textbook;
use crate::random::Rng;
use crate::search::depth_first::inference::Inference;
use crate::{Domains, IntVar, Propagation};

/// With two, the second branch starts from what the first one has undone.
const BRANCHES: usize = 2;
/// Deeper nodes get one branch, which keeps the walk small.
const BRANCHING_DEPTH: usize = 4;

struct CheckedWalk<'a> {
    subject: &'a Subject<'a>,
    instance: &'a SmallInstance,
    rng: &'a mut Rng,
    inference: Inference,
    domains: Domains,
    false_claim: Arc<OnceLock<String>>,
    path: Vec<(IntVar, Decision)>,
}

pub(super) fn check(
    subject: &Subject<'_>,
    instance: &SmallInstance,
    problem: &Problem,
    strength: Propagation,
    rng: &mut Rng,
) -> Checked {
    let false_claim = Arc::default();
    let textbook = Textbook::of(strength);
    let Compiled { engine, domains, .. } =
        auditor::audited(instance, problem, textbook, &false_claim);
    let inference = Inference::new(engine, textbook);
    let mut walk =
        CheckedWalk { subject, instance, rng, inference, domains, false_claim, path: Vec::new() };
    walk.visit(Inference::start)
        .map_err(|fault| format!("{fault}\n  after the decisions {:?}", walk.path))
}

impl CheckedWalk<'_> {
    fn domains(&self) -> ValueSets {
        current(&self.instance.variables, &self.domains)
    }

    /// Propagates at a node, checks the result, and goes on below the node.
    fn visit(
        &mut self,
        propagate: impl FnOnce(&mut Inference, &mut Domains) -> Propagated,
    ) -> Checked {
        let before = self.domains();
        let failed = propagate(&mut self.inference, &mut self.domains).is_err();
        let after = self.domains();
        if let Some(claim) = self.false_claim.get() {
            return Err(claim.clone());
        }

        if failed || after != before {
            let is_lost = |solution: &&Vec<i64>| failed || !is_within(solution, &after);
            if let Some(lost) = self.instance.solutions_within(&before).find(is_lost) {
                return Err(format!("the solution {lost:?} was lost in propagating {before:?}"));
            }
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
        for _ in 0..branches {
            self.branch(&after)?;
        }
        Ok(())
    }

    /// Takes a random decision, visits the node that it leads to, and undoes it.
    fn branch(&mut self, domains_before: &ValueSets) -> Checked {
        let Some((var, decision)) = self.random_decision() else { return Ok(()) };
        let cells_before = self.domains.trail.contents().to_vec();

        self.path.push((var, decision));
        self.domains.open_level();
        decision.apply(var, &mut self.domains).map_err(|_| "a decision was refused")?;
        self.visit(|inference, domains| inference.follow_decision(var, domains))?;
        self.inference.engine.undo_level(&mut self.domains);

        // A variable's first hole may have added cells.
        let are_cells_restored = self.domains.trail.contents().starts_with(&cells_before);
        if self.domains() != *domains_before || !are_cells_restored {
            return Err("undoing the last decision did not restore everything".into());
        }
        self.path.pop();
        Ok(())
    }

    fn random_decision(&mut self) -> Option<(IntVar, Decision)> {
        let domains = &self.domains;
        let is_undecided = |&index: &usize| !domains.is_decided(index);
        let undecided: Vec<usize> = (0..domains.first_auxiliary).filter(is_undecided).collect();
        let var = domains.layouts.handle(self.rng.one_of(&undecided)?);
        let value = pick(&Vec::from_iter(domains.values(var)), self.rng);
        let kinds = [Decision::Equal, Decision::NotEqual, Decision::AtMost, Decision::AtLeast];
        let kind =
            if self.inference.textbook.is_none() { pick(&kinds, self.rng) } else { kinds[0] };
        Some((var, kind(value).or_usable(var, domains)))
    }
}

//! Probing (Savelsbergh, 1994). Each Boolean is decided both ways at the root, once.
//!
//! 1. If one way fails, the other holds.
//! 2. Whatever follows from both ways holds.

use super::strategy::{Candidate, Strategy, Turn};
use crate::learning::Lit;
use crate::propagation::limits::StopReason;
use crate::search::Verdict;
use crate::search::conflict_driven::Learner;

pub(super) const CANDIDATE: Candidate = Candidate {
    name: "probing",
    weights: |tuning| tuning.probing,
    obstacle: |_, plan, _| plan.obstacle_to_steering(),
    build: |learner, _| {
        let booleans = learner.engine.trail.compiled_booleans();
        Some(Box::new(Probing { unprobed: 0..booleans }))
    },
};

#[derive(Debug)]
struct Probing {
    unprobed: std::ops::Range<usize>,
}

impl Strategy for Probing {
    fn advance(&mut self, learner: &mut Learner, turn: &Turn<'_>) -> Result<Verdict, StopReason> {
        while learner.settle_root()? {
            if learner.work() >= turn.pause_at {
                return Ok(Verdict::Paused);
            }
            let Some(boolean) = self.unprobed.next() else { return Ok(Verdict::Paused) };
            let lit = Lit::new(boolean, true);
            if learner.engine.trail.is_open(lit) {
                probe_both_ways(learner, lit)?;
            }
        }
        Ok(Verdict::Refuted)
    }

    fn is_finished(&self) -> bool {
        self.unprobed.is_empty()
    }
}

fn probe_both_ways(learner: &mut Learner, lit: Lit) -> Result<(), StopReason> {
    let mut certain = Vec::new();
    if learner.probe(lit.into())? {
        let trail = &learner.engine.trail;
        certain.extend(trail.entries[trail.start_of(1)..].iter().map(|entry| entry.fact));
        if learner.probe((!lit).into())? {
            certain.retain(|&fact| learner.engine.trail.holds(fact));
        } else {
            certain = vec![lit.into()];
        }
    } else {
        certain.push((!lit).into());
    }

    learner.return_to_root();
    for fact in certain {
        learner.engine.add_fact(fact);
    }
    Ok(())
}

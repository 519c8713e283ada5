//! Constraints that are scored afresh after each change.

use super::{BlamedInput, Inputs, Pull, Rule, Verifier, score};
use crate::domain::Domain;
use crate::flat::{Global, Variables};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::store::IntVar;

/// A global constraint, scored by its own measure of violation.
#[derive(Debug)]
pub(crate) struct Measured {
    /// The global's terms are the inputs' values at the last scan.
    global: Global<i64>,
    /// The positions that the last measure blamed.
    blamed: Vec<usize>,
    score: i64,
    /// For a user's closure, the values that it may be given. A defined variable can stray from those.
    domains: Vec<(IntVar, Domain)>,
}

impl Measured {
    pub(crate) fn new(global: &Global<IntVar>, variables: &Variables) -> Self {
        let mut domains = Vec::new();
        if let Global::Predicate { terms, .. } = global {
            for &term in terms {
                domains.push((term, variables.declared(term.index()).clone()));
            }
        }
        Self { global: global.map(|_| 0), blamed: Vec::new(), score: 0, domains }
    }
}

impl Rule for Measured {
    fn rescan(
        &mut self,
        inputs: &Inputs<'_>,
        _: &mut Verifier,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        for (term, value) in self.global.terms_mut().zip(inputs.values()) {
            *term = value;
        }
        self.blamed.clear();
        for (position, (term, domain)) in self.domains.iter().enumerate() {
            if !term.try_raw(inputs.at(position)).is_some_and(|raw| domain.contains(raw)) {
                self.blamed.push(position);
                self.score = 1;
                return Ok(());
            }
        }
        self.score = score(self.global.violation(&mut self.blamed, budget)?);
        Ok(())
    }

    fn value(&self, _: &Inputs<'_>) -> i64 {
        self.score
    }

    fn blame(&self, inputs: &Inputs<'_>, _: Pull, rng: &mut Rng) -> BlamedInput {
        BlamedInput::either_way(rng.one_of(&self.blamed).unwrap_or_else(|| inputs.any(rng)))
    }

    fn hint(&self, position: usize, inputs: &Inputs<'_>, rng: &mut Rng) -> Option<i64> {
        match &self.global {
            Global::Table { rows, allows: true, .. } if rows.len() > 0 => {
                Some(rows.row(rng.usize(..rows.len()))[position])
            }
            Global::Regular { automaton, .. } => {
                rng.one_of(&automaton.steps).map(|step| step.value)
            }
            Global::Disjunctive { starts, .. } | Global::Cumulative { starts, .. } => {
                start_beside(position, starts.len(), inputs, rng)
            }
            _ => None,
        }
    }
}

/// A start that puts a task just before or just after another. The inputs begin with the
/// starts and then the durations, and the hint is only for a start.
fn start_beside(task: usize, tasks: usize, inputs: &Inputs<'_>, rng: &mut Rng) -> Option<i64> {
    let other = inputs.any(rng).checked_rem(tasks)?;
    if task >= tasks {
        return None;
    }
    let duration_of = |task: usize| inputs.at(tasks + task);
    if rng.bool() {
        inputs.at(other).checked_add(duration_of(other))
    } else {
        inputs.at(other).checked_sub(duration_of(task))
    }
}

/// A user's propagator, which is either broken or not.
#[derive(Debug)]
pub(crate) struct Verified {
    /// The propagator's number in the verifier.
    number: usize,
    holds: bool,
}

impl Verified {
    pub(crate) fn new(number: usize) -> Self {
        Self { number, holds: false }
    }
}

impl Rule for Verified {
    fn rescan(
        &mut self,
        inputs: &Inputs<'_>,
        verifier: &mut Verifier,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        budget.tick_users_code()?;
        self.holds = verifier.accepts(self.number, |position, _| inputs.at(position));
        Ok(())
    }

    fn value(&self, _: &Inputs<'_>) -> i64 {
        (!self.holds).into()
    }
}

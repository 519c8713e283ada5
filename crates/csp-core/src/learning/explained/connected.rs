//! The chosen parts of a graph are connected. [`Connectivity`] has the rules, and their premises.
//!
//! A run looks at the whole graph, and most find nothing. So after such runs the propagator *rests*
//! for more and more turns, but never for the one in which every part is settled.

use super::{Deduced, Deducer, Explained, Wakers};
use crate::flat::topology::Limit;
use crate::learning::fact::{Fact, Lit, View};
use crate::learning::trail::{Past, Trail};
use crate::propagation::Cost;
use crate::propagators::{Connectivity, SettledPart};

/// A rest lasts at most one turn for so many parts, since the larger the graph, the slower a run. A
/// smaller graph never rests.
const PARTS_FOR_A_TURN: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Connected {
    /// One for each part.
    literals: Vec<Lit>,
    limit: Limit<View>,
    rules: Connectivity,
    /// The runs in a row that found nothing.
    idle_runs: usize,
    /// The turns that are left of the current rest.
    rest: usize,
    /// The part that was last seen to be open.
    open: usize,
}

/// `None` if the literal is open.
#[inline]
fn truth(lit: Lit, is_true: impl Fn(Lit) -> bool) -> Option<bool> {
    let holds = is_true(lit);
    // This takes no branch, which the processor could not predict.
    (holds | is_true(!lit)).then_some(holds)
}

impl Connected {
    pub(crate) fn new(literals: Vec<Lit>, limit: Limit<View>, rules: Connectivity) -> Self {
        Self { literals, limit, rules, idle_runs: 0, rest: 0, open: 0 }
    }

    fn literal(&self, SettledPart { part, is_chosen }: SettledPart) -> Lit {
        if is_chosen { self.literals[part] } else { !self.literals[part] }
    }

    /// Looks first where it last found one.
    fn find_open_part(&self, trail: &Trail) -> Option<usize> {
        let mut parts = (self.open..self.literals.len()).chain(0..self.open);
        parts.find(|&part| trail.is_open(self.literals[part]))
    }
}

impl Explained for Connected {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        for &lit in &self.literals {
            wakers.literals.extend([lit, !lit]);
        }
        wakers.sides.extend(self.limit.terms().iter().map(|most| !most.side));
        Cost::High
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        if self.rest > 0
            && let Some(open) = self.find_open_part(context)
        {
            self.open = open;
            self.rest -= 1;
            return Ok(());
        }

        context.spend(3 * self.literals.len())?;
        for most in self.limit.terms() {
            context.deduce(most.at_least(0), |_, _| {})?;
        }
        let is_true = |lit| context.is_true(lit);
        let limit = self.limit.map(|&most| self.rules.most_nodes(context.max(most)));
        self.rules.run(self.literals.iter().map(|&lit| truth(lit, is_true)), limit);
        self.idle_runs = if self.rules.findings.is_empty() { self.idle_runs + 1 } else { 0 };
        self.rest = (2 * self.idle_runs).min(self.literals.len() / PARTS_FOR_A_TURN);

        for &finding in &self.rules.findings {
            // The note is the finding, packed into one word for `explain`.
            let note = 2 * finding.part as u32 + u32::from(finding.is_chosen);
            context.deduce_lazily(self.literal(finding).into(), note)?;
        }
        Ok(())
    }

    fn explain(&self, note: u32, _: i64, past: Past<'_>, premises: &mut Vec<Fact>) {
        let was_true = |lit| past.is_true(lit);
        let known = Vec::from_iter(self.literals.iter().map(|&lit| truth(lit, was_true)));
        let settled = SettledPart { part: note as usize / 2, is_chosen: note % 2 == 1 };
        let limit = self.limit.map(|&most| self.rules.most_nodes(past.max(most)));
        let (parts, is_far) = self.rules.premises(settled, &known, limit);
        if is_far {
            premises.extend(self.limit.terms().iter().map(|&most| most.at_most(past.max(most))));
        }
        for part in parts {
            let is_chosen = known[part] == Some(true);
            premises.push(self.literal(SettledPart { part, is_chosen }).into());
        }
    }
}

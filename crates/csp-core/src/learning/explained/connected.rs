//! The chosen parts of a graph are connected. [`Connectivity`] has the rules, and their premises.
//!
//! A run looks at the whole graph, and most find nothing. So after such runs it sits out more and more
//! turns, but never the one in which all is settled.

use super::{Deduced, Deducer, Explained, Wakers};
use crate::learning::fact::{Fact, Lit};
use crate::learning::trail::Past;
use crate::propagation::Cost;
use crate::propagators::{Connectivity, SettledPart};

/// It sits out at most one turn for so many parts.
const PARTS_FOR_A_TURN: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Connected {
    /// One for each part.
    literals: Vec<Lit>,
    rules: Connectivity,
    /// The runs in a row that found nothing, and the turns that are still to be sat out.
    idle_runs: usize,
    rest: usize,
    /// The part that was last seen to be open.
    open: usize,
}

fn truth(lit: Lit, is_true: impl Fn(Lit) -> bool) -> Option<bool> {
    if is_true(lit) { Some(true) } else { is_true(!lit).then_some(false) }
}

impl Connected {
    pub(crate) fn new(literals: Vec<Lit>, rules: Connectivity) -> Self {
        Self { literals, rules, idle_runs: 0, rest: 0, open: 0 }
    }

    fn literal(&self, SettledPart { part, is_chosen }: SettledPart) -> Lit {
        if is_chosen { self.literals[part] } else { !self.literals[part] }
    }
}

impl Explained for Connected {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        wakers.literals.extend(self.literals.iter().flat_map(|&it| [it, !it]));
        Cost::High
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        let mut parts = (self.open..self.literals.len()).chain(0..self.open);
        if self.rest > 0
            && let Some(open) = parts.find(|&it| context.is_open(self.literals[it]))
        {
            (self.open, self.rest) = (open, self.rest - 1);
            return Ok(());
        }
        context.spend(3 * self.literals.len())?;
        self.rules.run(|part| truth(self.literals[part], |lit| context.is_true(lit)));
        self.idle_runs = if self.rules.findings.is_empty() { self.idle_runs + 1 } else { 0 };
        self.rest = (2 * self.idle_runs).min(self.literals.len() / PARTS_FOR_A_TURN);
        self.rules.findings.iter().try_for_each(|&finding| {
            let note = 2 * finding.part as u32 + u32::from(finding.is_chosen);
            context.deduce_lazily(self.literal(finding).into(), note)
        })
    }

    fn explain(&self, note: u32, _: i64, past: Past<'_>, premises: &mut Vec<Fact>) {
        let known = |part: usize| truth(self.literals[part], |lit| past.is_true(lit));
        let settled = SettledPart { part: note as usize / 2, is_chosen: note % 2 == 1 };
        for part in self.rules.premises(settled, known) {
            let is_chosen = known(part) == Some(true);
            premises.push(self.literal(SettledPart { part, is_chosen }).into());
        }
    }
}

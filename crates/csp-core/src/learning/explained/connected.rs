//! The chosen parts of a graph are connected. [`Connectivity`] has the rules, and their premises.

use super::{Deduced, Deducer, Explained, Wakers};
use crate::learning::fact::{Fact, Lit};
use crate::learning::trail::Past;
use crate::propagation::Cost;
use crate::propagators::Connectivity;

#[derive(Debug)]
pub(crate) struct Connected {
    /// One for each part.
    pub(crate) literals: Vec<Lit>,
    pub(crate) rules: Connectivity,
}

fn truth(lit: Lit, is_true: impl Fn(Lit) -> bool) -> Option<bool> {
    if is_true(lit) { Some(true) } else { is_true(!lit).then_some(false) }
}

impl Connected {
    fn literal(&self, (part, is_chosen): (usize, bool)) -> Lit {
        if is_chosen { self.literals[part] } else { !self.literals[part] }
    }
}

impl Explained for Connected {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        wakers.literals.extend(self.literals.iter().flat_map(|&it| [it, !it]));
        Cost::High
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        context.spend(3 * self.literals.len())?;
        self.rules.run(|part| truth(self.literals[part], |lit| context.is_true(lit)));
        self.rules.findings.iter().try_for_each(|&finding| {
            let note = 2 * finding.0 as u32 + u32::from(finding.1);
            context.deduce_lazily(self.literal(finding).into(), note)
        })
    }

    fn explain(&self, note: u32, _: i64, past: Past<'_>, premises: &mut Vec<Fact>) {
        let known = |part: usize| truth(self.literals[part], |lit| past.is_true(lit));
        let parts = self.rules.premises((note as usize / 2, note % 2 == 1), known).into_iter();
        premises.extend(parts.map(|it| Fact::from(self.literal((it, known(it) == Some(true))))));
    }
}

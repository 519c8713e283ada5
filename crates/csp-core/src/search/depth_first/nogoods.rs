//! What the runs before a restart have ruled out, after Lecoutre and others (2007).
//!
//! A *nogood* is a refuted decision with the decisions that were in force above it: they cannot
//! all hold. Each watches two of them that do not hold yet, and sleeps until one does.

use std::ops::Range;

use crate::heuristics::Decision;
use crate::store::{Domains, IntVar, Wipeout};

pub(super) type Atom = (IntVar, Decision);

/// All by position among the atoms. The nogoods of one branch share those above.
#[derive(Clone, Debug)]
struct Nogood {
    above: Range<usize>,
    refuted: usize,
    watched: [usize; 2],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Nogoods {
    atoms: Vec<Atom>,
    nogoods: Vec<Nogood>,
    /// For each variable, the nogoods that watch an atom on it, each with which of its two.
    watchers: Vec<Vec<(u32, u8)>>,
}

impl Nogoods {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.nogoods.is_empty()
    }

    /// Whether there are so many that looking at them costs more than they save.
    pub(super) fn is_full(&self) -> bool {
        self.nogoods.len() > 1000 + 8 * self.watchers.len()
    }

    /// Records a branch, at the root. Each refuted atom comes with how many of `taken` were above it.
    pub(super) fn record(
        &mut self,
        taken: &[Atom],
        refuted: impl Iterator<Item = (usize, Atom)>,
        domains: &mut Domains,
    ) -> Result<(), Wipeout> {
        domains.record_touched();
        self.watchers.resize(domains.layouts.len(), Vec::new());
        let first = self.atoms.len();
        self.atoms.extend(taken);
        for (depth, atom) in refuted {
            let refuted = self.atoms.len();
            self.atoms.push(atom);
            let mut nogood = Nogood { above: first..first + depth, refuted, watched: [refuted; 2] };
            let last = self.open_atom(&nogood, None, domains).ok_or(Wipeout)?;
            let Some(other) = self.open_atom(&nogood, Some(last), domains) else {
                self.deny(last, domains)?;
                continue;
            };
            nogood.watched = [last, other];
            for (side, atom) in [(0, last), (1, other)] {
                self.watchers[self.atoms[atom].0.index()].push((self.nogoods.len() as u32, side));
            }
            self.nogoods.push(nogood);
        }
        Ok(())
    }

    /// Looks at the nogoods that watch a variable which may have changed. Returns whether one pruned.
    pub(super) fn revisit(&mut self, index: usize, domains: &mut Domains) -> Result<bool, Wipeout> {
        let (mut position, mut has_pruned) = (0, false);
        while let Some(&(id, side)) = self.watchers[index].get(position) {
            position += 1;
            let nogood = &self.nogoods[id as usize];
            let (own, other) = (nogood.watched[side as usize], nogood.watched[1 - side as usize]);
            let (var, decision) = self.atoms[other];
            if !self.holds(own, domains) || decision.negated().holds(var, domains) {
                continue;
            }
            if let Some(next) = self.open_atom(nogood, Some(other), domains) {
                self.nogoods[id as usize].watched[side as usize] = next;
                position -= 1;
                let watcher = self.watchers[index].swap_remove(position);
                self.watchers[self.atoms[next].0.index()].push(watcher);
            } else {
                self.deny(other, domains)?;
                has_pruned = true;
            }
        }
        Ok(has_pruned)
    }

    fn holds(&self, atom: usize, domains: &Domains) -> bool {
        let (var, decision) = self.atoms[atom];
        decision.holds(var, domains)
    }

    fn deny(&self, atom: usize, domains: &mut Domains) -> Result<(), Wipeout> {
        let (var, decision) = self.atoms[atom];
        decision.negated().apply(var, domains)
    }

    /// The deepest atom that does not hold yet.
    fn open_atom(&self, nogood: &Nogood, but: Option<usize>, domains: &Domains) -> Option<usize> {
        let mut atoms = [nogood.refuted].into_iter().chain(nogood.above.clone().rev());
        atoms.find(|&atom| Some(atom) != but && !self.holds(atom, domains))
    }
}

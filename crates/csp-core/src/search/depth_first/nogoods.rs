//! Nogood recording from restarts (Lecoutre, Sais, Tabary and Vidal, 2007).
//!
//! A *nogood* is a refuted decision with the decisions that were in force above it: they cannot all
//! hold.
//!
//! 1. At a restart, record a nogood for each decision that was refuted on the last branch.
//! 2. Each nogood watches two of its atoms that do not hold yet, and sleeps until one does.
//! 3. It then watches another in that one's place. If there is none, it denies the last.

use std::ops::Range;

use crate::propagation::Atom;
use crate::store::{Domains, Wipeout};

/// The most nogoods that are kept: this many, and some more for each variable. More would keep more
/// of what has been ruled out, and make each change to a variable slower.
const MOST_NOGOODS: usize = 1000;
const MORE_FOR_EACH_VARIABLE: usize = 8;

/// A decision that has been refuted, below this many choices.
#[derive(Clone, Copy, Debug)]
pub(super) struct RefutedDecision {
    pub(super) depth: usize,
    pub(super) atom: Atom,
}

/// The fields are positions among the atoms, so the nogoods of one branch share the atoms above.
#[derive(Clone, Debug)]
struct RestartNogood {
    above: Range<usize>,
    refuted: usize,
    watched: [usize; 2],
}

#[derive(Clone, Copy, Debug)]
struct NogoodWatcher {
    nogood: u32,
    /// Which of the nogood's two watched atoms is on the variable.
    side: u8,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Nogoods {
    atoms: Vec<Atom>,
    nogoods: Vec<RestartNogood>,
    /// For each variable, the nogoods that watch an atom on it.
    watchers: Vec<Vec<NogoodWatcher>>,
}

impl Nogoods {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.nogoods.is_empty()
    }

    /// Whether there are so many nogoods that looking at them costs more than they save.
    pub(super) fn is_full(&self) -> bool {
        self.nogoods.len() > MOST_NOGOODS + MORE_FOR_EACH_VARIABLE * self.watchers.len()
    }

    /// Step 1, at the root. The depth of a refuted decision says how many of `taken` were above it.
    pub(super) fn record(
        &mut self,
        taken: &[Atom],
        refuted: impl Iterator<Item = RefutedDecision>,
        domains: &mut Domains,
    ) -> Result<(), Wipeout> {
        domains.record_touched();
        self.watchers.resize(domains.layouts.len(), Vec::new());
        let first = self.atoms.len();
        self.atoms.extend(taken);
        for RefutedDecision { depth, atom } in refuted {
            let refuted = self.atoms.len();
            self.atoms.push(atom);
            let mut nogood =
                RestartNogood { above: first..first + depth, refuted, watched: [refuted; 2] };
            let last = self.open_atom(&nogood, None, domains).ok_or(Wipeout)?;
            let Some(other) = self.open_atom(&nogood, Some(last), domains) else {
                self.deny(last, domains)?;
                continue;
            };
            nogood.watched = [last, other];
            for (side, atom) in [(0, last), (1, other)] {
                let watcher = NogoodWatcher { nogood: self.nogoods.len() as u32, side };
                self.watchers[self.atoms[atom].var.index()].push(watcher);
            }
            self.nogoods.push(nogood);
        }
        Ok(())
    }

    /// Step 3, for a variable that may have changed. Returns whether a nogood has pruned.
    pub(super) fn revisit(&mut self, index: usize, domains: &mut Domains) -> Result<bool, Wipeout> {
        let mut position = 0;
        let mut has_pruned = false;
        while let Some(&watcher) = self.watchers[index].get(position) {
            position += 1;
            let side = usize::from(watcher.side);
            let nogood = &self.nogoods[watcher.nogood as usize];
            let own = nogood.watched[side];
            let other = nogood.watched[1 - side];
            if !self.atoms[own].holds(domains) || self.atoms[other].negated().holds(domains) {
                continue;
            }
            if let Some(next) = self.open_atom(nogood, Some(other), domains) {
                self.nogoods[watcher.nogood as usize].watched[side] = next;
                position -= 1;
                self.watchers[index].swap_remove(position);
                self.watchers[self.atoms[next].var.index()].push(watcher);
            } else {
                self.deny(other, domains)?;
                has_pruned = true;
            }
        }
        Ok(has_pruned)
    }

    fn deny(&self, atom: usize, domains: &mut Domains) -> Result<(), Wipeout> {
        let Atom { var, decision } = self.atoms[atom].negated();
        decision.apply(var, domains)
    }

    /// The deepest atom that does not hold yet.
    fn open_atom(
        &self,
        nogood: &RestartNogood,
        but: Option<usize>,
        domains: &Domains,
    ) -> Option<usize> {
        let mut atoms = [nogood.refuted].into_iter().chain(nogood.above.clone().rev());
        atoms.find(|&atom| Some(atom) != but && !self.atoms[atom].holds(domains))
    }
}

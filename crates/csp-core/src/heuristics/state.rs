//! What a heuristic sees.

use std::ops::Deref;

use super::agenda::Agenda;
use super::history::History;
use super::lookahead::Lookahead;
use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::graph::Scopes;
use crate::propagation::limits::StopReason;
use crate::store::{Domains, IntVar};

use sealed::Keyed;

/// Up to this many variables, a scan is cheaper than keeping a tournament.
const MOST_TO_SCAN: usize = 128;

/// All of a search that heuristics draw on.
#[derive(Clone, Debug)]
pub(crate) struct SearchPosition {
    pub(crate) domains: Domains,
    pub(crate) agenda: Agenda,
    pub(crate) history: History,
}

/// The best slot so far in a scan.
#[derive(Clone, Copy)]
struct KeyedSlot<K> {
    key: K,
    slot: usize,
}

/// The search at the moment of a choice. It reads as the current [`Domains`].
///
/// # Panics
///
/// Every method panics on a variable of another model.
#[derive(Debug)]
pub struct SearchState<'a> {
    pub(crate) at: &'a mut SearchPosition,
    pub(crate) lookahead: &'a mut dyn Lookahead,
}

impl SearchState<'_> {
    /// The variables still to decide in the current [phase](crate::Solver::phase), in its order.
    /// Without phases, that is the order in which the model made them.
    ///
    /// At the two textbook [strengths](crate::Propagation), some may have only one value left.
    /// Under a [projection](crate::Solver::projected_on), its variables are offered first.
    #[inline]
    pub fn undecided(&self) -> impl Iterator<Item = IntVar> {
        self.at.agenda.undecided(&self.at.domains)
    }

    /// Whether the variable is among [`undecided`](Self::undecided).
    #[inline]
    pub fn is_undecided(&self, var: IntVar) -> bool {
        let index = self.layouts.index_of(var);
        self.at.agenda.is_current(index) && !self.is_decided(index)
    }

    /// How many of the model's constraints tie the variable to others.
    #[inline]
    pub fn degree(&self, var: IntVar) -> u64 {
        self.degrees()[self.layouts.index_of(var)].into()
    }

    #[inline]
    pub(super) fn degrees(&self) -> &[u32] {
        self.at.history.degrees.get_or_init(|| self.lookahead.degrees(self))
    }

    /// The other variables that share a constraint with it, decided or not, in the order in which
    /// the model made them.
    pub fn neighbours(&self, var: IntVar) -> Vec<IntVar> {
        let own = self.layouts.index_of(var);
        let in_scopes = self.scopes().around(own).flatten();
        let mut indices = Vec::from_iter(in_scopes.map(|&index| index as usize));
        indices.sort_unstable();
        indices.dedup();
        indices.retain(|&index| index != own);
        indices.into_iter().map(|index| self.layouts.handle(index)).collect()
    }

    pub(super) fn scopes(&self) -> &Scopes {
        self.at.history.scopes.get_or_init(|| self.lookahead.scopes(self).into())
    }

    /// How often a constraint on the variable has failed, since this search first asked.
    #[inline]
    pub fn failures(&self, var: IntVar) -> u64 {
        self.at.history.failures(self.layouts.index_of(var))
    }

    /// A number from 0 to `most`, both included, that the [seed](crate::Solver::seed) determines.
    /// Each call draws another, also inside a key or a loop over the values.
    ///
    /// ```
    /// use csp_core::Model;
    /// use csp_core::heuristics::value_by_key;
    ///
    /// let mut model = Model::new();
    /// let x = model.int("x", 0..100);
    ///
    /// let low_with_noise = value_by_key(|state, _, value| value + state.random(5) as i64);
    /// let solution = model.solver()?.value_order(low_with_noise).solve().into_result()?;
    /// assert!(solution.value(x) <= 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn random(&self, most: u64) -> u64 {
        self.at.history.rng.u64(..=most)
    }

    /// The undecided variable with the least key, and the earliest among equals.
    #[inline]
    pub(super) fn least<R: Keyed + 'static>(&mut self, ranking: &R) -> Option<IntVar> {
        if R::READS_OPEN_DEGREES {
            self.update_open_degrees();
        }
        if R::IS_LOCAL && self.at.agenda.slots.len() > MOST_TO_SCAN {
            return self.winner(ranking);
        }

        let agenda = &self.at.agenda;
        let unbeatable = if agenda.has_lone_values { None } else { R::UNBEATABLE };
        let mut least = KeyedSlot { slot: agenda.first, key: ranking.key(self, agenda.first()) };
        // The first slot has been looked at, so the first word leaves it out.
        let mut unseen = !bitmap::bit(agenda.first);
        for word in agenda.words() {
            let others = agenda.undecided_in(word, &self.at.domains) & unseen;
            unseen = u64::MAX;
            for bit in bitmap::ones(others) {
                if Some(least.key) == unbeatable {
                    return self.vouch_for(least.slot);
                }
                let slot = word * WORD_BITS + bit;
                let key = ranking.key(self, agenda.views[slot]);
                least = std::hint::select_unpredictable(
                    key < least.key,
                    KeyedSlot { key, slot },
                    least,
                );
            }
        }
        self.vouch_for(least.slot)
    }

    fn update_open_degrees(&mut self) {
        self.scopes();
        let SearchPosition { domains, agenda, history } = self.at;
        let scopes = history.scopes.get().expect("they have just been made");
        history.open_degrees.update(domains, scopes, |index| agenda.note_change(index));
    }

    /// Returns the variable of an undecided slot of the current group, and notes that this choice
    /// needs no checking.
    #[inline]
    pub(super) fn vouch_for(&mut self, slot: usize) -> Option<IntVar> {
        self.at.agenda.vouched = Some(self.at.agenda.views[slot]);
        self.at.agenda.vouched
    }

    /// What [`least`](Self::least) returns, found by the group's tournament.
    #[inline(never)]
    fn winner<R: Keyed + 'static>(&mut self, ranking: &R) -> Option<IntVar> {
        let SearchPosition { domains, agenda, .. } = self.at;
        domains.record_touched();
        while let Some(index) = domains.next_touched() {
            agenda.note_change(index);
        }

        let group = agenda.current();
        let slots = agenda.slots.clone();
        // The tournament is taken out for a moment, because keys read the whole state.
        let mut tournament = std::mem::take(agenda.tournaments.of(group));
        let winner = tournament.winner::<R, R::Key>(slots.len(), |position| {
            let agenda = &self.at.agenda;
            let slot = slots.start + position;
            let is_undecided = agenda.is_undecided(slot, &self.at.domains);
            is_undecided.then(|| ranking.key(self, agenda.views[slot]))
        });
        *self.at.agenda.tournaments.of(group) = tournament;
        self.vouch_for(slots.start + winner?)
    }

    /// Tries a value and takes it back. Returns how many values the user's variables lost, or
    /// `None` if it failed.
    pub(super) fn losses_after(
        &mut self,
        var: IntVar,
        value: i64,
    ) -> Result<Option<u64>, StopReason> {
        self.lookahead.losses_after(var, value, &mut self.at.domains)
    }
}

impl Deref for SearchState<'_> {
    type Target = Domains;

    #[inline]
    fn deref(&self) -> &Domains {
        &self.at.domains
    }
}

pub(super) mod sealed {
    use super::{IntVar, SearchState};

    #[doc(hidden)]
    pub trait Keyed {
        type Key: Ord + Copy + Send + Sync + 'static;
        /// A variable's key changes only when it is touched, so a tournament can keep up.
        const IS_LOCAL: bool = true;
        /// The key needs those counts to be up to date. A change to one touches its variable.
        const READS_OPEN_DEGREES: bool = false;

        /// At full strength no undecided variable has a lesser key, so a scan can end there.
        const UNBEATABLE: Option<Self::Key> = None;

        fn key(&self, state: &SearchState<'_>, var: IntVar) -> Self::Key;
    }
}

//! What a heuristic sees.

use std::ops::Deref;

use super::Ranking;
use super::agenda::Agenda;
use super::history::History;
use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::engine::{Engine, Halt};
use crate::propagation::limits::{StopReason, Watchdog};
use crate::propagation::strength::Propagation;
use crate::store::{Domains, IntVar};

/// Up to this many variables, a scan is cheaper than keeping a tournament.
const MOST_TO_SCAN: usize = 128;

/// All of a search that heuristics draw on.
#[derive(Clone, Debug)]
pub(crate) struct Position {
    pub(crate) engine: Engine,
    pub(crate) agenda: Agenda,
    pub(crate) history: History,
    pub(crate) clock: Watchdog,
}

/// The search at the moment of a choice. It reads as the current [`Domains`].
///
/// # Panics
///
/// Every method panics on a variable of another model.
#[derive(Debug)]
pub struct SearchState<'a>(pub(crate) &'a mut Position);

impl SearchState<'_> {
    /// The variables still to decide in the current [phase](crate::Solver::phase), in its order.
    /// Without phases, that is the order in which the model made them.
    ///
    /// At the two textbook [strengths](crate::Propagation), some may have only one value left.
    /// Under a [projection](crate::Solver::projected_on), its variables are offered first.
    #[inline]
    pub fn undecided(&self) -> impl Iterator<Item = IntVar> {
        self.0.agenda.undecided(&self.0.engine)
    }

    /// Whether the variable is among [`undecided`](Self::undecided).
    #[inline]
    pub fn is_undecided(&self, var: IntVar) -> bool {
        let (agenda, index) = (&self.0.agenda, self.layouts.index_of(var));
        agenda.is_current(index) && !self.is_decided(index)
    }

    /// How many of the model's constraints tie the variable to others.
    #[inline]
    pub fn degree(&self, var: IntVar) -> u64 {
        self.0.history.degree(self.layouts.index_of(var), &self.0.engine).into()
    }

    /// How often a constraint on the variable has failed, since this search first asked.
    #[inline]
    pub fn failures(&self, var: IntVar) -> u64 {
        self.0.history.failures(self.layouts.index_of(var), &self.0.engine)
    }

    /// A number from 0 to `most`, both included, that the [seed](crate::Solver::seed) determines.
    pub fn random(&mut self, most: u64) -> u64 {
        self.0.history.rng.u64(..=most)
    }

    /// The undecided variable with the least key, and the earliest among equals.
    #[inline]
    pub(super) fn least<R: Ranking>(&mut self, ranking: &R) -> Option<IntVar> {
        if R::IS_LOCAL && self.0.agenda.slots.len() > MOST_TO_SCAN {
            return self.winner(ranking);
        }
        let (agenda, first) = (&self.0.agenda, self.0.agenda.first);
        let mut least = (ranking.key(self, agenda.first()), first);
        let unbeatable = R::UNBEATABLE.filter(|_| agenda.strength == Propagation::Full);
        let mut but_first = !bitmap::bit(first);
        for word in agenda.words() {
            let others = agenda.undecided_in(word, &self.0.engine)
                & std::mem::replace(&mut but_first, u64::MAX);
            for slot in bitmap::ones(others).map(|bit| word * WORD_BITS + bit) {
                if Some(least.0) == unbeatable {
                    return self.vouch_for(least.1);
                }
                let key = ranking.key(self, agenda.views[slot]);
                least = std::hint::select_unpredictable(key < least.0, (key, slot), least);
            }
        }
        self.vouch_for(least.1)
    }

    /// The variable of an undecided slot of the current group.
    #[inline]
    pub(super) fn vouch_for(&mut self, slot: usize) -> Option<IntVar> {
        self.0.agenda.vouched = Some(self.0.agenda.views[slot]);
        self.0.agenda.vouched
    }

    #[inline(never)]
    fn winner<R: Ranking>(&mut self, ranking: &R) -> Option<IntVar> {
        let Position { engine, agenda, .. } = self.0;
        engine.domains.record_touched();
        while agenda.next_touched(engine).is_some() {}
        let (group, slots) = (agenda.current(), agenda.slots.clone());
        // Taken out for a moment, because keys read the whole state.
        let mut standing = std::mem::take(agenda.tournaments.of(group));
        let winner = standing.winner::<R, R::Key>(slots.len(), |position| {
            let (agenda, slot) = (&self.0.agenda, slots.start + position);
            agenda.is_undecided(slot, &self.0.engine).then(|| ranking.key(self, agenda.views[slot]))
        });
        *self.0.agenda.tournaments.of(group) = standing;
        self.vouch_for(slots.start + winner?)
    }

    /// Tries a value and takes it back. Returns how many values the user's variables lost, or `None`
    /// if it failed.
    pub(super) fn losses_after(
        &mut self,
        var: IntVar,
        value: i64,
    ) -> Result<Option<u64>, StopReason> {
        let Position { engine, agenda, clock, history } = self.0;
        let left = &mut history.sizes_left;
        let strength = match agenda.strength {
            Propagation::Backtracking => Propagation::ForwardChecking,
            strength => strength,
        };
        clock.tick()?;
        engine.domains.open_level();
        let followed = (engine.domains.fix(var, value).map_err(Halt::from))
            .and_then(|()| engine.follow_decision(var.index(), strength, clock));
        left.clear();
        left.extend(engine.domains.changed_in_level().map(|it| (it, engine.domains.size_at(it))));
        engine.undo_level();
        left.sort_unstable();
        left.dedup();
        let lost = left.iter().map(|&(index, size)| engine.domains.size_at(index) - size);
        match followed {
            Ok(()) => Ok(Some(lost.fold(0, u64::saturating_add))),
            Err(Halt::Failed) => Ok(None),
            Err(Halt::Stopped(reason)) => Err(reason),
        }
    }
}

impl Deref for SearchState<'_> {
    type Target = Domains;

    #[inline]
    fn deref(&self) -> &Domains {
        &self.0.engine.domains
    }
}

//! The variables that the search branches on, in their phases.
//!
//! Each has a *slot*, and a *group* of consecutive slots is decided before the next. A group is a
//! phase, or the part of one that is inside or outside a projection.

use std::ops::Range;
use std::sync::Arc;

use super::tournament::Tournaments;
use crate::domain::bitmap::{self, WORD_BITS};
use crate::store::{Domains, IntVar};

const NO_SLOT: u32 = u32::MAX;

#[derive(Clone, Debug)]
struct Group {
    slots: Range<usize>,
    /// The last phase is that of the variables which no other names.
    phase: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Agenda {
    /// By slot: the variable, as the view that its phase names.
    pub(super) views: Vec<IntVar>,
    /// By variable. `NO_SLOT` for one that the search does not branch on.
    slot_of: Vec<u32>,
    groups: Vec<Group>,
    /// The slot of the first undecided variable.
    pub(super) first: usize,
    /// The group of that slot.
    current: usize,
    /// The slots of that group.
    pub(super) slots: Range<usize>,
    /// For each word of slots whose variables follow one another, the first one's index. The
    /// domains' own set of decided variables then serves for the whole word.
    runs: Vec<Option<u32>>,
    /// How many groups are inside the projection.
    shown_groups: usize,
    /// The trail's first cell of a bit for each slot. A decided variable's bit is cleared only when
    /// a sweep comes across it, which keeps that work out of propagation.
    pending: usize,
    /// The trail's cell that holds the number of a word of those bits. All earlier words are empty.
    cursor: usize,
    /// Whether a variable with one value left may still be undecided, as in the textbook.
    pub(super) has_lone_values: bool,
    /// The last choice of a built-in order, which needs no checking.
    pub(super) vouched: Option<IntVar>,
    pub(super) tournaments: Tournaments,
}

impl Agenda {
    pub(crate) fn new(
        domains: &mut Domains,
        has_lone_values: bool,
        phases: &[Arc<[IntVar]>],
        projection: Option<&[bool]>,
    ) -> Self {
        let slot_of = vec![NO_SLOT; domains.first_auxiliary];
        let mut agenda = Self { slot_of, has_lone_values, ..Self::default() };

        let is_shown = |var: IntVar| projection.is_none_or(|shown| shown[var.index()]);
        agenda.add_groups(domains, phases, is_shown);
        agenda.shown_groups = agenda.groups.len();
        agenda.add_groups(domains, phases, |var| !is_shown(var));
        agenda.runs = agenda.views.chunks(WORD_BITS).map(start_if_consecutive).collect();

        // At first every slot is pending.
        let last_slot = agenda.views.len().checked_sub(1);
        let words = last_slot.into_iter().flat_map(|last| bitmap::masks(0, last));
        agenda.cursor = domains.trail.allocate([0]);
        agenda.pending = domains.trail.allocate(words.map(|(_, bits)| bits));
        agenda
    }

    /// Adds a group of the wanted variables for each phase, and one for those that no phase names.
    fn add_groups(
        &mut self,
        domains: &Domains,
        phases: &[Arc<[IntVar]>],
        is_wanted: impl Fn(IntVar) -> bool,
    ) {
        let is_due = |&var: &IntVar| is_wanted(var) && !var.is_constant();
        for (phase, vars) in phases.iter().enumerate() {
            self.add_group(phase, vars.iter().copied().filter(is_due));
        }
        let all = (0..domains.first_auxiliary).map(|index| domains.layouts.handle(index));
        self.add_group(phases.len(), all.filter(is_due));
    }

    /// Makes a group of the variables that have no slot yet, if there are any.
    fn add_group(&mut self, phase: usize, vars: impl Iterator<Item = IntVar>) {
        let start = self.views.len();
        for var in vars {
            if self.slot_of[var.index()] == NO_SLOT {
                self.slot_of[var.index()] = self.views.len() as u32;
                self.views.push(var);
            }
        }
        if start < self.views.len() {
            self.groups.push(Group { slots: start..self.views.len(), phase });
        }
    }

    /// Finds the first undecided variable, if there is any. Its group becomes the current one.
    #[inline(always)]
    pub(crate) fn seek(&mut self, domains: &mut Domains) -> bool {
        let cursor = domains.trail.get(self.cursor) as usize;
        for word in cursor..self.views.len().div_ceil(WORD_BITS) {
            let left = self.sweep(word, domains);
            if left != 0 {
                if word != cursor {
                    domains.trail.set(self.cursor, word as u64);
                }
                self.first = word * WORD_BITS + left.trailing_zeros() as usize;
                self.vouched = None;
                if !self.slots.contains(&self.first) {
                    self.current = self.group_of(self.first);
                    self.slots = self.groups[self.current].slots.clone();
                }
                return true;
            }
        }
        false
    }

    #[inline]
    pub(crate) fn first(&self) -> IntVar {
        self.views[self.first]
    }

    /// One word's pending slots, of which the lowest is undecided. Later ones may be decided.
    #[inline(always)]
    fn sweep(&self, word: usize, domains: &mut Domains) -> u64 {
        let listed = domains.trail.get(self.pending + word);
        if let Some(start) = self.runs[word] {
            return listed & !decided_from(start as usize, domains);
        }

        let is_undecided = |&bit: &usize| self.is_undecided(word * WORD_BITS + bit, domains);
        let first = bitmap::ones(listed).find(is_undecided);
        let left = first.map_or(0, |bit| listed & bitmap::from_bit(bit));
        if left != listed && left != 0 {
            domains.trail.set(self.pending + word, left);
        }
        left
    }

    #[inline]
    pub(super) fn is_undecided(&self, slot: usize, domains: &Domains) -> bool {
        !domains.is_decided(self.views[slot].index())
    }

    fn group_of(&self, slot: usize) -> usize {
        self.groups.partition_point(|group| group.slots.end <= slot)
    }

    #[inline]
    pub(crate) fn phase(&self) -> usize {
        self.groups[self.current].phase
    }

    pub(crate) fn group_size(&self) -> usize {
        self.slots.len()
    }

    /// Whether the variables of the projection are all decided.
    #[inline]
    pub(crate) fn is_completing(&self) -> bool {
        self.current >= self.shown_groups
    }

    /// Whether a variable, by index, is in the current group.
    #[inline]
    pub(super) fn is_current(&self, index: usize) -> bool {
        self.slot_of.get(index).is_some_and(|&slot| self.slots.contains(&(slot as usize)))
    }

    /// The words that the current group's undecided variables are in.
    #[inline(always)]
    pub(super) fn words(&self) -> Range<usize> {
        self.first / WORD_BITS..self.slots.end.div_ceil(WORD_BITS)
    }

    /// The slots in one of the [`words`](Self::words) that are undecided, and in the current group.
    #[inline(always)]
    pub(super) fn undecided_in(&self, word: usize, domains: &Domains) -> u64 {
        let in_group = self.slots.end.saturating_sub(word * WORD_BITS).clamp(1, WORD_BITS);
        let listed = domains.trail.get(self.pending + word) & bitmap::through_bit(in_group - 1);
        match self.runs[word] {
            Some(start) => listed & !decided_from(start as usize, domains),
            None => bitmap::ones(listed)
                .map(|bit| u64::from(self.is_undecided(word * WORD_BITS + bit, domains)) << bit)
                .sum(),
        }
    }

    /// The undecided variables of the current group.
    #[inline]
    pub(super) fn undecided(&self, domains: &Domains) -> impl Iterator<Item = IntVar> {
        self.words().flat_map(move |word| {
            bitmap::ones(self.undecided_in(word, domains))
                .map(move |bit| self.views[word * WORD_BITS + bit])
        })
    }

    /// Tells a variable's tournament that its domain or score may have changed.
    #[inline]
    pub(crate) fn note_change(&mut self, index: usize) {
        if self.tournaments.has_any()
            && let Some(&slot) = self.slot_of.get(index).filter(|&&slot| slot != NO_SLOT)
        {
            let group = self.group_of(slot as usize);
            self.tournaments.mark(group, slot as usize - self.groups[group].slots.start);
        }
    }

    #[inline]
    pub(super) fn current(&self) -> usize {
        self.current
    }
}

/// The index of the first variable, if the others follow it one by one.
fn start_if_consecutive(views: &[IntVar]) -> Option<u32> {
    let start = views[0].index();
    let indices = views.iter().map(|view| view.index());
    indices.eq(start..start + views.len()).then_some(start as u32)
}

/// A bit for each of the 64 variables from `start` on that is decided.
#[inline(always)]
fn decided_from(start: usize, domains: &Domains) -> u64 {
    let low = u128::from(domains.decided_word(start / WORD_BITS));
    let high = u128::from(domains.decided_word(start / WORD_BITS + 1));
    let both = high << WORD_BITS | low;
    (both >> (start % WORD_BITS)) as u64
}

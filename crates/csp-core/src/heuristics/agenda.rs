//! The variables that the search branches on, in their phases.
//!
//! Each has a *slot*, and a *group* of consecutive slots is decided before the next. A group is a
//! phase, or the part of one that is inside or outside a projection.

use std::ops::Range;
use std::sync::Arc;

use super::tournament::Tournaments;
use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::engine::Engine;
use crate::propagation::strength::Propagation;
use crate::store::IntVar;

const NO_SLOT: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(super) struct Group {
    pub(super) slots: Range<usize>,
    /// The last phase is that of the variables which no other names.
    phase: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Agenda {
    pub(super) views: Vec<IntVar>,
    slot_of: Vec<u32>,
    groups: Vec<Group>,
    /// The group of the first undecided variable.
    current: usize,
    /// How many groups are inside the projection.
    shown_groups: usize,
    /// The trail's first cell of a bit for each slot. A decided variable's bit is cleared only when
    /// someone comes across it, which keeps that work out of propagation.
    pending: usize,
    /// The trail's cell that holds a word of those bits, before which all are empty.
    cursor: usize,
    pub(super) strength: Propagation,
    pub(super) tournaments: Tournaments,
}

impl Agenda {
    /// Lists the variables that are undecided now. The search must never undo what came before.
    pub(crate) fn new(
        engine: &mut Engine,
        strength: Propagation,
        phases: &[Arc<[IntVar]>],
        projection: Option<&[bool]>,
    ) -> Self {
        let users = engine.domains.first_helper;
        let mut agenda = Self { slot_of: vec![NO_SLOT; users], strength, ..Self::default() };
        for is_shown in [true, false] {
            let is_due = |var: &IntVar| {
                projection.is_none_or(|it| it[var.index()]) == is_shown
                    && engine.is_undecided(var.index(), strength)
            };
            for (phase, vars) in phases.iter().enumerate() {
                agenda.add_group(phase, vars.iter().copied().filter(is_due));
            }
            let all = (0..users).map(|index| engine.domains.layouts.handle(index));
            agenda.add_group(phases.len(), all.filter(is_due));
            if is_shown {
                agenda.shown_groups = agenda.groups.len();
            }
        }
        let (trail, slots) = (&mut engine.domains.trail, agenda.views.len());
        agenda.cursor = trail.allocate([0]);
        let words = slots.checked_sub(1).into_iter().flat_map(|last| bitmap::masks(0, last));
        agenda.pending = trail.allocate(words.map(|(_, bits)| bits));
        agenda
    }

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

    /// The first undecided variable, whose group becomes the current one.
    #[inline]
    pub(crate) fn seek(&mut self, engine: &mut Engine) -> Option<IntVar> {
        let cursor = engine.domains.trail.get(self.cursor) as usize;
        for word in cursor..self.views.len().div_ceil(WORD_BITS) {
            let listed = engine.domains.trail.get(self.pending + word);
            let is_first = |&bit: &usize| self.is_undecided(word * WORD_BITS + bit, engine);
            let Some(bit) = bitmap::ones(listed).find(is_first) else { continue };
            if word != cursor {
                engine.domains.trail.set(self.cursor, word as u64);
            }
            if listed & !bitmap::from_bit(bit) != 0 {
                engine.domains.trail.set(self.pending + word, listed & bitmap::from_bit(bit));
            }
            let slot = word * WORD_BITS + bit;
            if !self.group().slots.contains(&slot) {
                self.current = self.group_of(slot);
            }
            return Some(self.views[slot]);
        }
        None
    }

    #[inline]
    pub(super) fn is_undecided(&self, slot: usize, engine: &Engine) -> bool {
        engine.is_undecided(self.views[slot].index(), self.strength)
    }

    #[inline]
    pub(super) fn group(&self) -> &Group {
        &self.groups[self.current]
    }

    fn group_of(&self, slot: usize) -> usize {
        self.groups.partition_point(|group| group.slots.end <= slot)
    }

    #[inline]
    pub(crate) fn phase(&self) -> usize {
        self.group().phase
    }

    /// Whether the variables of the projection are all decided.
    #[inline]
    pub(crate) fn is_completing(&self) -> bool {
        self.current >= self.shown_groups
    }

    /// Whether a variable, by index, is in the current group.
    #[inline]
    pub(super) fn is_current(&self, index: usize) -> bool {
        self.slot_of.get(index).is_some_and(|&slot| self.group().slots.contains(&(slot as usize)))
    }

    /// The words of the current group's bits from the cursor on, each with the bits that are its.
    #[inline]
    fn words(&self, engine: &Engine) -> impl Iterator<Item = (usize, u64)> + use<> {
        let (slots, cursor) = (&self.group().slots, engine.domains.trail.get(self.cursor) as usize);
        bitmap::masks(slots.start.max(cursor * WORD_BITS), slots.end - 1)
    }

    /// The undecided variables of the current group.
    #[inline]
    pub(super) fn undecided(&self, engine: &Engine) -> impl Iterator<Item = IntVar> {
        let slots = self.words(engine).flat_map(|(word, mask)| {
            let listed = engine.domains.trail.get(self.pending + word) & mask;
            bitmap::ones(listed).map(move |bit| word * WORD_BITS + bit)
        });
        slots.filter(|&slot| self.is_undecided(slot, engine)).map(|slot| self.views[slot])
    }

    /// Clears the bits of the current group's decided variables, so that a scan meets none.
    #[inline]
    pub(super) fn sweep(&self, engine: &mut Engine) {
        for (word, mask) in self.words(engine) {
            let listed = engine.domains.trail.get(self.pending + word);
            let decided: u64 = bitmap::ones(listed & mask)
                .map(|bit| u64::from(!self.is_undecided(word * WORD_BITS + bit, engine)) << bit)
                .sum();
            if decided != 0 {
                engine.domains.trail.set(self.pending + word, listed & !decided);
            }
        }
    }

    /// Takes the next variable that has changed or been restored, and tells its tournament.
    #[inline]
    pub(crate) fn next_touched(&mut self, engine: &mut Engine) -> Option<usize> {
        let index = engine.domains.next_touched()?;
        if let Some(&slot) = self.slot_of.get(index).filter(|&&slot| slot != NO_SLOT) {
            let group = self.group_of(slot as usize);
            self.tournaments.mark(group, slot as usize - self.groups[group].slots.start);
        }
        Some(index)
    }

    #[inline]
    pub(super) fn current(&self) -> usize {
        self.current
    }
}

//! The modes and the delays of a schedule's operations.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::random::Rng;
use crate::search::local::graph::{Culprit, ScoreGraph};
use crate::search::local::rules::Pull;
use crate::search::local::state::{Hint, WalkState};
use crate::structure::schedule::{Mode, NO_LENGTH, Neighbour, Schedule};

/// The delay of an operation that has none.
pub(super) const NO_DELAY: i64 = NO_LENGTH;

/// What a culprit asks of the schedule.
#[derive(Clone, Copy, Debug)]
pub(super) enum Wish {
    Sooner(usize),
    /// The operation is to have at least this time.
    Later(usize, i64),
    /// The selector is to have this mode.
    Mode(usize, usize),
}

#[derive(Clone, Copy, Debug)]
enum EarlierChoice {
    Mode { selector: usize, mode: usize },
    Delay { operation: usize, delay: i64 },
}

#[derive(Debug)]
pub(super) struct Choices {
    pub(super) schedule: Arc<Schedule>,
    /// By operation.
    modes: Vec<usize>,
    /// By operation, a time before which it may not be.
    pub(super) delays: Vec<i64>,
    /// By lag, in the present modes.
    pub(super) lengths: Vec<i64>,
    /// By variable, an operation that it is the time or the selector of.
    operation_of: FxHashMap<usize, usize>,
    earlier: Vec<EarlierChoice>,
}

impl Choices {
    pub(super) fn new(schedule: &Arc<Schedule>) -> Self {
        let mut operation_of = FxHashMap::default();
        for (number, operation) in schedule.operations.iter().enumerate() {
            operation_of.insert(operation.variable, number);
        }
        for selector in &schedule.selectors {
            operation_of.insert(selector.variable, selector.operations[0]);
        }
        Self {
            schedule: Arc::clone(schedule),
            modes: vec![0; schedule.operations.len()],
            delays: vec![NO_DELAY; schedule.operations.len()],
            lengths: schedule.lags.iter().map(|lag| lag.length(0, 0)).collect(),
            operation_of,
            earlier: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn mode_number(&self, operation: usize) -> usize {
        self.modes[operation]
    }

    #[inline]
    pub(super) fn mode(&self, operation: usize) -> &Mode {
        &self.schedule.operations[operation].modes[self.modes[operation]]
    }

    pub(super) fn set_mode(&mut self, selector: usize, mode: usize) {
        let first = self.schedule.selectors[selector].operations[0];
        self.earlier.push(EarlierChoice::Mode { selector, mode: self.modes[first] });
        self.apply_mode(selector, mode);
    }

    fn apply_mode(&mut self, selector: usize, mode: usize) {
        let selector = &self.schedule.selectors[selector];
        for &operation in &selector.operations {
            self.modes[operation] = mode;
        }
        for &number in &selector.lags {
            let lag = &self.schedule.lags[number];
            self.lengths[number] = lag.length(self.modes[lag.from], self.modes[lag.to]);
        }
    }

    pub(super) fn set_delay(&mut self, operation: usize, delay: i64) {
        self.earlier.push(EarlierChoice::Delay { operation, delay: self.delays[operation] });
        self.delays[operation] = delay;
    }

    /// Takes the hint's modes. If it keeps its times, those that some rule reads become delays. Returns by selector
    /// whether the hint has no mode for it.
    pub(super) fn follow(&mut self, hint: Hint<'_>, graph: &ScoreGraph) -> Vec<bool> {
        let schedule = Arc::clone(&self.schedule);
        let mut is_open = Vec::new();
        for (number, selector) in schedule.selectors.iter().enumerate() {
            let is_hinted =
                |&&mode: &&usize| Some(selector.values[mode]) == hint.value(selector.variable);
            let hinted = selector.possible_modes.iter().find(is_hinted);
            self.apply_mode(number, *hinted.unwrap_or(&selector.possible_modes[0]));
            is_open.push(hinted.is_none());
        }
        for (number, operation) in schedule.operations.iter().enumerate() {
            let (_, latest) = self.mode(number).times.bounds();
            let is_kept = hint.keeps_times && graph.reads(operation.variable);
            let time = hint.value(operation.variable).filter(|_| is_kept);
            self.delays[number] = time.map_or(NO_DELAY, |time| time.clamp(NO_DELAY, latest));
        }
        is_open
    }

    /// Drops the delay of each operation that waits for another anyway, since it would only hinder later moves.
    pub(super) fn drop_idle_delays(&mut self, times: &[i64]) {
        let mut ends = FxHashSet::default();
        for (operation, time) in times.iter().enumerate() {
            for usage in &self.mode(operation).usages {
                ends.insert((usage.resource, time + usage.offset + usage.duration));
            }
        }
        for (operation, &time) in times.iter().enumerate() {
            let is_tight = |earlier: &Neighbour| {
                times[earlier.operation as usize] + self.lengths[earlier.lag as usize] == time
            };
            let mut usages = self.mode(operation).usages.iter();
            if self.schedule.incoming.get(operation).iter().any(is_tight)
                || usages.any(|usage| ends.contains(&(usage.resource, time + usage.offset)))
            {
                self.delays[operation] = NO_DELAY;
            }
        }
    }

    /// `None` if the culprit is no variable of the schedule.
    pub(super) fn wish_of(&self, culprit: Culprit, now: i64, rng: &mut Rng) -> Option<Wish> {
        let number = *self.operation_of.get(&culprit.variable)?;
        let operation = &self.schedule.operations[number];
        if operation.variable == culprit.variable {
            let (_, latest) = self.mode(number).times.bounds();
            let is_later =
                culprit.pull == Pull::Up || (culprit.pull == Pull::Either && culprit.target > now);
            let time = culprit.target.max(now + 1).min(latest);
            return Some(if is_later { Wish::Later(number, time) } else { Wish::Sooner(number) });
        }
        let selector = &self.schedule.selectors[operation.selector?];
        let wanted =
            selector.possible_modes.iter().find(|&&mode| selector.values[mode] == culprit.target);
        let mode = wanted.copied().or_else(|| rng.one_of(&selector.possible_modes))?;
        Some(Wish::Mode(operation.selector?, mode))
    }

    /// Sets the variables of the selectors that the move has changed.
    pub(super) fn write_changed(&self, state: &mut WalkState) {
        for &earlier in &self.earlier {
            if let EarlierChoice::Mode { selector, .. } = earlier {
                self.write_selector(selector, state);
            }
        }
    }

    pub(super) fn write_selector(&self, selector: usize, state: &mut WalkState) {
        let selector = &self.schedule.selectors[selector];
        state.graph.set(selector.variable, selector.values[self.modes[selector.operations[0]]]);
    }

    pub(super) fn keep(&mut self) {
        self.earlier.clear();
    }

    pub(super) fn undo(&mut self) {
        while let Some(earlier) = self.earlier.pop() {
            match earlier {
                EarlierChoice::Mode { selector, mode } => self.apply_mode(selector, mode),
                EarlierChoice::Delay { operation, delay } => self.delays[operation] = delay,
            }
        }
    }
}

//! Searches the list from which a schedule is [placed](super::placement).
//!
//! A move shifts one operation, or one *job*: all the operations that lags join. For a makespan, the schedule is then
//! *justified* (Valls, Ballestín and Quintanilla, 2005): packed towards its end, and in that order towards its start.

use std::sync::Arc;

use super::choices::{Choices, NO_DELAY, Wish};
use super::dispatch::{Dispatcher, WORK_TO_DISPATCH};
use super::placement::{Placement, first_list, lateness, length_of, list_by};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::search::local::graph::Culprit;
use crate::search::local::moves::{Cooling, MoveSource, Trial};
use crate::search::local::state::{Hint, WalkState};
use crate::sorting;
use crate::structure::schedule::{Neighbour, Schedule};

/// With fewer jobs there is hardly an order to choose.
const FEWEST_JOBS: usize = 4;
/// An operation passes at most so many others. A longer shift seldom fits a schedule that is tight.
const FARTHEST_SHIFT: usize = 12;
/// One move in so many is not justified, since that may only undo it.
const MOVES_PER_UNJUSTIFIED: u32 = 8;

/// Jobs whose ends cost nothing come after the others, the shortest first.
const WEIGHT_OF_A_FREE_JOB: f64 = 1e-9;

/// What a move shifts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ListUnit {
    Operation,
    /// The list then has each job's operations together.
    Job,
}

#[derive(Debug)]
pub(super) struct ListMoves {
    choices: Choices,
    placement: Placement,
    dispatcher: Dispatcher,
    unit: ListUnit,
    excess_variable: usize,
    /// By operation, the first of its job.
    jobs: Vec<usize>,
    list: Vec<usize>,
    /// The list and the times before the move.
    kept_list: Vec<usize>,
    kept_times: Vec<i64>,
}

impl ListMoves {
    pub(super) fn new(schedule: &Arc<Schedule>, unit: ListUnit, excess_variable: usize) -> Self {
        Self {
            choices: Choices::new(schedule),
            placement: Placement::new(schedule),
            dispatcher: Dispatcher::default(),
            unit,
            excess_variable,
            jobs: jobs_of(schedule),
            list: Vec::new(),
            kept_list: Vec::new(),
            kept_times: Vec::new(),
        }
    }

    /// Whether there are several jobs, with several operations each.
    pub(super) fn has_jobs(&self) -> bool {
        let count =
            (0..self.jobs.len()).filter(|&operation| self.jobs[operation] == operation).count();
        FEWEST_JOBS <= count && 2 * count <= self.jobs.len()
    }

    /// Jobs go by their last hinted times, or else by their lengths over their weights (Smith, 1956).
    fn list_by_job(&self, hint: Hint<'_>) -> Vec<usize> {
        let schedule = &*self.choices.schedule;
        let mut totals = vec![(None, 0, 0.0); self.jobs.len()];
        for (number, operation) in schedule.operations.iter().enumerate() {
            let (last_time, length, weight) = &mut totals[self.jobs[number]];
            *last_time = hint.value(operation.variable).max(*last_time);
            *length += length_of(&self.choices.mode(number).usages);
            *weight += operation.weight;
        }
        let key = |job: usize| {
            let (last_time, length, weight) = totals[job];
            (last_time, (length as f64 / f64::max(weight, WEIGHT_OF_A_FREE_JOB)).to_bits(), job)
        };
        let mut list = schedule.order.clone();
        sorting::sort_by_key(&mut list, |&operation| key(self.jobs[operation]));
        list
    }

    fn wish(&self, culprit: Option<Culprit>, state: &mut WalkState) -> Option<Wish> {
        let culprit = culprit?;
        if culprit.variable != self.excess_variable {
            return self.choices.wish_of(
                culprit,
                state.graph.value(culprit.variable),
                &mut state.rng,
            );
        }
        let is_late = |&operation: &usize| {
            lateness(&self.choices.mode(operation).times, self.kept_times[operation]) > 0
        };
        let late = Vec::from_iter((0..self.list.len()).filter(is_late));
        state.rng.one_of(&late).map(Wish::Sooner)
    }

    fn change(&mut self, wish: Option<Wish>, rng: &mut Rng) {
        let schedule = Arc::clone(&self.choices.schedule);
        let operation = match wish {
            Some(Wish::Mode(selector, mode)) => return self.choices.set_mode(selector, mode),
            Some(Wish::Later(operation, time)) if rng.bool() => {
                return self.choices.set_delay(operation, time);
            }
            Some(Wish::Later(operation, _) | Wish::Sooner(operation)) => operation,
            None => rng.usize(..self.list.len()),
        };
        if self.choices.delays[operation] != NO_DELAY {
            self.choices.set_delay(operation, NO_DELAY);
        }
        if let Some(selector) = schedule.operations[operation].selector
            && rng.bool()
            && let Some(mode) = rng.one_of(&schedule.selectors[selector].possible_modes)
        {
            self.choices.set_mode(selector, mode);
        }

        let goes_sooner = match wish {
            Some(wish) => matches!(wish, Wish::Sooner(_)),
            None => rng.bool(),
        };
        match self.unit {
            ListUnit::Operation => self.shift_operation(operation, goes_sooner, rng),
            ListUnit::Job => self.shift_job(operation, goes_sooner, rng),
        }
    }

    /// A distance from 1 to the most, of which every order of magnitude is as likely.
    fn distance(most: usize, rng: &mut Rng) -> usize {
        let scale = rng.u32(..=most.ilog2());
        rng.usize(1..=most.min(2 << scale))
    }

    /// It takes along those that it would pass and may not.
    fn shift_operation(&mut self, operation: usize, goes_sooner: bool, rng: &mut Rng) {
        let schedule = &*self.choices.schedule;
        if goes_sooner {
            self.list.reverse();
        }
        let place = self.list.iter().position(|&listed| listed == operation).unwrap_or(0);
        let room = self.list.len() - 1 - place;
        if room > 0 {
            let most = room.min(FARTHEST_SHIFT);
            let passed = &mut self.list[place..=place + rng.usize(1..=most)];
            let followers = if goes_sooner { &schedule.incoming } else { &schedule.outgoing };
            let mut is_moving = vec![false; self.jobs.len()];
            is_moving[operation] = true;
            for &listed in passed.iter() {
                if is_moving[listed] {
                    for &Neighbour { operation, .. } in followers.get(listed) {
                        is_moving[operation as usize] = true;
                    }
                }
            }
            sorting::sort_by_key(passed, |&listed| is_moving[listed]);
        }
        if goes_sooner {
            self.list.reverse();
        }
    }

    fn shift_job(&mut self, operation: usize, goes_sooner: bool, rng: &mut Rng) {
        let mut starts = Vec::new();
        let mut own = 0;
        for (place, &listed) in self.list.iter().enumerate() {
            if place == 0 || self.jobs[listed] != self.jobs[self.list[place - 1]] {
                starts.push(place);
            }
            if listed == operation {
                own = starts.len() - 1;
            }
        }
        let later_jobs = starts.len() - 1 - own;
        starts.push(self.list.len());
        let length = starts[own + 1] - starts[own];
        if own > 0 && (goes_sooner || later_jobs == 0) {
            let first = starts[own - Self::distance(own, rng)];
            self.list[first..starts[own + 1]].rotate_right(length);
        } else if later_jobs > 0 {
            let end = starts[own + 1 + Self::distance(later_jobs, rng)];
            self.list[starts[own]..end].rotate_left(length);
        }
    }

    /// Returns the excess.
    fn place(&mut self, may_justify: bool, budget: &mut Budget) -> Result<i64, StopReason> {
        let Self { choices, placement, dispatcher, list, .. } = self;
        let schedule = &*choices.schedule;
        if self.unit == ListUnit::Job {
            // Jobs with a longest wait between their steps fit only if each is placed whole.
            if !schedule.backward_lags.is_empty() {
                return placement.place(list, choices, budget);
            }
            dispatcher.dispatch(list, choices);
            budget.charge(WORK_TO_DISPATCH * list.len());
            if schedule
                .resources
                .iter()
                .all(|resource| resource.is_machine && resource.longest_setup == 0)
            {
                return Ok(placement.adopt(&dispatcher.ready_at, choices));
            }
            return placement.place(&dispatcher.list, choices, budget);
        }
        let mut excess = placement.place(list, choices, budget)?;

        let work_to_sort = 10 * list.len();
        if may_justify && excess == 0 && placement.times != self.kept_times {
            let end = |operation: usize| {
                placement.times[operation] + length_of(&choices.mode(operation).usages)
            };
            *list = list_by(schedule, &end);
            placement.place_backwards(list, choices, budget)?;
            *list = list_by(schedule, &|operation| placement.times[operation]);
            excess = placement.place(list, choices, budget)?;
            budget.charge(2 * work_to_sort);
        }
        if schedule.backward_lags.is_empty() {
            *list = list_by(schedule, &|operation| placement.times[operation]);
            budget.charge(work_to_sort);
        }
        Ok(excess)
    }

    fn write(&self, excess: i64, state: &mut WalkState) {
        for (number, operation) in self.choices.schedule.operations.iter().enumerate() {
            let time = self.placement.times[number];
            state
                .graph
                .set(operation.variable, time - lateness(&self.choices.mode(number).times, time));
        }
        self.choices.write_changed(state);
        state.graph.set(self.excess_variable, excess);
        state.budget.charge(2 * self.list.len());
    }
}

impl MoveSource for ListMoves {
    fn name(&self) -> &'static str {
        match self.unit {
            ListUnit::Operation => "order of tasks",
            ListUnit::Job => "order of jobs",
        }
    }

    fn cooling(&self) -> Cooling {
        let first_work = 20_000 * self.jobs.len() as u64;
        Cooling { hot: 0.05, cold: 0.005, first_work, growth: 2.0 }
    }

    fn start(&mut self, hint: Hint<'_>, state: &mut WalkState) -> Result<(), StopReason> {
        let is_open = self.choices.follow(hint, &state.graph);
        self.list = match self.unit {
            ListUnit::Operation => first_list(&self.choices, hint),
            ListUnit::Job if self.kept_list.is_empty() || hint.keeps_times => {
                self.list_by_job(hint)
            }
            // The order in which jobs end says too little of their priorities.
            ListUnit::Job => self.kept_list.clone(),
        };
        self.placement.start(&self.list, is_open, &mut self.choices, &mut state.budget)?;
        let excess = self.place(false, &mut state.budget)?;
        self.choices.drop_idle_delays(&self.placement.times);
        self.write(excess, state);
        for selector in 0..self.choices.schedule.selectors.len() {
            self.choices.write_selector(selector, state);
        }
        self.keep();
        Ok(())
    }

    fn try_move(
        &mut self,
        culprit: Option<Culprit>,
        _: f64,
        state: &mut WalkState,
    ) -> Result<Trial, StopReason> {
        let wish = self.wish(culprit, state);
        self.change(wish, &mut state.rng);
        // Justifying might undo what a wish has done.
        let has_makespan = self.choices.schedule.makespan.is_some();
        let may_justify =
            has_makespan && wish.is_none() && !state.rng.one_in(MOVES_PER_UNJUSTIFIED);
        let excess = self.place(may_justify, &mut state.budget)?;
        self.write(excess, state);
        Ok(Trial::Made)
    }

    fn keep(&mut self) {
        self.choices.keep();
        self.kept_list.clone_from(&self.list);
        self.kept_times.clone_from(&self.placement.times);
    }

    fn undo(&mut self, _: &mut Budget) {
        self.choices.undo();
        self.list.clone_from(&self.kept_list);
    }
}

/// By operation, the first of those that lags join it to.
fn jobs_of(schedule: &Schedule) -> Vec<usize> {
    let mut jobs = vec![usize::MAX; schedule.operations.len()];
    for first in 0..jobs.len() {
        let mut unvisited = vec![first];
        while let Some(operation) = unvisited.pop() {
            if jobs[operation] == usize::MAX {
                jobs[operation] = first;
                let neighbours =
                    schedule.incoming.get(operation).iter().chain(schedule.outgoing.get(operation));
                unvisited.extend(neighbours.map(|neighbour| neighbour.operation as usize));
            }
        }
    }
    jobs
}

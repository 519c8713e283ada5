//! A model's tasks as *operations*: variables for times, which use resources and wait for one another.
//!
//! [`tasks`] reads the resources, and [`lags`] all that relates two times. What neither can read is left to be scored.
//! An operation may have a *selector*, such as its machine or whether it takes place. Each value of that is a *mode*.

mod lags;
mod tasks;

use smallvec::SmallVec;

use super::claims::{Claim, Claims};
use super::dataflow::{Dataflow, Form};
use crate::domain::Domain;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::lists::Lists;

/// No time, duration or demand is larger, so that no sum of them overflows.
const LONGEST: i64 = 1 << 40;
/// The length of a lag that does not hold in some modes, and of a path that is not there.
pub(crate) const NO_LENGTH: i64 = -(1 << 60);

#[derive(Debug)]
pub(crate) struct Schedule {
    pub(crate) claim: Claim,
    pub(crate) operations: Vec<Operation>,
    pub(crate) selectors: Vec<Selector>,
    pub(crate) resources: Vec<Resource>,
    pub(crate) lags: Vec<Lag>,
    /// By operation, the *forward* lags into it and out of it. They form no cycle.
    pub(crate) incoming: Lists<Neighbour>,
    pub(crate) outgoing: Lists<Neighbour>,
    /// The other lags, such as a longest wait between two steps.
    pub(crate) backward_lags: Vec<usize>,
    /// The operations, each after those from which a forward lag leads to it.
    pub(crate) order: Vec<usize>,
    pub(crate) makespan: Option<Makespan>,
}

#[derive(Debug)]
pub(crate) struct Operation {
    /// Its *time*. For a fixed task that has modes, this is the variable that is always 0.
    pub(crate) variable: usize,
    pub(crate) selector: Option<usize>,
    /// One for each of the selector's values, or just one.
    pub(crate) modes: SmallVec<[Mode; 1]>,
    /// What each unit of time may cost, as for a job that is late.
    pub(crate) weight: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Mode {
    /// The times at which it clashes with no calendar, and with no fixed task on a machine.
    pub(crate) times: Domain,
    /// If one is of a machine, that is the first.
    pub(crate) usages: SmallVec<[Usage; 1]>,
    /// The makespan is at least the time plus this.
    pub(crate) to_makespan: i64,
}

/// A task: the operation needs some of a resource for a while, from its time plus an offset on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Usage {
    pub(crate) resource: usize,
    /// Its position among the resource's members.
    pub(crate) member: usize,
    pub(crate) offset: i64,
    pub(crate) duration: i64,
    pub(crate) demand: i64,
}

#[derive(Debug)]
pub(crate) struct Selector {
    pub(crate) variable: usize,
    /// By mode.
    pub(crate) values: Vec<i64>,
    /// The modes in which each of its operations has some time.
    pub(crate) possible_modes: Vec<usize>,
    pub(crate) operations: Vec<usize>,
    pub(crate) lags: Vec<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Resource {
    pub(crate) capacity: i64,
    /// The operation of each task.
    pub(crate) members: Vec<usize>,
    pub(crate) fixed_tasks: Vec<FixedTask>,
    /// A *machine* does one task at a time, and an operation is on at most one. Other resources are *shared*.
    pub(crate) is_machine: bool,
    /// Empty, or the least pause from each member of a machine to each.
    setups: Vec<i64>,
    pub(crate) longest_setup: i64,
}

impl Resource {
    #[inline]
    pub(crate) fn setup(&self, earlier: usize, later: usize) -> i64 {
        self.setups.get(earlier * self.members.len() + later).copied().unwrap_or(0)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FixedTask {
    pub(crate) start: i64,
    pub(crate) end: i64,
    pub(crate) demand: i64,
}

/// The time of one operation is at least that of another plus a length.
#[derive(Debug)]
pub(crate) struct Lag {
    pub(crate) from: usize,
    pub(crate) to: usize,
    /// By the mode of the first, and then of the second.
    lengths: SmallVec<[i64; 1]>,
    modes_of_second: usize,
}

impl Lag {
    pub(crate) fn length(&self, from_mode: usize, to_mode: usize) -> i64 {
        self.lengths[from_mode * self.modes_of_second + to_mode]
    }
}

/// A lag, as one of its operations sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbour {
    pub(crate) operation: u32,
    pub(crate) lag: u32,
}

/// A part of the cost that is the greatest of some operations' times, each plus a length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Makespan {
    pub(crate) weight: i64,
    pub(crate) is_whole_cost: bool,
}

/// What a variable is to the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Time(usize),
    Selector(usize),
}

struct ScheduleReader<'a> {
    dataflow: &'a Dataflow,
    claims: &'a Claims,
    /// By variable.
    roles: Vec<Option<Role>>,
    schedule: Schedule,
}

impl Schedule {
    /// `None` if the model has no tasks to order, or one of them has no time at all.
    pub(crate) fn read(
        dataflow: &Dataflow,
        claims: &Claims,
        budget: &mut Budget,
    ) -> Result<Option<Self>, StopReason> {
        let schedule = Self {
            claim: Claim::default(),
            operations: Vec::new(),
            selectors: Vec::new(),
            resources: Vec::new(),
            lags: Vec::new(),
            incoming: Lists::new(),
            outgoing: Lists::new(),
            backward_lags: Vec::new(),
            order: Vec::new(),
            makespan: None,
        };
        let roles = vec![None; dataflow.variables.len()];
        let mut reader = ScheduleReader { dataflow, claims, roles, schedule };
        reader.read_resources(budget)?;
        if reader.schedule.operations.len() < 2 {
            return Ok(None);
        }
        reader.choose_machines();
        reader.read_lags(budget)?;
        let cost = dataflow.cost().unwrap_or_default();
        reader.read_makespan(&cost);
        reader.read_weights(&cost);

        let mut schedule = reader.schedule;
        schedule.sort_lags();
        Ok(schedule.find_possible_modes().map(|()| schedule))
    }

    /// Kahn's topological sort. Where that is stuck, the lags into one of the remaining operations become backward.
    fn sort_lags(&mut self) {
        let count = self.operations.len();
        let is_never_negative =
            |lag: &Lag| lag.lengths.iter().all(|&length| length >= 0 || length == NO_LENGTH);
        let mut waits = vec![0_usize; count];
        let mut candidates = Vec::new();
        for lag in self.lags.iter().filter(|lag| is_never_negative(lag)) {
            waits[lag.to] += 1;
            candidates.push((lag.from as u32, lag.to));
        }
        let later = Lists::grouped(count, &candidates);

        let mut places = vec![None; count];
        let mut ready = Vec::from_iter((0..count).rev().filter(|&operation| waits[operation] == 0));
        let mut unplaced = 0..count;
        while let Some(operation) =
            ready.pop().or_else(|| unplaced.find(|&operation| places[operation].is_none()))
        {
            places[operation] = Some(self.order.len());
            self.order.push(operation);
            for &successor in later.get(operation) {
                waits[successor] -= 1;
                if waits[successor] == 0 && places[successor].is_none() {
                    ready.push(successor);
                }
            }
        }

        let mut incoming = Vec::new();
        let mut outgoing = Vec::new();
        for (number, lag) in self.lags.iter().enumerate() {
            if is_never_negative(lag) && places[lag.from] < places[lag.to] {
                let [from, to, lag] = [lag.from, lag.to, number].map(|index| index as u32);
                incoming.push((to, Neighbour { operation: from, lag }));
                outgoing.push((from, Neighbour { operation: to, lag }));
            } else {
                self.backward_lags.push(number);
            }
            for operation in [lag.from, lag.to] {
                if let Some(selector) = self.operations[operation].selector {
                    self.selectors[selector].lags.push(number);
                }
            }
        }
        self.incoming = Lists::grouped(count, &incoming);
        self.outgoing = Lists::grouped(count, &outgoing);
    }

    fn find_possible_modes(&mut self) -> Option<()> {
        let has_time = |operation: &Operation, mode: usize| !operation.modes[mode].times.is_empty();
        for selector in &mut self.selectors {
            let operations = selector.operations.iter().map(|&number| &self.operations[number]);
            let is_possible =
                |&mode: &usize| operations.clone().all(|operation| has_time(operation, mode));
            selector.possible_modes = (0..selector.values.len()).filter(is_possible).collect();
            selector.possible_modes.first()?;
        }
        let is_stranded =
            |operation: &Operation| operation.selector.is_none() && !has_time(operation, 0);
        if self.operations.iter().any(is_stranded) { None } else { Some(()) }
    }
}

impl ScheduleReader<'_> {
    /// Adds the operation if it is new. `None` if the variable cannot be a time.
    fn operation_timed_by(&mut self, variable: usize) -> Option<usize> {
        match self.roles[variable] {
            Some(Role::Time(operation)) => return Some(operation),
            Some(Role::Selector(_)) => return None,
            None => {}
        }
        let (least, greatest) = self.dataflow.variables.declared(variable).bounds();
        if !self.claims.is_available[variable] || least < -LONGEST || greatest > LONGEST {
            return None;
        }
        let operation = self.add_operation(variable);
        self.roles[variable] = Some(Role::Time(operation));
        self.schedule.claim.variables.push(variable);
        Some(operation)
    }

    fn add_operation(&mut self, variable: usize) -> usize {
        let times = self.dataflow.variables.declared(variable).clone();
        let mode = Mode { times, usages: SmallVec::new(), to_makespan: NO_LENGTH };
        let operations = &mut self.schedule.operations;
        operations.push(Operation { variable, selector: None, modes: [mode].into(), weight: 0.0 });
        operations.len() - 1
    }

    /// The variable of an operation's selector, and its value in a mode.
    fn selection(&self, operation: usize, mode: usize) -> Option<(usize, i64)> {
        let selector = &self.schedule.selectors[self.schedule.operations[operation].selector?];
        Some((selector.variable, selector.values[mode]))
    }

    /// The makespan is the heaviest term of the cost that is one.
    fn read_makespan(&mut self, cost: &Form) {
        let mut terms = cost.terms.to_vec();
        crate::sorting::sort_by_key(&mut terms, |term| -term.weight);
        for term in terms.iter().filter(|term| term.weight > 0) {
            let Some(ends) = self.ends_in(&Form::of_variable(term.variable), 0) else { continue };
            let is_whole_cost = cost.len() == 1;
            if ends.len() < 2 && !is_whole_cost {
                continue;
            }
            for (operation, end) in ends {
                for mode in 0..self.schedule.operations[operation].modes.len() {
                    let selection = self.selection(operation, mode);
                    let length = end.constant
                        + selection.map_or(0, |(variable, value)| end.part_of(variable, value));
                    let known = &mut self.schedule.operations[operation].modes[mode].to_makespan;
                    *known = length.clamp(-LONGEST, LONGEST).max(*known);
                }
            }
            self.schedule.makespan = Some(Makespan { weight: term.weight, is_whole_cost });
            return;
        }
    }

    /// A term that is the latest of several ends gives each its part.
    fn read_weights(&mut self, cost: &Form) {
        for term in cost.terms.iter().filter(|term| term.weight > 0) {
            let ends = self.ends_in(&Form::of_variable(term.variable), 0).unwrap_or_default();
            for (operation, _) in &ends {
                self.schedule.operations[*operation].weight +=
                    term.weight as f64 / ends.len() as f64;
            }
        }
    }

    /// The operations of which a form is the latest end, each with the form of that end.
    fn ends_in(&self, form: &Form, depth: usize) -> Option<Vec<(usize, Form)>> {
        /// Enough for the last of the jobs' last ends, under a name of its own.
        const DEEPEST: usize = 4;

        if form.as_constant().is_some() {
            return Some(Vec::new());
        }
        for term in form.terms.iter().filter(|term| term.weight == 1) {
            if let Some(Role::Time(operation)) = self.roles[term.variable] {
                let selector = self.selection(operation, 0).map(|(variable, _)| variable);
                let is_own = |variable| variable == term.variable || Some(variable) == selector;
                return form.variables().all(is_own).then(|| vec![(operation, form.clone())]);
            }
        }
        let maximum = form.as_shifted().filter(|_| depth < DEEPEST)?;
        let mut ends = Vec::new();
        for mut operand in self.dataflow.operands_of_maximum(maximum)? {
            operand.constant += form.constant;
            ends.extend(self.ends_in(&operand, depth + 1)?);
        }
        Some(ends)
    }
}

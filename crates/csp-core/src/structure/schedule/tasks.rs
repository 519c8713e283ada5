//! Reads each `disjunctive` and `cumulative` as a resource.

use super::{FixedTask, LONGEST, Resource, Role, ScheduleReader, Selector, Usage};
use crate::domain::Domain;
use crate::flat::{Global, Reification, Statement};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::sorting;
use crate::store::IntVar;

/// The most values of a selector. A move may try every mode of each operation on a path.
const MOST_MODES: u64 = 256;

impl ScheduleReader<'_> {
    pub(super) fn read_resources(&mut self, budget: &mut Budget) -> Result<(), StopReason> {
        for (number, flat) in self.dataflow.requirements() {
            let (starts, durations, demands, capacity) = match &flat.statement {
                _ if flat.reification != Reification::Required => continue,
                Statement::Global(Global::Disjunctive { starts, durations }) => {
                    (starts, durations, &[][..], 1.into())
                }
                Statement::Global(Global::Cumulative { starts, durations, demands, capacity }) => {
                    (starts, durations, &demands[..], *capacity)
                }
                _ => continue,
            };
            budget.spend(flat.work_to_read())?;
            let greatest = self.dataflow.variables.bounds(capacity).high;
            if !(0..=LONGEST.into()).contains(&greatest) {
                continue;
            }

            self.schedule
                .resources
                .push(Resource { capacity: greatest as i64, ..Resource::default() });
            let mut is_covered = self.dataflow.constant_value(capacity).is_some();
            for (task, (&start, &duration)) in starts.iter().zip(durations).enumerate() {
                let demand = demands.get(task).copied().unwrap_or(1.into());
                is_covered &= self.read_task([start, duration, demand]).is_some();
            }
            is_covered &= self.finish_resource(budget)?;
            if is_covered {
                self.schedule.claim.requirements.push(number);
            }
        }
        Ok(())
    }

    /// Adds a task to the last resource. `None` if it depends on more than a time and a selector.
    fn read_task(&mut self, views: [IntVar; 3]) -> Option<()> {
        let [start, duration, demand] = views.map(|view| self.dataflow.form_of(view));
        let [mut start, duration, demand] = [start?, duration?, demand?];
        let is_also_in_the_size = |variable| {
            duration.variables().chain(demand.variables()).any(|other| other == variable)
        };
        let time =
            start.terms.iter().find(|term| term.weight == 1 && !is_also_in_the_size(term.variable));
        let time = time.map(|term| term.variable);
        if let Some(time) = time {
            start = start.without_term(time);
        }

        let parts = [&start, &duration, &demand];
        let mut others = parts.iter().flat_map(|form| form.variables());
        let selector = others.next();
        let is_tame = parts.iter().all(|form| {
            let range = form.range(&self.dataflow.variables);
            range.low >= (-LONGEST).into() && range.high <= LONGEST.into()
        });
        if !is_tame
            || others.any(|other| Some(other) != selector)
            || (time.is_some() && time == selector)
        {
            return None;
        }

        let operation = match (time, selector) {
            (None, None) => return self.add_fixed_task(parts.map(|form| form.constant)),
            (None, Some(_)) => self.add_operation(IntVar::ZERO_INDEX),
            (Some(time), _) => self.operation_timed_by(time)?,
        };
        if let Some(selector) = selector {
            self.give_selector(operation, selector)?;
        }
        let mut clashes_with_itself = false;
        for mode in 0..self.schedule.operations[operation].modes.len() {
            let value = self.selection(operation, mode).map_or(0, |(_, value)| value);
            clashes_with_itself |=
                self.add_usage(operation, mode, parts.map(|form| form.value(|_| value)));
        }
        if clashes_with_itself { None } else { Some(()) }
    }

    fn add_fixed_task(&mut self, [start, duration, demand]: [i64; 3]) -> Option<()> {
        if duration > 0 && demand > 0 {
            let task = FixedTask { start, end: start + duration, demand };
            self.schedule.resources.last_mut()?.fixed_tasks.push(task);
        }
        if duration < 0 || demand < 0 { None } else { Some(()) }
    }

    /// Returns whether the task overlaps another of the same operation on the last resource.
    fn add_usage(
        &mut self,
        operation: usize,
        mode: usize,
        [offset, duration, demand]: [i64; 3],
    ) -> bool {
        let number = self.schedule.resources.len() - 1;
        let resource = &mut self.schedule.resources[number];
        let mode = &mut self.schedule.operations[operation].modes[mode];
        if duration < 0 || demand < 0 || (duration > 0 && demand > resource.capacity) {
            mode.times = (0..0).into();
            return false;
        }
        if duration == 0 || demand == 0 {
            return false;
        }
        let overlaps = |other: &Usage| {
            other.resource == number
                && other.offset < offset + duration
                && offset < other.offset + other.duration
        };
        let clashes = mode.usages.iter().any(overlaps);
        let member = resource.members.len();
        resource.members.push(operation);
        mode.usages.push(Usage { resource: number, member, offset, duration, demand });
        clashes
    }

    /// Splits an operation's one mode into one for each value of the selector, unless that is done.
    pub(super) fn give_selector(&mut self, operation: usize, variable: usize) -> Option<()> {
        let domain = self.dataflow.variables.declared(variable);
        let known = self.schedule.operations[operation].selector;
        let selector = match self.roles[variable] {
            Some(Role::Selector(selector)) if known == Some(selector) => return Some(()),
            _ if known.is_some() => return None,
            Some(Role::Selector(selector)) => selector,
            None if self.claims.is_available[variable] && domain.size() <= MOST_MODES => {
                self.schedule.selectors.push(Selector {
                    variable,
                    values: domain.values().collect(),
                    possible_modes: Vec::new(),
                    operations: Vec::new(),
                    lags: Vec::new(),
                });
                self.schedule.claim.variables.push(variable);
                self.schedule.selectors.len() - 1
            }
            _ => return None,
        };
        self.roles[variable] = Some(Role::Selector(selector));
        self.schedule.selectors[selector].operations.push(operation);
        let operation = &mut self.schedule.operations[operation];
        operation.selector = Some(selector);
        let only_mode = operation.modes[0].clone();
        operation.modes.resize(domain.size() as usize, only_mode);
        Some(())
    }

    /// Where a fixed task leaves no room for a member, that becomes a gap in the member's times. Returns whether the
    /// fixed tasks fit.
    fn finish_resource(&mut self, budget: &mut Budget) -> Result<bool, StopReason> {
        let number = self.schedule.resources.len() - 1;
        let resource = &mut self.schedule.resources[number];
        let starts = Vec::from_iter(resource.fixed_tasks.iter().map(|task| task.start));
        let durations = resource.fixed_tasks.iter().map(|task| task.end - task.start).collect();
        let demands = resource.fixed_tasks.iter().map(|task| task.demand).collect();
        let fixed = Global::Cumulative { starts, durations, demands, capacity: resource.capacity };
        let do_fit = fixed.violation(&mut Vec::new(), budget)? == 0;
        if resource.capacity > 1 || resource.fixed_tasks.is_empty() {
            return Ok(do_fit);
        }

        for &operation in &resource.members {
            budget.spend(8 * resource.fixed_tasks.len())?;
            for mode in &mut self.schedule.operations[operation].modes {
                for usage in mode.usages.iter().filter(|usage| usage.resource == number) {
                    let clashing = |task: &FixedTask| {
                        task.start - usage.offset - usage.duration + 1..=task.end - usage.offset - 1
                    };
                    mode.times = mode
                        .times
                        .without(&Domain::from_iter(resource.fixed_tasks.iter().map(clashing)));
                }
            }
        }
        resource.fixed_tasks.clear();
        Ok(do_fit)
    }

    /// Of the resources that do one task at a time, those with most members become machines.
    pub(super) fn choose_machines(&mut self) {
        let super::Schedule { operations, resources, .. } = &mut self.schedule;
        let mut candidates =
            Vec::from_iter((0..resources.len()).filter(|&number| resources[number].capacity == 1));
        sorting::sort_by_key(&mut candidates, |&number| {
            usize::MAX - resources[number].members.len()
        });
        for number in candidates {
            let is_exclusive = |usages: &[Usage]| {
                let own = usages.iter().filter(|usage| usage.resource == number).count();
                own == 0 || (own == 1 && !resources[usages[0].resource].is_machine)
            };
            let members = &resources[number].members;
            let mut modes = members.iter().flat_map(|&member| &operations[member].modes);
            if !modes.all(|mode| is_exclusive(&mode.usages)) {
                continue;
            }
            for &member in members {
                for mode in &mut operations[member].modes {
                    if let Some(own) = mode.usages.iter().position(|usage| usage.resource == number)
                    {
                        mode.usages.swap(0, own);
                    }
                }
            }
            resources[number].is_machine = true;
        }
    }
}

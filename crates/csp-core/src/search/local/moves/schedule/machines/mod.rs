//! Searches the [`orders`] on the machines, by moves along a [`critical`] path to an operation that should be sooner.
//!
//! For a makespan each move has an estimate, and [`tabu`] search can choose among them. Otherwise a random one is tried.

mod critical;
mod orders;
mod tabu;
mod timing;

use std::sync::Arc;

use super::choices::{NO_DELAY, Wish};
use super::placement::{Placement, first_list, list_by};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::search::local::graph::Culprit;
use crate::search::local::moves::{Cooling, MoveSource, Trial};
use crate::search::local::state::{Hint, WalkState};
use crate::structure::schedule::{NO_LENGTH, Schedule};
use critical::{FARTHEST, PathMove};
use orders::{MachineOrders, NONE};
use tabu::TabuList;

/// One move in so many is off the critical path, since a rule that the schedule does not know may want that.
const MOVES_PER_FREE_SWAP: u32 = 30;
/// Most moves are refused by their estimates, so a path serves for several.
const DRAWS_FROM_A_PATH: u32 = 8;

/// How a move is chosen among those of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Selection {
    Tabu,
    /// At random, in coolings that forget where they started.
    Roaming,
    /// At random, in coolings that stay near their start. A large shop has time for no other.
    Polishing,
}

#[derive(Debug)]
pub(super) struct MachineMoves {
    orders: MachineOrders,
    selection: Selection,
    tabu: Option<TabuList>,
    excess_variable: usize,
    /// The operations that the makespan may depend on directly.
    ends: Vec<u32>,
    path: Vec<u32>,
    /// The makespan when that was found.
    makespan: i64,
    /// How many more moves may be drawn from that path.
    draws_left: u32,
}

impl MachineMoves {
    pub(super) fn new(
        schedule: &Arc<Schedule>,
        selection: Selection,
        excess_variable: usize,
    ) -> Self {
        let is_end = |&operation: &u32| {
            schedule.operations[operation as usize]
                .modes
                .iter()
                .any(|mode| mode.to_makespan > NO_LENGTH)
        };
        Self {
            orders: MachineOrders::new(schedule),
            selection,
            tabu: (selection == Selection::Tabu).then(TabuList::new),
            excess_variable,
            ends: (0..schedule.operations.len() as u32).filter(is_end).collect(),
            path: Vec::new(),
            makespan: 0,
            draws_left: 0,
        }
    }

    /// The makespan, and a random one of the operations that end with it.
    fn last_to_end(&mut self, rng: &mut Rng) -> Option<(i64, u32)> {
        let mut last: Option<(i64, u32)> = None;
        for &operation in &self.ends {
            let slot = self.orders.slot(operation);
            let end = slot.head + slot.to_makespan;
            if last.is_none_or(|(latest, _)| end > latest || (end == latest && rng.bool())) {
                last = Some((end, operation));
            }
        }
        self.orders.work += self.ends.len();
        last
    }

    /// An operation that misses its deadline, or has a backward lag that is broken.
    fn late_operation(&mut self, rng: &mut Rng) -> Option<Wish> {
        let orders = &mut self.orders;
        let mut late = Vec::from_iter(
            (0..orders.slots.len())
                .filter(|&number| orders.slots[number].head > orders.slots[number].deadline),
        );
        for &number in &orders.schedule.backward_lags {
            let lag = &orders.schedule.lags[number];
            if orders.slots[lag.from].head + orders.choices.lengths[number]
                > orders.slots[lag.to].head
            {
                late.push(lag.from);
            }
        }
        orders.work += orders.slots.len();
        rng.one_of(&late).map(Wish::Sooner)
    }

    fn wish_of(&mut self, culprit: Culprit, state: &mut WalkState) -> Option<Wish> {
        if culprit.variable == self.excess_variable {
            return self.late_operation(&mut state.rng);
        }
        self.orders.choices.wish_of(culprit, state.graph.value(culprit.variable), &mut state.rng)
    }

    /// Changes the orders. `None` if there is no move to make.
    fn change(
        &mut self,
        culprit: Option<Culprit>,
        tolerance: f64,
        state: &mut WalkState,
    ) -> Result<Option<Trial>, StopReason> {
        let makespan = self.orders.schedule.makespan.filter(|makespan| makespan.is_whole_cost);
        let wish = match (culprit, makespan) {
            (Some(culprit), _) => self.wish_of(culprit, state),
            (None, _) if self.tabu.is_none() && state.rng.one_in(MOVES_PER_FREE_SWAP) => None,
            (None, Some(makespan)) => {
                let is_feasible = state.graph.violation() == 0;
                let allowance =
                    if is_feasible { tolerance / makespan.weight as f64 } else { f64::MAX };
                return Ok(self.shorten_makespan(allowance, &mut state.rng));
            }
            (None, None) => {
                state.culprit_of_cost()?.and_then(|culprit| self.wish_of(culprit, state))
            }
        };
        self.draws_left = 0;
        Ok(self.grant(wish, &mut state.rng))
    }

    fn shorten_makespan(&mut self, allowance: f64, rng: &mut Rng) -> Option<Trial> {
        if self.tabu.is_some() || self.draws_left == 0 {
            let (makespan, last) = self.last_to_end(rng)?;
            self.orders.critical_path(last, &mut self.path, rng);
            self.makespan = makespan;
            self.draws_left = DRAWS_FROM_A_PATH;
        }
        self.draws_left -= 1;
        if let Some(tabu) = &mut self.tabu {
            tabu.record = tabu.record.min(self.makespan);
            let chosen = tabu.choose(&mut self.orders, &self.path, self.makespan, rng)?;
            return self.apply(chosen).map(|_| Trial::MadeAtAnyCost);
        }

        let (chosen, estimate) = self.random_move(rng)?;
        let estimate = match chosen {
            PathMove::Shift { from, to } => self.orders.estimate_of_shift(&self.path, from, to),
            _ => estimate,
        };
        let loss = (estimate - self.makespan) as f64;
        if loss > allowance { Some(Trial::Refused { loss }) } else { self.apply(chosen) }
    }

    fn apply(&mut self, chosen: PathMove) -> Option<Trial> {
        self.orders.apply(&self.path, chosen).map(|()| Trial::Made)
    }

    /// With no wish, any operation swaps with the next on its machine.
    fn grant(&mut self, wish: Option<Wish>, rng: &mut Rng) -> Option<Trial> {
        let operation = match wish {
            Some(Wish::Mode(selector, mode)) => {
                return self.orders.set_mode(selector, mode, None).map(|()| Trial::Made);
            }
            Some(Wish::Later(operation, time)) if rng.bool() => {
                return self.delay(operation as u32, time);
            }
            Some(Wish::Sooner(operation)) => {
                self.orders.critical_path(operation as u32, &mut self.path, rng);
                let first = self.path[self.path.len() - 1];
                let delay = self.orders.choices.delays[first as usize];
                if delay != NO_DELAY && rng.bool() {
                    let sooner = if rng.bool() { NO_DELAY } else { delay - (1 << rng.u32(..8)) };
                    return self.delay(first, sooner);
                }
                let (chosen, _) = self.random_move(rng)?;
                return self.apply(chosen);
            }
            Some(Wish::Later(operation, _)) => operation,
            None => rng.usize(..self.orders.slots.len()),
        };

        let slot = *self.orders.slot(operation as u32);
        if wish.is_none() && self.orders.choices.delays[operation] != NO_DELAY {
            return self.delay(operation as u32, NO_DELAY);
        }
        if let Some(selector) =
            self.orders.schedule.operations[operation].selector.filter(|_| rng.bool())
        {
            let mode = rng.one_of(&self.orders.schedule.selectors[selector].possible_modes)?;
            return self.orders.set_mode(selector, mode, None).map(|()| Trial::Made);
        }
        if slot.next == NONE {
            return None;
        }
        self.orders.shift(operation as u32, slot.next).map(|()| Trial::Made)
    }

    fn delay(&mut self, operation: u32, time: i64) -> Option<Trial> {
        self.orders.choices.set_delay(operation as usize, time);
        self.orders.disturbed.push(operation);
        Some(Trial::Made)
    }

    /// A random move of the path. A change of mode comes with its estimate.
    fn random_move(&mut self, rng: &mut Rng) -> Option<(PathMove, i64)> {
        /// Many operations of a path have no move.
        const DRAWS: usize = 8;

        let Self { orders, path, .. } = self;
        for _ in 0..DRAWS {
            orders.work += 3;
            let position = rng.usize(..path.len());
            let operation = path[position];
            if let Some(selector) = orders.schedule.operations[operation as usize].selector
                && rng.bool()
            {
                let mode = rng.one_of(&orders.schedule.selectors[selector].possible_modes)?;
                if mode != orders.choices.mode_number(operation as usize) {
                    return orders.reassignment(operation, mode);
                }
            }
            if !orders.is_on_machine(path, position) {
                match orders.overtaking(path, position) {
                    Some(overtaking) => return Some((overtaking, NO_LENGTH)),
                    None => continue,
                }
            }

            // The two ends of the shift are one step apart, or one of them is an end of the block.
            let mut ends = [position, position + 1];
            match rng.u32(..3) {
                1 => {
                    while ends[0] > 0
                        && ends[1] - ends[0] < FARTHEST
                        && orders.is_on_machine(path, ends[0] - 1)
                    {
                        ends[0] -= 1;
                    }
                }
                2 => {
                    while ends[1] - ends[0] < FARTHEST && orders.is_on_machine(path, ends[1]) {
                        ends[1] += 1;
                    }
                }
                _ => {}
            }
            let [from, to] = if rng.bool() { ends } else { [ends[1], ends[0]] };
            return Some((PathMove::Shift { from, to }, NO_LENGTH));
        }
        None
    }

    fn write(&mut self, state: &mut WalkState) -> Result<(), StopReason> {
        let orders = &mut self.orders;
        let excess = orders.find_heads();
        for &(operation, _) in &orders.earlier_slots {
            let slot = &orders.slots[operation as usize];
            state.graph.set(slot.variable as usize, slot.head.min(slot.deadline));
        }
        orders.choices.write_changed(state);
        state.graph.set(self.excess_variable, excess);
        state.budget.spend(orders.earlier_slots.len() + std::mem::take(&mut orders.work))
    }
}

impl MoveSource for MachineMoves {
    fn name(&self) -> &'static str {
        if self.tabu.is_some() { "tabu search" } else { "critical paths" }
    }

    fn cooling(&self) -> Cooling {
        let first_work = 50_000 * self.orders.schedule.operations.len() as u64;
        match self.selection {
            Selection::Tabu => Cooling { hot: 0.1, cold: 0.1, first_work, growth: 1.1 },
            Selection::Roaming => Cooling { hot: 0.4, cold: 0.01, first_work, growth: 2.0 },
            Selection::Polishing => Cooling { hot: 0.05, cold: 0.001, first_work, growth: 1.5 },
        }
    }

    fn start(&mut self, hint: Hint<'_>, state: &mut WalkState) -> Result<(), StopReason> {
        let schedule = Arc::clone(&self.orders.schedule);
        let choices = &mut self.orders.choices;
        let is_open = choices.follow(hint, &state.graph);
        let list = first_list(choices, hint);
        let mut placement = Placement::new(&schedule);
        placement.start(&list, is_open, choices, &mut state.budget)?;
        placement.place(&list, choices, &mut state.budget)?;
        choices.drop_idle_delays(&placement.times);
        let start = |operation: usize| {
            placement.times[operation]
                + choices.mode(operation).usages.first().map_or(0, |usage| usage.offset)
        };
        let list = list_by(&schedule, &start);

        self.orders.follow(&list);
        for operation in 0..list.len() as u32 {
            self.orders.slot_to_change(operation);
        }
        self.write(state)?;
        for selector in 0..schedule.selectors.len() {
            self.orders.choices.write_selector(selector, state);
        }
        self.keep();
        if let Some(tabu) = &mut self.tabu {
            tabu.record = i64::MAX;
        }
        Ok(())
    }

    fn try_move(
        &mut self,
        culprit: Option<Culprit>,
        tolerance: f64,
        state: &mut WalkState,
    ) -> Result<Trial, StopReason> {
        let trial = self.change(culprit, tolerance, state)?.unwrap_or(Trial::NoMove);
        match trial {
            Trial::Made | Trial::MadeAtAnyCost => self.write(state)?,
            Trial::NoMove | Trial::Refused { .. } => self.undo(&mut state.budget),
        }
        Ok(trial)
    }

    fn keep(&mut self) {
        if self.orders.schedule.makespan.is_some_and(|makespan| makespan.is_whole_cost) {
            self.orders.find_tails();
        }
        self.orders.keep();
        self.draws_left = 0;
    }

    fn undo(&mut self, budget: &mut Budget) {
        budget.charge(self.orders.earlier_slots.len() + std::mem::take(&mut self.orders.work));
        self.orders.undo();
    }
}

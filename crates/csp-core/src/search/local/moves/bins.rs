//! Moves for [bins](crate::structure::packing::Bins). The start is first fit, with the largest items first.
//!
//! To use fewer bins, a move empties a few and packs their items again. It is made only if the loads get no more
//! even, by the sum of their squares (Falkenauer, 1996). For any other cost, a move shifts one item or swaps two.

use std::sync::Arc;

use super::{Cooling, MoveSource, Trial};
use crate::domain::Domain;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::search::local::candidates::nearest;
use crate::search::local::graph::Culprit;
use crate::search::local::state::{Hint, WalkState};
use crate::sorting;
use crate::structure::packing::Bins;

/// A repacking empties up to so many bins. More would reach further, and seldom fit as well.
const MOST_EMPTIED: usize = 4;
/// Sizes count for up to this part more or less than they are, so that items are not always packed in one order.
const NOISE: f64 = 0.6;

pub(super) fn sources(bins: Bins, excess_variable: usize) -> Vec<Box<dyn MoveSource>> {
    let bins = Arc::new(bins);
    let source = |repacks: bool| -> Box<dyn MoveSource> {
        Box::new(BinMoves {
            bins: Arc::clone(&bins),
            repacks,
            excess_variable,
            bin_of: Vec::new(),
            contents: Vec::new(),
            loads: Vec::new(),
            capacities: bins
                .loads
                .iter()
                .map(|load| load.values.bounds())
                .map(|(_, most)| most)
                .collect(),
            excess: 0,
            moved: Vec::new(),
        })
    };
    vec![source(true), source(false)]
}

/// The bin of an item that is in none.
const NO_BIN: usize = usize::MAX;

#[derive(Debug)]
struct BinMoves {
    bins: Arc<Bins>,
    repacks: bool,
    excess_variable: usize,
    /// By item.
    bin_of: Vec<usize>,
    /// By bin.
    contents: Vec<Vec<usize>>,
    loads: Vec<i64>,
    capacities: Vec<i64>,
    /// How far the loads are from their domains.
    excess: i64,
    /// Each item that the move has taken out, with its bin.
    moved: Vec<(usize, usize)>,
}

fn distance(values: &Domain, load: i64) -> i64 {
    nearest(values, load).map_or(0, |value| (value - load).abs())
}

impl BinMoves {
    /// Returns what that adds to the sum of the squares of the loads.
    fn put(&mut self, item: usize, bin: usize) -> f64 {
        let old = std::mem::replace(&mut self.bin_of[item], bin);
        let mut gain = 0.0;
        if old != NO_BIN {
            self.contents[old].retain(|&other| other != item);
            gain += self.add_load(old, -self.bins.sizes[item]);
        }
        if bin != NO_BIN {
            self.contents[bin].push(item);
            gain += self.add_load(bin, self.bins.sizes[item]);
        }
        gain
    }

    fn add_load(&mut self, bin: usize, size: i64) -> f64 {
        let old = self.loads[bin];
        let values = &self.bins.loads[bin].values;
        self.loads[bin] += size;
        self.excess += distance(values, old + size) - distance(values, old);
        size as f64 * (2 * old + size) as f64
    }

    fn take_out(&mut self, item: usize) -> f64 {
        self.moved.push((item, self.bin_of[item]));
        self.put(item, NO_BIN)
    }

    /// The first bin that has room for an item, or else the one with most room.
    fn first_fit(&self, item: usize, budget: &mut Budget) -> Result<usize, StopReason> {
        let room = |bin: &usize| self.capacities[*bin] - self.loads[*bin];
        let runs = self.bins.bin_of[item].values.runs();
        let allowed = runs.iter().flat_map(|run| run.first as usize..=run.last as usize);
        let fitting = allowed.clone().find(|bin| room(bin) >= self.bins.sizes[item]);
        budget.spend(fitting.unwrap_or(self.loads.len()) / 2 + 4)?;
        Ok(fitting.or_else(|| allowed.max_by_key(room)).expect("each item has a bin"))
    }

    /// Packs the items that have been taken out. Returns what that adds to the sum of the squares.
    fn pack(&mut self, noise: f64, state: &mut WalkState) -> Result<f64, StopReason> {
        let mut items = Vec::new();
        for &(item, _) in &self.moved {
            let size = self.bins.sizes[item] as f64 * (1.0 + noise * state.rng.f64());
            items.push((self.bins.bin_of[item].values.size() > 1, -(size * 16.0) as i64, item));
        }
        sorting::sort_by(&mut items, Ord::cmp);
        let mut gain = 0.0;
        for (.., item) in items {
            gain += self.put(item, self.first_fit(item, &mut state.budget)?);
        }
        Ok(gain)
    }

    /// Of two random bins in use, the one with more room.
    fn roomy_bin(&self, rng: &mut Rng) -> usize {
        let bins = [0; 2].map(|_| self.bin_of[rng.usize(..self.bin_of.len())]);
        let room = |bin: &usize| self.capacities[*bin] - self.loads[*bin];
        if room(&bins[0]) > room(&bins[1]) { bins[0] } else { bins[1] }
    }

    fn repack(
        &mut self,
        blamed: Option<usize>,
        state: &mut WalkState,
    ) -> Result<Trial, StopReason> {
        let excess = self.excess;
        let in_use = (0..self.loads.len()).filter(|&bin| !self.contents[bin].is_empty());
        let first = match blamed {
            Some(item) => Some(self.bin_of[item]),
            None if state.rng.bool() => in_use.min_by_key(|&bin| self.loads[bin]),
            None => in_use.clone().next_back(),
        };
        let mut emptied = Vec::from_iter(first.filter(|_| blamed.is_some() || state.rng.bool()));
        for _ in 0..state.rng.usize(2..=MOST_EMPTIED) {
            emptied.push(self.roomy_bin(&mut state.rng));
        }
        state.budget.charge(self.loads.len());

        let mut gain = 0.0;
        for bin in emptied {
            while let Some(&item) = self.contents[bin].last() {
                gain += self.take_out(item);
            }
        }
        gain += self.pack(NOISE, state)?;
        Ok(if gain >= 0.0 || self.excess < excess || blamed.is_some() {
            Trial::Made
        } else {
            Trial::NoMove
        })
    }

    /// Half the time, an item of the other bin comes back.
    fn shift(&mut self, blamed: Option<usize>, rng: &mut Rng) -> Trial {
        let item = blamed.unwrap_or_else(|| rng.usize(..self.bin_of.len()));
        let from = self.bin_of[item];
        let to = if rng.bool() {
            self.bin_of[rng.usize(..self.bin_of.len())]
        } else {
            rng.usize(..self.loads.len())
        };
        let allows = |item: usize, bin: usize| self.bins.bin_of[item].values.contains(bin as i64);
        if to == from || !allows(item, to) {
            return Trial::NoMove;
        }
        if let Some(other) =
            rng.one_of(&self.contents[to]).filter(|&other| rng.bool() && allows(other, from))
        {
            self.take_out(other);
            self.put(other, from);
        }
        self.take_out(item);
        self.put(item, to);
        Trial::Made
    }

    /// An item that the culprit is the bin of, or that is in a bin whose load it is or whose load is wrong.
    fn blamed_item(&self, culprit: Culprit, state: &mut WalkState) -> Option<usize> {
        state.budget.charge(self.bin_of.len() / 2);
        if let Some(item) =
            self.bins.bin_of.iter().position(|bin| bin.view.index() == culprit.variable)
        {
            return Some(item);
        }
        let is_blamed = |&item: &usize| {
            let bin = self.bin_of[item];
            let load = &self.bins.loads[bin];
            let is_wrong =
                culprit.variable == self.excess_variable && !load.values.contains(self.loads[bin]);
            is_wrong || load.view.index() == culprit.variable
        };
        let start = state.rng.usize(..self.bin_of.len());
        (start..self.bin_of.len()).chain(0..start).find(is_blamed)
    }

    fn write_load(&self, bin: usize, load: i64, state: &mut WalkState) {
        let variable = &self.bins.loads[bin];
        state.set_view(variable.view, nearest(&variable.values, load).unwrap_or(load));
    }

    fn write(&self, state: &mut WalkState) {
        state.graph.set(self.excess_variable, self.excess);
        if self.bins.are_numbered_by_first_use {
            return self.write_renumbered(state);
        }
        for &(item, old) in &self.moved {
            let new = self.bin_of[item];
            state.set_view(self.bins.bin_of[item].view, new as i64);
            for bin in [old, new].into_iter().filter(|&bin| bin != NO_BIN) {
                self.write_load(bin, self.loads[bin], state);
            }
        }
    }

    fn write_renumbered(&self, state: &mut WalkState) {
        let mut numbers = vec![NO_BIN; self.loads.len()];
        let mut in_use = 0;
        for (variable, &bin) in self.bins.bin_of.iter().zip(&self.bin_of) {
            if numbers[bin] == NO_BIN {
                numbers[bin] = in_use;
                self.write_load(in_use, self.loads[bin], state);
                in_use += 1;
            }
            state.set_view(variable.view, numbers[bin] as i64);
        }
        for unused in in_use..self.loads.len() {
            self.write_load(unused, 0, state);
        }
        state.budget.charge(self.bin_of.len() + 2 * self.loads.len());
    }
}

impl MoveSource for BinMoves {
    fn name(&self) -> &'static str {
        if self.repacks { "repacking" } else { "items" }
    }

    fn cooling(&self) -> Cooling {
        Cooling {
            hot: 0.05,
            cold: 0.001,
            first_work: 20_000 * self.bins.sizes.len() as u64,
            growth: 2.0,
        }
    }

    fn start(&mut self, hint: Hint<'_>, state: &mut WalkState) -> Result<(), StopReason> {
        let bins = Arc::clone(&self.bins);
        self.bin_of = vec![NO_BIN; bins.sizes.len()];
        self.contents = vec![Vec::new(); bins.loads.len()];
        self.loads = vec![0; bins.loads.len()];
        self.excess = bins.loads.iter().map(|load| distance(&load.values, 0)).sum();
        for (item, bin) in bins.bin_of.iter().enumerate() {
            match hint.of_view(bin.view).filter(|&hinted| bin.values.contains(hinted)) {
                Some(hinted) => _ = self.put(item, hinted as usize),
                None => self.moved.push((item, NO_BIN)),
            }
        }
        self.pack(0.0, state)?;

        self.moved = self.bin_of.iter().copied().enumerate().collect();
        for bin in 0..self.loads.len() {
            self.write_load(bin, self.loads[bin], state);
        }
        self.write(state);
        self.keep();
        Ok(())
    }

    fn try_move(
        &mut self,
        culprit: Option<Culprit>,
        _: f64,
        state: &mut WalkState,
    ) -> Result<Trial, StopReason> {
        let blamed = culprit.and_then(|culprit| self.blamed_item(culprit, state));
        let repacks = self.repacks && (culprit.is_none() || state.rng.bool());
        let trial =
            if repacks { self.repack(blamed, state)? } else { self.shift(blamed, &mut state.rng) };
        state.budget.charge(20 * self.moved.len());
        match trial {
            Trial::Made => self.write(state),
            _ => self.undo(&mut state.budget),
        }
        Ok(trial)
    }

    fn keep(&mut self) {
        self.moved.clear();
    }

    fn undo(&mut self, _: &mut Budget) {
        while let Some((item, bin)) = self.moved.pop() {
            self.put(item, bin);
        }
    }
}

//! The kinds of try. A generator and a method are each chosen by what they have lately gained for their work, and each
//! such pair has its own share of the variables to free.

use super::course::Aim;
use super::generators::{Generator, Surroundings};
use crate::random::Rng;
use crate::scheduler::Scheduler;

/// The share of the variables that is freed starts at the first, and settles where half the tries are easy. Some always
/// stay, and at least two are freed.
const FIRST_SHARE: f64 = 0.15;
const GREATEST_SHARE: f64 = 0.9;
const FEWEST_FREED: f64 = 2.0;
/// The share changes by a part that starts at the first, and shrinks by the factor whenever it turns, to the least.
const FIRST_CHANGE: f64 = 0.6;
const SETTLING: f64 = 0.6;
const LEAST_CHANGE: f64 = 0.1;
/// An arm keeps this much of its record at each try, so it is judged by about its last ten.
const MEMORY: f64 = 0.9;
/// This part of the work is spread evenly, so that an arm can recover. The rest goes by gain for work.
const EVENLY: f64 = 0.3;
/// The weight of RINS, whatever it has gained, where the relaxation is at its most promising. The others' mean is 1.
const WEIGHT_OF_PROMISING_RINS: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    /// In place, with the terms of the objective decided first.
    Greedy,
    /// In place, following the current solution.
    Near,
    /// The same, and whenever that is soon refuted it frees the variables that are to blame.
    Blaming,
    OnCopy,
    /// On a copy, and always with the relaxation's generator.
    Rins,
}

const METHODS: [Method; 5] =
    [Method::Greedy, Method::Near, Method::Blaming, Method::OnCopy, Method::Rins];

impl Method {
    pub(super) fn is_in_place(self) -> bool {
        !matches!(self, Self::OnCopy | Self::Rins)
    }

    /// Methods that can search about as many variables have the same.
    fn size_class(self) -> usize {
        match self {
            Self::Greedy | Self::Near => 0,
            Self::Blaming => 1,
            Self::OnCopy | Self::Rins => 2,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Difficulty {
    Easy,
    Fair,
    Hard,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub(super) generator: Generator,
    pub(super) method: Method,
    pub(super) share_freed: f64,
    /// The generator's.
    place: usize,
}

#[derive(Clone, Copy, Debug)]
struct NeighbourhoodSize {
    share: f64,
    change: f64,
    was_easy: bool,
}

impl NeighbourhoodSize {
    fn adapt(&mut self, is_easy: bool, least_share: f64) {
        if is_easy != self.was_easy {
            self.change = (SETTLING * self.change).max(LEAST_CHANGE);
        }
        self.was_easy = is_easy;
        let factor = if is_easy { 1.0 + self.change } else { 1.0 / (1.0 + self.change) };
        self.share = (self.share * factor).max(least_share).min(GREATEST_SHARE);
    }
}

/// Shares work among some arms by their gains.
#[derive(Debug)]
struct Bandit {
    scheduler: Scheduler,
    recent_gains: Vec<f64>,
    recent_work: Vec<f64>,
}

impl Bandit {
    fn new(arms: usize) -> Self {
        Self {
            scheduler: Scheduler::new(vec![1.0; arms]),
            recent_gains: vec![0.0; arms],
            recent_work: vec![1.0; arms],
        }
    }

    fn record(&mut self, arm: usize, gain: f64, work: u64, least_weight: f64) {
        self.recent_gains[arm] = MEMORY * self.recent_gains[arm] + gain;
        self.recent_work[arm] = MEMORY * self.recent_work[arm] + work as f64;
        let rate = |arm: usize| self.recent_gains[arm] / self.recent_work[arm];
        let mean_rate =
            (0..self.recent_gains.len()).map(rate).sum::<f64>() / self.recent_gains.len() as f64;
        let weight =
            if mean_rate > 0.0 { EVENLY + (1.0 - EVENLY) * rate(arm) / mean_rate } else { 1.0 };
        self.scheduler.set_weight(arm, weight.max(least_weight));
        self.scheduler.charge(arm, work);
    }
}

#[derive(Debug)]
pub(super) struct Arms {
    generators: Vec<Generator>,
    has_cost_terms: bool,
    by_generator: Bandit,
    by_method: Bandit,
    /// By generator and size class. Each starts from that of the first class, which settles soonest.
    sizes: Vec<[Option<NeighbourhoodSize>; 3]>,
    least_share: f64,
    #[cfg(test)]
    pub(super) latest_method: Option<Method>,
}

impl Arms {
    /// `None` if there is no generator.
    pub(super) fn new(
        generators: Vec<Generator>,
        has_cost_terms: bool,
        variables: usize,
    ) -> Option<Self> {
        if generators.is_empty() {
            return None;
        }
        Some(Self {
            by_generator: Bandit::new(generators.len()),
            by_method: Bandit::new(METHODS.len()),
            sizes: vec![[None; 3]; generators.len()],
            least_share: FEWEST_FREED / variables as f64,
            generators,
            has_cost_terms,
            #[cfg(test)]
            latest_method: None,
        })
    }

    pub(super) fn choose(
        &mut self,
        aim: Aim,
        surroundings: &Surroundings,
        rng: &mut Rng,
    ) -> Choice {
        let is_ready = |place: usize| self.generators[place].is_ready(surroundings);
        if aim == Aim::Leave {
            // Leaving is no search, so it has no turn of an arm's.
            let ready = Vec::from_iter((0..self.generators.len()).filter(|&place| is_ready(place)));
            return self.choice_of(
                rng.one_of(&ready).expect("some generator is always ready"),
                Method::Near,
            );
        }

        let relaxed = self.generators.iter().position(|&generator| generator == Generator::Relaxed);
        let relaxed = relaxed.filter(|&place| is_ready(place));
        let is_apt = |arm: usize| match METHODS[arm] {
            Method::Greedy => self.has_cost_terms,
            Method::Rins => relaxed.is_some(),
            _ => true,
        };
        let method =
            METHODS[self.by_method.scheduler.next_of(is_apt).expect("some method is always apt")];
        let place = if method == Method::Rins {
            relaxed
        } else {
            self.by_generator.scheduler.next_of(is_ready)
        };
        self.choice_of(place.expect("some generator is always ready"), method)
    }

    fn choice_of(&mut self, place: usize, method: Method) -> Choice {
        #[cfg(test)]
        self.latest_method.replace(method);
        let sizes = &mut self.sizes[place];
        let share = sizes[0].map_or(FIRST_SHARE, |size| size.share);
        let size = sizes[method.size_class()].get_or_insert(NeighbourhoodSize {
            share,
            change: FIRST_CHANGE,
            was_easy: true,
        });
        Choice { generator: self.generators[place], method, share_freed: size.share, place }
    }

    /// `promise` is the relaxation's.
    pub(super) fn record(
        &mut self,
        choice: Choice,
        gain: f64,
        work: u64,
        difficulty: Difficulty,
        promise: f64,
    ) {
        let Choice { method, place, .. } = choice;
        if let Some(size) = self.sizes[place][method.size_class()]
            .as_mut()
            .filter(|_| difficulty != Difficulty::Fair)
        {
            size.adapt(difficulty == Difficulty::Easy, self.least_share);
        }
        if method == Method::Rins {
            self.by_method.record(method as usize, gain, work, WEIGHT_OF_PROMISING_RINS * promise);
        } else {
            self.by_method.record(method as usize, gain, work, 0.0);
            self.by_generator.record(place, gain, work, 0.0);
        }
    }
}

//! Local search on routes alone: it removes strings of stops around one, puts each back where it costs least, and anneals
//! (Christiaens and Vanden Berghe, 2020). It knows of no other constraint, so what it finds is only a proposal.

use crate::random::{Rng, geometric_mix};

use crate::learning::Lit;
use crate::relaxation::RouteArcs;

const MEAN_REMOVED: f64 = 10.0;
const LONGEST_STRING: f64 = 10.0;
const NEIGHBOURS: usize = 100;
/// One in so many of the best places is overlooked.
const BLINKS: u8 = 100;
/// The price of an arc that cannot be taken.
const BARRED: i64 = 1 << 44;
/// The first cooling has this many steps for each stop, and each has twice as many as the one before.
const FIRST_STEPS_FOR_EACH: u64 = 20;
/// The temperature falls from this part of a mean leg's price to that.
const HOTTEST: f64 = 0.5;
const COLDEST: f64 = 0.005;

#[derive(Clone, Debug, Default)]
pub(super) struct Tours {
    /// Each one's stops.
    pub(super) routes: Vec<Vec<usize>>,
    pub(super) price: i64,
}

#[derive(Debug)]
pub(super) struct Annealer {
    network: RouteArcs,
    /// For each place, the stops nearest first.
    nearest: Vec<Vec<usize>>,
    current: Tours,
    trial: Tours,
    pub(super) best: Option<Tours>,
    /// The steps taken in all, and when the best was found.
    pub(super) steps: u64,
    pub(super) improved_at: u64,
    rng: Rng,
}

impl Annealer {
    pub(super) fn new(mut network: RouteArcs, seed: u64) -> Self {
        let each = network.arcs.iter().flatten().zip(network.prices.iter_mut().flatten());
        each.filter(|it| *it.0 == Lit::FALSE).for_each(|it| *it.1 = BARRED);
        network.prices[0][0] = 0;
        let places = network.arcs.len();
        let nearest = |own: usize| {
            let mut stops = Vec::from_iter(1..places);
            stops.sort_by_key(|&it| {
                (it != own, network.prices[own][it].min(network.prices[it][own]))
            });
            stops.into_iter().take(NEIGHBOURS).collect()
        };
        let (nearest, (current, trial)) = ((0..places).map(nearest).collect(), Default::default());
        Self {
            network,
            nearest,
            current,
            trial,
            best: None,
            steps: 0,
            improved_at: 0,
            rng: Rng::with_seed(seed),
        }
    }

    fn legs(routes: &[Vec<usize>]) -> impl Iterator<Item = (usize, usize)> {
        routes
            .iter()
            .flat_map(|it| [0].iter().chain(it).copied().zip(it.iter().copied().chain([0])))
    }

    pub(super) fn arcs_of(&self, tours: &Tours) -> Vec<Lit> {
        Self::legs(&tours.routes).map(|(from, to)| self.network.arcs[from][to]).collect()
    }

    fn price_of(&self, routes: &[Vec<usize>]) -> i64 {
        Self::legs(routes).map(|(from, to)| self.network.prices[from][to]).sum()
    }

    /// Those of a solution, in which these literals are true.
    pub(super) fn tours_by(&self, is_true: impl Fn(Lit) -> bool) -> Tours {
        let arcs = &self.network.arcs;
        let after =
            |&stop: &usize| arcs[stop].iter().position(|&it| is_true(it)).filter(|&it| it > 0);
        let firsts = (1..arcs.len()).filter(|&it| is_true(arcs[0][it]));
        let routes =
            Vec::from_iter(firsts.map(|it| std::iter::successors(Some(it), after).collect()));
        Tours { price: self.price_of(&routes), routes }
    }

    pub(super) fn go_on_from(&mut self, tours: Tours) {
        (self.current, self.best) = (tours.clone(), Some(tours));
    }

    /// Returns the work that it took.
    pub(super) fn step(&mut self) -> usize {
        let stops = self.nearest.len() - 1;
        let first_length = FIRST_STEPS_FOR_EACH * stops as u64;
        let length = first_length << (1 + self.steps / first_length).ilog2();
        let progress = self.steps + first_length - length;
        self.steps += 1;
        if let Some(best) = self.best.as_ref().filter(|_| progress == 0) {
            self.current.clone_from(best);
        }
        self.trial.routes.clone_from(&self.current.routes);
        let removed = if self.best.is_some() { self.ruin() } else { Vec::from_iter(1..=stops) };
        let work = 50 + stops * (6 + removed.len()) / 4;
        if self.recreate(removed).is_none() {
            return work;
        }
        self.trial.price = self.price_of(&self.trial.routes);
        let leg = self.current.price.abs() as f64 / stops as f64;
        let temperature = leg * geometric_mix(HOTTEST, COLDEST, progress as f64 / length as f64);
        let is_best = self.best.as_ref().is_none_or(|it| self.trial.price < it.price);
        if is_best {
            (self.best, self.improved_at) = (Some(self.trial.clone()), self.steps);
        }
        if is_best
            || ((self.trial.price - self.current.price) as f64)
                < temperature * self.rng.exponential()
        {
            std::mem::swap(&mut self.trial, &mut self.current);
        }
        work
    }

    fn ruin(&mut self) -> Vec<usize> {
        let (routes, places) = (&mut self.trial.routes, self.nearest.len());
        let longest = LONGEST_STRING.min((places - 1) as f64 / routes.len() as f64);
        let strings = 1 + (self.rng.f64() * (4.0 * MEAN_REMOVED / (1.0 + longest) - 1.0)) as usize;
        let mut route_of = vec![0; places];
        routes
            .iter()
            .enumerate()
            .for_each(|(at, route)| route.iter().for_each(|&it| route_of[it] = at));
        let (mut removed, mut ruined) = (Vec::new(), Vec::new());
        for &stop in &self.nearest[self.rng.usize(1..places)] {
            // With few routes, one may lose several strings.
            let is_spared = ruined.contains(&route_of[stop]) && routes.len() >= strings;
            let route = &mut routes[route_of[stop]];
            if ruined.len() == strings {
                break;
            } else if let Some(at) = route.iter().position(|&it| it == stop).filter(|_| !is_spared)
            {
                let length = self.rng.usize(1..=route.len().min(longest.ceil() as usize));
                let from =
                    self.rng.usize((at + 1).saturating_sub(length)..=at.min(route.len() - length));
                removed.extend(route.drain(from..from + length));
                ruined.push(route_of[stop]);
            }
        }
        routes.retain(|it| !it.is_empty());
        removed
    }

    /// `None` if some stop fits nowhere.
    fn recreate(&mut self, mut removed: Vec<usize>) -> Option<()> {
        let (RouteArcs { fleet, prices, .. }, routes) = (&self.network, &mut self.trial.routes);
        self.rng.shuffle(&mut removed);
        match self.rng.u8(..11) {
            0..4 => {}
            4..8 => removed.sort_by_key(|&it| -fleet.demands[it]),
            8..10 => removed.sort_by_key(|&it| -prices[0][it]),
            _ => removed.sort_by_key(|&it| prices[0][it]),
        }
        let mut loads = Vec::from_iter(
            routes.iter().map(|route| route.iter().map(|&it| fleet.demands[it]).sum::<i64>()),
        );
        for stop in removed {
            if routes.len() < fleet.vehicles && routes.last().is_none_or(|it| !it.is_empty()) {
                routes.push(Vec::new());
                loads.push(0);
            }
            let (mut least, mut place, onward) = (i64::MAX, None, &prices[stop]);
            for (number, route) in routes
                .iter()
                .enumerate()
                .filter(|it| loads[it.0] + fleet.demands[stop] <= fleet.capacity)
            {
                let mut before = &prices[0];
                for (at, &after) in route.iter().chain(&[0]).enumerate() {
                    let detour = before[stop] + onward[after] - before[after];
                    if detour < least && self.rng.u8(..BLINKS) > 0 {
                        (least, place) = (detour, Some((number, at)));
                    }
                    before = &prices[after];
                }
            }
            let (number, at) = place?;
            routes[number].insert(at, stop);
            loads[number] += fleet.demands[stop];
        }
        routes.retain(|it| !it.is_empty());
        Some(())
    }
}

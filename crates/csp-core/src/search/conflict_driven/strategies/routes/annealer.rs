//! Local search on routes alone, after "slack induction by string removals" (Christiaens and Vanden
//! Berghe, 2020). It knows of no other constraint, so what it finds is only a proposal.
//!
//! 1. *Ruin*: pick a stop, and remove a few *strings* of consecutive stops from the routes near it.
//! 2. *Recreate*: put each removed stop back where it costs least, but now and then overlook a
//!    place.
//! 3. Keep the result if it is cheaper, or by chance if it is not much dearer (simulated
//!    annealing).
//! 4. Once the temperature has fallen, heat up again from the best routes, and cool half as fast.

use crate::learning::Lit;
use crate::random::{Rng, geometric_mix};
use crate::relaxation::RouteArcs;
use crate::sorting;

/// The place at which every route starts and ends. All other places are stops.
const DEPOT: usize = 0;
/// About how many stops a step removes, and the most in one string. More would reach further from
/// the current routes, and make each step slower and less likely to be kept.
const MEAN_REMOVED: f64 = 10.0;
const LONGEST_STRING: f64 = 10.0;
/// Strings are sought among this many of the nearest stops, which bounds the memory for each place.
const NEIGHBOURS: usize = 100;
/// One in so many of the best places is overlooked, so that a stop does not always go back where it
/// was.
const BLINKS: u8 = 100;
/// The price of an arc that cannot be taken. It is huge, and yet 2^18 of them add up without
/// overflow.
const BARRED: i64 = 1 << 44;
/// The first cooling has this many steps for each stop. It is short, so that good routes come
/// early.
const FIRST_STEPS_FOR_EACH: u64 = 20;
/// A cooling falls between these parts of a mean leg's price: from where a clearly worse step is
/// often kept, to where hardly any is.
const HOTTEST: f64 = 0.5;
const COLDEST: f64 = 0.005;

#[derive(Clone, Debug, Default)]
pub(super) struct Tours {
    /// Each route's stops, without the depot.
    pub(super) routes: Vec<Vec<usize>>,
    pub(super) price: i64,
}

/// The order in which removed stops are put back.
#[derive(Clone, Copy)]
enum InsertionOrder {
    Random,
    GreatestDemand,
    FarthestFromDepot,
    NearestToDepot,
}

impl InsertionOrder {
    /// The odds are 4 : 4 : 2 : 1.
    fn draw(rng: &mut Rng) -> Self {
        match rng.u8(..11) {
            0..4 => Self::Random,
            4..8 => Self::GreatestDemand,
            8..10 => Self::FarthestFromDepot,
            _ => Self::NearestToDepot,
        }
    }
}

/// Where a stop is to go: into this route, before the stop at this position.
#[derive(Clone, Copy)]
struct Insertion {
    route: usize,
    position: usize,
}

#[derive(Debug)]
pub(super) struct Annealer {
    network: RouteArcs,
    /// For each place, the stops nearest first. A stop is the first of its own.
    nearest: Vec<Vec<usize>>,
    current: Tours,
    /// The routes that a step works on. They are kept for their memory.
    trial: Tours,
    pub(super) best: Option<Tours>,
    /// The steps taken in all.
    pub(super) steps: u64,
    /// The step at which the best routes were found.
    pub(super) improved_at: u64,
    rng: Rng,
}

impl Annealer {
    pub(super) fn new(mut network: RouteArcs, seed: u64) -> Self {
        for (arcs, prices) in network.arcs.iter().zip(&mut network.prices) {
            for (&arc, price) in arcs.iter().zip(prices) {
                if arc == Lit::FALSE {
                    *price = BARRED;
                }
            }
        }
        // An empty route costs nothing.
        network.prices[DEPOT][DEPOT] = 0;

        let mut nearest = Vec::new();
        for place in 0..network.arcs.len() {
            nearest.push(nearest_stops(place, &network.prices));
        }
        Self {
            network,
            nearest,
            current: Tours::default(),
            trial: Tours::default(),
            best: None,
            steps: 0,
            improved_at: 0,
            rng: Rng::with_seed(seed),
        }
    }

    fn stops(&self) -> usize {
        self.nearest.len() - 1
    }

    pub(super) fn arcs_of(&self, tours: &Tours) -> Vec<Lit> {
        legs(&tours.routes).map(|(from, to)| self.network.arcs[from][to]).collect()
    }

    fn price_of(&self, routes: &[Vec<usize>]) -> i64 {
        legs(routes).map(|(from, to)| self.network.prices[from][to]).sum()
    }

    /// The routes of a solution in which these literals are true.
    pub(super) fn tours_by(&self, is_true: impl Fn(Lit) -> bool) -> Tours {
        let arcs = &self.network.arcs;
        let mut routes = Vec::new();
        for first in 1..arcs.len() {
            if !is_true(arcs[DEPOT][first]) {
                continue;
            }
            let mut route = Vec::new();
            let mut stop = first;
            while stop != DEPOT {
                route.push(stop);
                stop = arcs[stop].iter().position(|&arc| is_true(arc)).unwrap_or(DEPOT);
            }
            routes.push(route);
        }
        Tours { price: self.price_of(&routes), routes }
    }

    pub(super) fn go_on_from(&mut self, tours: Tours) {
        self.current = tours.clone();
        self.best = Some(tours);
    }

    /// Steps 1 to 4, once. Returns the work that it took.
    pub(super) fn step(&mut self) -> usize {
        let stops = self.stops();
        let first_cooling = FIRST_STEPS_FOR_EACH * stops as u64;
        let cooling = first_cooling << (1 + self.steps / first_cooling).ilog2();
        let steps_into_cooling = self.steps + first_cooling - cooling;
        self.steps += 1;
        if steps_into_cooling == 0
            && let Some(best) = &self.best
        {
            self.current.clone_from(best);
        }

        // Until there are any routes, each step tries to build them from nothing.
        self.trial.routes.clone_from(&self.current.routes);
        let removed = if self.best.is_some() { self.ruin() } else { Vec::from_iter(1..=stops) };
        // There are a few quick passes over all stops, and one more for each stop that is put back.
        let work = 50 + stops * (6 + removed.len()) / 4;
        let is_whole = self.recreate(removed);
        if is_whole {
            self.judge_trial(steps_into_cooling as f64 / cooling as f64);
        }
        work
    }

    /// Step 3, when this part of the cooling is over.
    fn judge_trial(&mut self, progress: f64) {
        self.trial.price = self.price_of(&self.trial.routes);
        if self.best.as_ref().is_none_or(|best| self.trial.price < best.price) {
            self.best = Some(self.trial.clone());
            self.improved_at = self.steps;
            std::mem::swap(&mut self.trial, &mut self.current);
            return;
        }

        let mean_leg = self.current.price.abs() as f64 / self.stops() as f64;
        let temperature = mean_leg * geometric_mix(HOTTEST, COLDEST, progress);
        let tolerance = temperature * self.rng.exponential();
        let loss = (self.trial.price - self.current.price) as f64;
        if loss < tolerance {
            std::mem::swap(&mut self.trial, &mut self.current);
        }
    }

    /// Step 1. Returns the stops that it has removed from the trial.
    fn ruin(&mut self) -> Vec<usize> {
        let stops = self.stops();
        let routes = &mut self.trial.routes;
        // The mean length of a string, times the mean number of strings, is about `MEAN_REMOVED`.
        let longest = LONGEST_STRING.min(stops as f64 / routes.len() as f64);
        let most_strings = 4.0 * MEAN_REMOVED / (1.0 + longest) - 1.0;
        let strings = 1 + (self.rng.f64() * most_strings) as usize;

        let mut route_of = vec![0; stops + 1];
        for (number, route) in routes.iter().enumerate() {
            for &stop in route {
                route_of[stop] = number;
            }
        }

        let mut removed = Vec::new();
        let mut ruined = Vec::new();
        let centre = self.rng.usize(1..stops + 1);
        for &stop in &self.nearest[centre] {
            if ruined.len() == strings {
                break;
            }
            // A route loses only one string, unless there are too few routes for that.
            let number = route_of[stop];
            if ruined.contains(&number) && routes.len() >= strings {
                continue;
            }
            let route = &mut routes[number];
            let Some(position) = route.iter().position(|&other| other == stop) else { continue };

            let length = self.rng.usize(1..=route.len().min(longest.ceil() as usize));
            let earliest = (position + 1).saturating_sub(length);
            let latest = position.min(route.len() - length);
            let start = self.rng.usize(earliest..=latest);
            removed.extend(route.drain(start..start + length));
            ruined.push(number);
        }
        routes.retain(|route| !route.is_empty());
        removed
    }

    /// Step 2. Returns false if some stop fits nowhere.
    fn recreate(&mut self, mut removed: Vec<usize>) -> bool {
        self.order_for_insertion(&mut removed);
        let demands = &self.network.fleet.demands;
        let load_of = |route: &Vec<usize>| route.iter().map(|&stop| demands[stop]).sum::<i64>();
        let mut loads = Vec::from_iter(self.trial.routes.iter().map(load_of));

        for stop in removed {
            // While a vehicle is spare, an empty route is on offer.
            let routes = &mut self.trial.routes;
            let has_empty_route = routes.last().is_some_and(Vec::is_empty);
            if routes.len() < self.network.fleet.vehicles && !has_empty_route {
                routes.push(Vec::new());
                loads.push(0);
            }
            let Some(Insertion { route, position }) = self.cheapest_insertion(stop, &loads) else {
                return false;
            };
            self.trial.routes[route].insert(position, stop);
            loads[route] += self.network.fleet.demands[stop];
        }
        self.trial.routes.retain(|route| !route.is_empty());
        true
    }

    fn order_for_insertion(&mut self, stops: &mut [usize]) {
        let RouteArcs { fleet, prices, .. } = &self.network;
        self.rng.shuffle(stops);
        let order = InsertionOrder::draw(&mut self.rng);
        sorting::sort_by_key(stops, |&stop| match order {
            InsertionOrder::Random => 0,
            InsertionOrder::GreatestDemand => -fleet.demands[stop],
            InsertionOrder::FarthestFromDepot => -prices[DEPOT][stop],
            InsertionOrder::NearestToDepot => prices[DEPOT][stop],
        });
    }

    /// Among the trial's routes that have room for the stop, but for the places that are
    /// overlooked.
    #[inline]
    fn cheapest_insertion(&mut self, stop: usize, loads: &[i64]) -> Option<Insertion> {
        let RouteArcs { fleet, prices, .. } = &self.network;
        let from_stop = &prices[stop];
        let mut least_detour = i64::MAX;
        let mut cheapest = None;
        for (number, (route, load)) in self.trial.routes.iter().zip(loads).enumerate() {
            if load + fleet.demands[stop] > fleet.capacity {
                continue;
            }
            let mut from_previous = &prices[DEPOT];
            for (position, &next) in route.iter().chain(&[DEPOT]).enumerate() {
                let detour = from_previous[stop] + from_stop[next] - from_previous[next];
                if detour < least_detour {
                    let is_overlooked = self.rng.u8(..BLINKS) == 0;
                    if !is_overlooked {
                        least_detour = detour;
                        cheapest = Some(Insertion { route: number, position });
                    }
                }
                from_previous = &prices[next];
            }
        }
        cheapest
    }
}

/// Two places are as near as the cheaper of the two arcs between them.
fn nearest_stops(place: usize, prices: &[Vec<i64>]) -> Vec<usize> {
    let distance = |stop: usize| prices[place][stop].min(prices[stop][place]);
    let mut stops = Vec::from_iter(1..prices.len());
    sorting::sort_by_key(&mut stops, |&stop| (stop != place, distance(stop)));
    stops.truncate(NEIGHBOURS);
    stops.shrink_to_fit();
    stops
}

/// Each step from one place to the next, from the depot and back to it.
fn legs(routes: &[Vec<usize>]) -> impl Iterator<Item = (usize, usize)> {
    routes.iter().flat_map(|route| {
        let starts = [DEPOT].into_iter().chain(route.iter().copied());
        let ends = route.iter().copied().chain([DEPOT]);
        starts.zip(ends)
    })
}

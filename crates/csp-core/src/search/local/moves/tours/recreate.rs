//! Puts stops on paths, one at a time, each where it costs least.

use std::ops::Range;
use std::sync::Arc;

use super::TourMoves;
use super::paths::NOWHERE;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::search::local::state::WalkState;
use crate::sorting;
use crate::structure::tours::BARRED;

/// One in so many of the best places is overlooked, so that a stop does not always go back where it was.
const PLACES_PER_BLINK: u32 = 100;
/// The same for a stop that has a part in breaking a rule which the paths know nothing of.
const PLACES_PER_BLINK_IF_BLAMED: u32 = 2;
/// With more stops, one is first tried only beside its nearest.
const MOST_TO_SCAN: usize = 250;
const NEAREST_TO_TRY: usize = 30;
/// One move in so many takes in optional stops at any price, and then drops those that do not pay. Stops that are
/// far from all paths may pay only together.
const MOVES_PER_BOLD: u32 = 3;

/// Where a stop is to go: into this path, before the node at this position.
#[derive(Clone, Copy)]
struct Insertion {
    path: usize,
    position: usize,
}

/// The search for the place of one stop, and of the rest of its [chain](super::chains).
struct PlaceSearch<'a> {
    stop: usize,
    chain: &'a [usize],
    places_per_blink: u32,
    rng: &'a mut Rng,
    /// A place must be cheaper than this.
    limit: i64,
    best: Option<Insertion>,
    work: usize,
}

impl TourMoves {
    /// Places the stops that are listed as removed.
    pub(super) fn recreate(
        &mut self,
        blamed: Option<usize>,
        state: &mut WalkState,
    ) -> Result<(), StopReason> {
        state.budget.charge(self.remove_companions());
        self.order_for_insertion(&mut state.rng);
        let chains = Arc::clone(&self.chains);
        let is_bold = self.has_optional_stops && state.rng.one_in(MOVES_PER_BOLD);
        for turn in 0..self.removed.len() {
            let stop = self.removed[turn];
            let chain = chains.with(stop);
            if stop != chain[0] {
                continue;
            }
            self.offer_an_empty_path();
            let is_blamed = blamed == Some(stop) && !self.unserved.contains(stop);
            let mut search = PlaceSearch {
                stop,
                chain,
                places_per_blink: if is_blamed {
                    PLACES_PER_BLINK_IF_BLAMED
                } else {
                    PLACES_PER_BLINK
                },
                rng: &mut state.rng,
                limit: self.skip_prices[stop].filter(|_| !is_bold).unwrap_or(i64::MAX),
                best: None,
                work: 0,
            };
            self.find_place(&mut search);
            let mut work = search.work;
            if let Some(Insertion { path, position }) = search.best {
                for &member in chain.iter().rev() {
                    self.nodes_to_change(path).insert(position, member);
                }
                work += self.paths.refresh(path);
            }
            self.bring_partners_forward(turn);
            state.budget.spend(work)?;
        }
        if is_bold {
            state.budget.charge(self.drop_those_that_do_not_pay());
        }
        Ok(())
    }

    /// The odds of the orders are 4 : 4 : 2 : 1, as in the paper. Stops that must be served come first.
    fn order_for_insertion(&mut self, rng: &mut Rng) {
        let tours = &*self.paths.tours;
        let anchor = self.paths.paths.first().map_or(0, |path| path.nodes[0]);
        let size = |stop: usize| {
            let first = tours.quantities.first();
            first.map_or(0, |quantity| quantity.on_leaving[stop] + quantity.on_arriving[stop])
        };
        let order = rng.u8(..11);
        let key = |stop: usize| match (order, self.skip_prices[stop]) {
            (0..4, _) => 0,
            (6..8, Some(price)) => -(price << 10) / size(stop).max(1),
            (4..8, _) => -size(stop),
            (8..10, _) => -tours.prices.at(anchor, stop),
            _ => tours.prices.at(anchor, stop),
        };
        rng.shuffle(&mut self.removed);
        sorting::sort_by_key(&mut self.removed, |&stop| {
            (self.skip_prices[stop].is_some(), key(stop))
        });
    }

    /// A stop's partners are placed next, while its path still has room for them.
    fn bring_partners_forward(&mut self, turn: usize) {
        for partner in &self.paths.tours.partners[self.removed[turn]] {
            let later = &mut self.removed[turn + 1..];
            if let Some(position) = later.iter().position(|&stop| stop == partner.stop) {
                later[..=position].rotate_right(1);
            }
        }
    }

    /// The path that a partner of the stop is on, and the positions there that suit its partners.
    fn places_with_partners(&self, stop: usize) -> Option<(usize, Range<usize>)> {
        let paths = &self.paths;
        let partners = &paths.tours.partners[stop];
        let mut numbers = partners.iter().map(|partner| paths.path_of[partner.stop]);
        let number = numbers.find(|&number| number != NOWHERE)?;
        let mut positions = 1..paths.paths[number].nodes.len();
        for partner in partners.iter().filter(|partner| paths.path_of[partner.stop] == number) {
            let after = paths.position_of[partner.stop] + 1;
            if partner.is_earlier {
                positions.start = positions.start.max(after);
            } else if partner.is_later {
                positions.end = positions.end.min(after);
            }
        }
        Some((number, positions))
    }

    /// While `routes` has a vehicle to spare.
    fn offer_an_empty_path(&mut self) {
        let Some(depot) = &self.paths.tours.depot else { return };
        let paths = &self.paths.paths;
        if paths.len() < depot.vehicles && paths.iter().rev().all(|path| path.nodes.len() > 2) {
            self.paths.push(vec![0, self.paths.tours.nodes() - 1]);
        }
    }

    fn find_place(&self, search: &mut PlaceSearch<'_>) {
        let paths = &self.paths;
        if let Some((number, positions)) = self.places_with_partners(search.stop) {
            // An optional stop comes along at any price, since to leave it out would break the rule too.
            search.limit = i64::MAX;
            self.try_places(number, positions, search);
            if search.best.is_some() {
                return;
            }
        }
        search.work += paths.paths.len();
        if self.stops.len() > MOST_TO_SCAN {
            for &neighbour in self.nearest[search.stop].iter().take(NEAREST_TO_TRY) {
                let number = paths.path_of[neighbour];
                if number != NOWHERE && paths.may_take(&paths.paths[number], search.stop) {
                    let position = paths.position_of[neighbour];
                    self.try_places(number, position..position + 2, search);
                }
            }
            if search.best.is_some() {
                for number in
                    (0..paths.paths.len()).filter(|&number| paths.paths[number].nodes.len() == 2)
                {
                    self.try_places(number, 1..2, search);
                }
                return;
            }
        }
        for (number, path) in paths.paths.iter().enumerate() {
            if paths.may_take(path, search.stop) {
                self.try_places(number, 1..path.nodes.len(), search);
            }
        }
    }

    #[inline]
    fn try_places(&self, number: usize, positions: Range<usize>, search: &mut PlaceSearch<'_>) {
        let prices = &self.paths.tours.prices;
        let path = &self.paths.paths[number];
        let stop = search.stop;
        let from_last = prices.row(search.chain[search.chain.len() - 1]);
        search.work += positions.len();
        for position in positions {
            let [previous, next] = [path.nodes[position - 1], path.nodes[position]];
            let detour = prices.at(previous, stop) + from_last[next] - path.legs[position - 1];
            if detour >= search.limit {
                continue;
            }
            search.work += 2;
            if self.paths.fits(previous, search.chain, next)
                && self.paths.keeps_spans(path, position, search.chain)
            {
                // A blink must not leave a stop with no place at all.
                let is_overlooked = search.rng.one_in(search.places_per_blink);
                if !is_overlooked || search.best.is_none() {
                    search.best = Some(Insertion { path: number, position });
                }
                if !is_overlooked {
                    search.limit = detour;
                }
            }
        }
    }

    /// Returns the work that it took.
    fn drop_those_that_do_not_pay(&mut self) -> usize {
        let mut work = 0;
        for turn in 0..self.removed.len() {
            let stop = self.removed[turn];
            let number = self.paths.path_of[stop];
            let Some(skip_price) = self.skip_prices[stop].filter(|_| number != NOWHERE) else {
                continue;
            };
            let position = self.paths.position_of[stop];
            let path = &self.paths.paths[number];
            let shortcut =
                self.paths.tours.prices.at(path.nodes[position - 1], path.nodes[position + 1]);
            let detour = path.legs[position - 1] + path.legs[position] - shortcut;
            if detour > skip_price && shortcut < BARRED {
                self.nodes_to_change(number).remove(position);
                self.paths.path_of[stop] = NOWHERE;
                work += self.paths.refresh(number);
            }
        }
        work
    }
}

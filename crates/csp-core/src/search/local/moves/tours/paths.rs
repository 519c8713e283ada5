//! The stops on each path, and the values of the quantities that follow from their order.

use std::ops::RangeInclusive;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::waits::Wait;
use crate::domain::runs;
use crate::search::local::state::WalkState;
use crate::structure::tours::{BARRED, NO_STEP, TourQuantity, Tours};

/// The path of a stop that is on none.
pub(super) const NOWHERE: usize = usize::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Path {
    /// An anchor, the stops, and an anchor.
    pub(super) nodes: Vec<usize>,
    /// The price of the arc out of each node but the last.
    pub(super) legs: Vec<i64>,
    /// Its barred arcs, and how far its quantities are beyond their windows.
    pub(super) excess: i64,
    /// By quantity, no less than a stop may add to it.
    pub(super) room: SmallVec<[i64; 2]>,
}

/// The range of one quantity at one node. An anchor's is that of its window, since it ends one path and starts another.
#[derive(Clone, Copy, Debug)]
struct Leeway {
    /// The bounds of the window. A [wait](super::waits) opens it later.
    opens: i64,
    closes: i64,
    has_holes: bool,
    /// The least value that the nodes before allow, and the greatest that the nodes after do.
    earliest: i64,
    latest: i64,
}

#[derive(Debug)]
pub(super) struct Paths {
    pub(super) tours: Arc<Tours>,
    pub(super) paths: Vec<Path>,
    /// By stop: its path, and its position there.
    pub(super) path_of: Vec<usize>,
    pub(super) position_of: Vec<usize>,
    /// By quantity and node.
    leeways: Vec<Vec<Leeway>>,
    /// Scratch: the values of one quantity along one path.
    values: Vec<i64>,
}

impl Paths {
    pub(super) fn new(tours: Arc<Tours>) -> Self {
        let mut leeways = Vec::new();
        for quantity in &tours.quantities {
            leeways.push(Vec::from_iter(quantity.windows.iter().map(|window| {
                let (opens, closes) = window.bounds();
                let has_holes = window.runs().len() > 1;
                Leeway { opens, closes, has_holes, earliest: opens, latest: closes }
            })));
        }
        Self {
            paths: Vec::new(),
            path_of: vec![NOWHERE; tours.nodes()],
            position_of: vec![0; tours.nodes()],
            leeways,
            values: Vec::new(),
            tours,
        }
    }

    /// Adds a path with these nodes.
    pub(super) fn push(&mut self, nodes: Vec<usize>) {
        let room = smallvec![0; self.leeways.len()];
        self.paths.push(Path { nodes, room, ..Path::default() });
        self.refresh(self.paths.len() - 1);
    }

    /// Works out all that follows from a path's nodes. Returns the work that it took.
    pub(super) fn refresh(&mut self, number: usize) -> usize {
        let Path { nodes, legs, excess, room } = &mut self.paths[number];
        let last = nodes.len() - 1;
        legs.clear();
        legs.extend(nodes.windows(2).map(|arc| self.tours.prices.at(arc[0], arc[1])));
        *excess = legs.iter().filter(|&&leg| leg >= BARRED).count() as i64;
        for (position, &stop) in nodes.iter().enumerate().take(last).skip(1) {
            self.path_of[stop] = number;
            self.position_of[stop] = position;
        }

        for ((quantity, leeways), room) in
            self.tours.quantities.iter().zip(&mut self.leeways).zip(room)
        {
            *excess += earliest_values(quantity, leeways, nodes, &mut self.values);
            for position in 1..last {
                leeways[nodes[position]].earliest = self.values[position];
            }
            *excess += close_gaps(quantity, nodes, &mut self.values);

            let mut latest = leeways[nodes[last]].closes;
            *room = i64::MIN;
            for position in (0..last).rev() {
                let [node, next] = [nodes[position], nodes[position + 1]];
                let least_step = quantity.on_leaving[node] + quantity.on_arriving[next];
                let leeway = &mut leeways[node];
                *room = (*room).max(latest - least_step - leeway.earliest);
                if position > 0 {
                    latest = leeway.closes.min(latest - quantity.step(node, next));
                    if leeway.has_holes && latest > leeway.opens {
                        latest = runs::at_or_below(quantity.windows[node].runs(), latest);
                    }
                    leeway.latest = latest;
                }
            }
        }
        4 + nodes.len() * (1 + 2 * self.leeways.len())
    }

    /// Whether the wait would change its stop's value, and leave time for the rest of the path.
    pub(super) fn is_worth_trying(&self, Wait { quantity, stop, until }: Wait) -> bool {
        let Leeway { opens, earliest, latest, .. } = self.leeways[quantity][stop];
        let (first, _) = self.tours.quantities[quantity].windows[stop].bounds();
        let is_waiting = first < opens && opens == earliest;
        if until < earliest { is_waiting } else { earliest < until && until <= latest }
    }

    /// Returns the wait that the stop had. Its path must be refreshed afterwards.
    pub(super) fn replace_wait(&mut self, Wait { quantity, stop, until }: Wait) -> Wait {
        let window = &self.tours.quantities[quantity].windows[stop];
        let opens = runs::at_or_above(window.runs(), until);
        let until = std::mem::replace(&mut self.leeways[quantity][stop].opens, opens);
        Wait { quantity, stop, until }
    }

    /// False only if the stop fits nowhere on the path.
    #[inline]
    pub(super) fn may_take(&self, path: &Path, stop: usize) -> bool {
        let mut quantities = self.tours.quantities.iter().zip(&path.room);
        quantities
            .all(|(quantity, &room)| quantity.on_leaving[stop] + quantity.on_arriving[stop] <= room)
    }

    /// Whether all quantities keep to their windows, if the stops come between two neighbours.
    #[inline]
    pub(super) fn fits(&self, previous: usize, stops: &[usize], next: usize) -> bool {
        self.tours.quantities.iter().zip(&self.leeways).all(|(quantity, leeways)| {
            let mut node = previous;
            let mut value = leeways[previous].earliest;
            for &stop in stops {
                value = first_within(quantity, leeways, stop, value + quantity.step(node, stop));
                if value > leeways[stop].closes {
                    return false;
                }
                node = stop;
            }
            value + quantity.step(node, next) <= leeways[next].latest
        })
    }

    /// Whether each quantity can keep to its span, if the stops come before this position of a path.
    pub(super) fn keeps_spans(&self, path: &Path, position: usize, stops: &[usize]) -> bool {
        let (before, after) = path.nodes.split_at(position);
        self.tours.quantities.iter().zip(&self.leeways).all(|(quantity, leeways)| {
            let Some(most) = quantity.spans[before[0]] else { return true };
            let nodes = before.iter().chain(stops).chain(after).copied();
            shortest_stretch(quantity, leeways, nodes)
                .is_none_or(|stretch| stretch.end() - stretch.start() <= most)
        })
    }

    /// Sets the variables of some nodes that follow one another, from an anchor to an anchor.
    pub(super) fn write(&mut self, nodes: &[usize], state: &mut WalkState) {
        let tours = &*self.tours;
        for arc in nodes.windows(2) {
            if let Some((view, value)) = tours.arc(arc[0], arc[1]) {
                state.set_view(view, value);
            }
            if let Some(&predecessor) = tours.predecessors.get(arc[1]) {
                state.set_view(predecessor, arc[0] as i64);
            }
        }
        if let Some(depot) = &tours.depot {
            for (position, &stop) in nodes.iter().enumerate() {
                if let Some(is_first) = depot.is_first[stop] {
                    state.set_view(is_first, (position == 1).into());
                }
                if let Some(is_skipped) = depot.is_skipped[stop] {
                    state.set_view(is_skipped, (self.path_of[stop] == NOWHERE).into());
                }
            }
        }

        for (quantity, leeways) in tours.quantities.iter().zip(&self.leeways) {
            if !quantity.has_variables() {
                continue;
            }
            // A rule on the value at the start is most likely about the span, so the path starts as late as it can for nothing.
            let is_read =
                quantity.views[nodes[0]].is_some_and(|view| state.graph.reads(view.index()));
            let mut start = leeways[nodes[0]].opens;
            if is_read && !quantity.is_arrived_at[nodes[0]] && !leeways[nodes[0]].has_holes {
                let stretch = shortest_stretch(quantity, leeways, nodes.iter().copied());
                start = stretch.map_or(start, |stretch| start.max(*stretch.start()));
            }
            values_from(start, quantity, leeways, nodes, &mut self.values);
            close_gaps(quantity, nodes, &mut self.values);
            let last = nodes.len() - 1;
            for (position, (&node, &value)) in nodes.iter().zip(&self.values).enumerate() {
                // An anchor has its value from the path that its steps are on.
                let is_own = match position {
                    0 => !quantity.is_arrived_at[node],
                    _ => position < last || quantity.is_arrived_at[node],
                };
                if let Some(view) = quantity.views[node].filter(|_| is_own) {
                    state.set_view(view, value);
                }
            }
        }
        state.budget.charge(nodes.len());
    }

    /// All paths of `routes` end at one node, whose values are the greatest that any needs.
    pub(super) fn write_home(&mut self, state: &mut WalkState) {
        let home = self.tours.nodes() - 1;
        for (quantity, leeways) in self.tours.quantities.iter().zip(&self.leeways) {
            let Some(view) = quantity.views[home].filter(|_| self.tours.depot.is_some()) else {
                continue;
            };
            let mut latest = leeways[home].opens;
            for path in &self.paths {
                let last_stop = path.nodes[path.nodes.len() - 2];
                latest = latest.max(leeways[last_stop].earliest + quantity.step(last_stop, home));
            }
            let value = first_within(quantity, leeways, home, latest);
            state.set_view(view, value.min(leeways[home].closes));
        }
    }

    /// Sets the variables of a stop that is on no path.
    pub(super) fn write_absent(&mut self, stop: usize, state: &mut WalkState) {
        if self.tours.depot.is_some() {
            return self.write(&[0, stop, self.tours.nodes() - 1], state);
        }
        if let Some(&predecessor) =
            self.tours.predecessors.get(stop).filter(|_| self.tours.skip_prices[stop].is_some())
        {
            state.set_view(predecessor, stop as i64);
        }
        if let Some((view, value)) = self.tours.arc(stop, stop) {
            state.set_view(view, value);
        }
        for (quantity, leeways) in self.tours.quantities.iter().zip(&self.leeways) {
            if let Some(view) = quantity.views[stop] {
                state.set_view(view, leeways[stop].opens);
            }
        }
    }

    /// Whether a stop may be on no path.
    pub(super) fn may_skip(&mut self, stop: usize) -> bool {
        let tours = &*self.tours;
        let alone = [0, stop, tours.nodes() - 1];
        let mut excess = 0;
        if tours.depot.is_some() {
            for (quantity, leeways) in tours.quantities.iter().zip(&self.leeways) {
                excess += earliest_values(quantity, leeways, &alone, &mut self.values);
                excess += close_gaps(quantity, &alone, &mut self.values);
            }
        }
        tours.skip_prices[stop].is_some() && excess == 0
    }
}

/// The first value of a node's window from `arrival` on, or else the arrival itself.
#[inline]
fn first_within(quantity: &TourQuantity, leeways: &[Leeway], node: usize, arrival: i64) -> i64 {
    let leeway = &leeways[node];
    if leeway.has_holes && arrival < leeway.closes {
        return runs::at_or_above(quantity.windows[node].runs(), arrival.max(leeway.opens));
    }
    arrival.max(leeway.opens)
}

/// Gives each node its least value. One that would be late is put back to the end of its window, as in Vidal's
/// *time warp*, so that one delay counts once. Returns the total warp.
#[inline]
fn earliest_values(
    quantity: &TourQuantity,
    leeways: &[Leeway],
    nodes: &[usize],
    values: &mut Vec<i64>,
) -> i64 {
    values_from(leeways[nodes[0]].opens, quantity, leeways, nodes, values)
}

/// The same, with this value at the first node.
#[inline]
fn values_from(
    start: i64,
    quantity: &TourQuantity,
    leeways: &[Leeway],
    nodes: &[usize],
    values: &mut Vec<i64>,
) -> i64 {
    let mut warp = 0;
    let mut value = start;
    values.clear();
    values.push(value);
    for arc in nodes.windows(2) {
        let arrival =
            first_within(quantity, leeways, arc[1], value + quantity.step(arc[0], arc[1]));
        value = arrival.min(leeways[arc[1]].closes);
        warp += arrival - value;
        values.push(value);
    }
    warp
}

/// From the latest start that does not put off the end, to the earliest end (Savelsbergh, 1992). `None` if an arc has no step,
/// or a window has holes.
fn shortest_stretch(
    quantity: &TourQuantity,
    leeways: &[Leeway],
    mut nodes: impl Iterator<Item = usize>,
) -> Option<RangeInclusive<i64>> {
    let mut previous = nodes.next()?;
    let mut end = leeways[previous].opens;
    let mut latest_start = leeways[previous].closes;
    let mut steps = 0;
    for node in nodes {
        let step = quantity.step(previous, node);
        if step == NO_STEP || leeways[node].has_holes {
            return None;
        }
        steps += step;
        end = leeways[node].opens.max(end + step);
        latest_start = latest_start.min(leeways[node].closes - steps);
        previous = node;
    }
    Some(latest_start.min(end - steps)..=end)
}

/// Raises the values before each step that allows no slack. Returns how many steps that leaves wrong.
#[inline]
fn close_gaps(quantity: &TourQuantity, nodes: &[usize], values: &mut [i64]) -> i64 {
    let Some(is_exact) = &quantity.is_exact else { return 0 };
    let mut wrong = 0;
    for position in (1..nodes.len()).rev() {
        let [from, to] = [nodes[position - 1], nodes[position]];
        let step = quantity.step(from, to);
        if step == NO_STEP || is_exact.at(from, to) == 0 {
            continue;
        }
        let needed = values[position] - step;
        if needed >= values[position - 1] && quantity.windows[from].contains(needed) {
            values[position - 1] = needed;
        } else {
            wrong += 1;
        }
    }
    wrong
}

//! The first paths: those of a hint as far as it goes, or empty ones from anchor to anchor.

use super::TourMoves;
use super::paths::NOWHERE;
use crate::search::local::state::Hint;

impl TourMoves {
    /// Starts again with the stops to which the hint leads from an anchor, as long as they fit. The others are listed
    /// as removed, unless the hint leaves them out.
    pub(super) fn follow(&mut self, hint: Hint<'_>) {
        let tours = self.paths.tours.clone();
        let next_of = |node: usize| tours.node_of_value(hint.of_view(tours.successors[node]?)?);
        let is_set =
            |literal: Option<_>| literal.and_then(|literal| hint.of_view(literal)) == Some(1);
        let is_left_out = |stop: usize| match &tours.depot {
            Some(depot) => is_set(depot.is_skipped[stop]),
            None => next_of(stop) == Some(stop),
        };

        self.paths.paths.clear();
        self.paths.path_of.fill(NOWHERE);
        self.removed.clone_from(&self.stops);
        self.drop_waits();
        let mut is_seen = tours.is_anchor.clone();
        // The stops that follow one another from a node on, and the node after them.
        let mut chain_from = |mut node: Option<usize>| {
            let mut stops = Vec::new();
            while let Some(stop) = node.filter(|&stop| !is_seen[stop]) {
                is_seen[stop] = true;
                stops.push(stop);
                node = next_of(stop);
            }
            (stops, node)
        };

        if let Some(depot) = &tours.depot {
            let is_first = |&stop: &usize| is_set(depot.is_first[stop]) && !is_left_out(stop);
            for first in (0..tours.nodes()).filter(is_first).take(depot.vehicles) {
                let (stops, _) = chain_from(Some(first));
                self.add_path(0, &stops, tours.nodes() - 1);
            }
        } else {
            let mut anchors =
                Vec::from_iter((0..tours.nodes()).filter(|&node| tours.is_anchor[node]));
            let first = anchors.remove(0);
            let mut anchor = first;
            loop {
                let (stops, hinted_end) = chain_from(next_of(anchor));
                let hinted = anchors.iter().position(|&other| Some(other) == hinted_end);
                let position = hinted.or_else(|| self.best_to_follow(anchor, &anchors));
                let end = position.map_or(first, |position| anchors.remove(position));
                self.add_path(anchor, &stops, end);
                anchor = end;
                if anchor == first {
                    break;
                }
            }
        }

        self.removed.clear();
        for &stop in &self.stops {
            let stays_out = self.skip_prices[stop].is_some() && is_left_out(stop);
            if self.paths.path_of[stop] == NOWHERE && !stays_out {
                self.removed.push(stop);
            }
        }
    }

    /// The position of the first anchor to which an empty path has the least excess.
    fn best_to_follow(&mut self, anchor: usize, anchors: &[usize]) -> Option<usize> {
        let mut best: Option<(i64, usize)> = None;
        for (position, &end) in anchors.iter().enumerate() {
            self.paths.push(vec![anchor, end]);
            let excess = self.paths.paths.pop().map_or(0, |path| path.excess);
            if best.is_none_or(|(least, _)| excess < least) {
                best = Some((excess, position));
            }
            if excess == 0 {
                break;
            }
        }
        best.map(|(_, position)| position)
    }

    /// If the stops are too much for one path, it takes those that fit, in their order.
    fn add_path(&mut self, start: usize, stops: &[usize], end: usize) {
        let number = self.paths.paths.len();
        self.paths.push([&[start], stops, &[end]].concat());
        if self.paths.paths[number].excess == 0 {
            return;
        }
        self.paths.paths[number].nodes = vec![start, end];
        self.paths.refresh(number);
        for &stop in stops {
            self.paths.path_of[stop] = NOWHERE;
            let nodes = &self.paths.paths[number].nodes;
            let position = nodes.len() - 1;
            let previous = nodes[position - 1];
            if self.paths.tours.allowed_price(previous, stop).is_some()
                && self.paths.fits(previous, &[stop], end)
            {
                self.paths.paths[number].nodes.insert(position, stop);
                self.paths.refresh(number);
            }
        }
    }
}

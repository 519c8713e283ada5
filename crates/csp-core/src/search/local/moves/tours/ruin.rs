//! Takes strings of stops off the paths around one stop.

use super::TourMoves;
use super::paths::NOWHERE;
use crate::random::Rng;
use crate::search::local::state::WalkState;

/// About how many stops a move removes, and the most in one string. More would reach further from
/// the current paths, and make each move slower and less likely to be kept.
const MEAN_REMOVED: f64 = 10.0;
const LONGEST_STRING: f64 = 10.0;
/// So many of the stops that are on no path get another try in one move.
const MOST_RETRIED: usize = 12;

impl TourMoves {
    /// Lists the stops to place: those that it removes, and some that were on no path.
    pub(super) fn ruin(&mut self, centre: usize, state: &mut WalkState) {
        let rng = &mut state.rng;
        let used = self.paths.paths.iter().filter(|path| path.nodes.len() > 2).count();
        // The mean length of a string, times the mean number of strings, is about `MEAN_REMOVED`.
        let longest = LONGEST_STRING.min(self.stops.len() as f64 / used.max(1) as f64);
        let most_strings = 4.0 * MEAN_REMOVED / (1.0 + longest) - 1.0;
        let mut strings_left = 1 + (rng.f64() * most_strings) as usize;
        // A path loses only one string, unless there are too few paths for that.
        let may_lose_several = used < strings_left;

        self.removed.extend(self.unserved.members().take(MOST_RETRIED));
        let mut retries_left = rng.usize(..=MOST_RETRIED);
        let mut work = self.paths.paths.len();
        for position in 0..self.nearest[centre].len() {
            let stop = self.nearest[centre][position];
            let number = self.paths.path_of[stop];
            if number == NOWHERE {
                if retries_left > 0 && !self.removed.contains(&stop) {
                    self.removed.push(stop);
                    retries_left -= 1;
                }
            } else if strings_left > 0
                && (may_lose_several || !self.changed.iter().any(|&(changed, _)| changed == number))
            {
                work += self.remove_string(stop, longest.ceil() as usize, rng);
                strings_left -= 1;
            }
            work += 1;
            if strings_left == 0 && (retries_left == 0 || !self.has_optional_stops) {
                break;
            }
        }
        state.budget.charge(work);
    }

    /// Also removes the rest of each chain that has lost a stop, and its partners. Returns the work that it took.
    pub(super) fn remove_companions(&mut self) -> usize {
        let mut work = 0;
        let mut turn = 0;
        while let Some(&stop) = self.removed.get(turn) {
            turn += 1;
            let partners = self.paths.tours.partners[stop].iter().map(|partner| partner.stop);
            let companions = self.chains.with(stop).iter().copied().chain(partners);
            for companion in Vec::from_iter(companions.filter(|&companion| companion != stop)) {
                if self.removed.contains(&companion) {
                    continue;
                }
                self.removed.push(companion);
                let number = std::mem::replace(&mut self.paths.path_of[companion], NOWHERE);
                if number != NOWHERE {
                    self.nodes_to_change(number).retain(|&node| node != companion);
                    work += self.paths.refresh(number);
                }
            }
        }
        work
    }

    /// Half the time, some stops within the string stay. Returns the work that it took.
    pub(super) fn remove_string(&mut self, stop: usize, longest: usize, rng: &mut Rng) -> usize {
        let number = self.paths.path_of[stop];
        let position = self.paths.position_of[stop];
        let stops = self.paths.paths[number].nodes.len() - 2;

        let length = rng.usize(1..=stops.min(longest));
        let staying = if 1 < length && length < stops && rng.bool() {
            rng.usize(1..=(stops - length).min(2 * longest))
        } else {
            0
        };
        let span = length + staying;
        let start =
            rng.usize((position + 1).saturating_sub(span).max(1)..=position.min(stops + 1 - span));
        let front = if staying > 0 { rng.usize(1..length) } else { length };

        let first_removed = self.removed.len();
        let mut removed = std::mem::take(&mut self.removed);
        let nodes = self.nodes_to_change(number);
        removed.extend(nodes.drain(start + front + staying..start + span));
        removed.extend(nodes.drain(start..start + front));
        for &stop in &removed[first_removed..] {
            self.paths.path_of[stop] = NOWHERE;
        }
        self.removed = removed;
        self.paths.refresh(number)
    }
}

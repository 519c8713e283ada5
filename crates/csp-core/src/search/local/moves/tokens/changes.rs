//! Chooses a token and a place for it, and moves the tokens that are in its way.

use super::{Blockers, MovedToken, NOBODY, TokenMoves};
use crate::random::Rng;
use crate::search::local::graph::Culprit;
use crate::structure::quotas::Spot;

/// A token that has no place takes the least crowded of up to so many random options.
const DRAWS_FOR_A_PLACE: usize = 24;
/// A longer chain is seldom kept, and is dear to score.
const LONGEST_CHAIN: usize = 10;
/// One move in so many keeps the token's variable. This mix did best on ITC-2007's timetables.
const MOVES_PER_NEW_VALUE: u32 = 4;
const PERCENT_WITH_A_VALUE_IN_USE: u32 = 60;

impl TokenMoves {
    /// Another value for the token's variable, or another variable. That mostly gets a value which the quota has in use,
    /// since a value tends to mean the same for each: the same room.
    fn target_for(&self, token: u32, rng: &mut Rng) -> Option<Spot> {
        let quota = self.quota_of[token as usize];
        let now = self.spot_of[token as usize]?;
        let stays = rng.one_in(MOVES_PER_NEW_VALUE);
        let choice = if stays {
            now.choice as usize
        } else {
            rng.usize(self.quotas.quotas[quota].choices.clone())
        };
        let sibling = self.any_token(quota, rng);
        let in_use =
            self.spot_of[sibling as usize].filter(|_| rng.u32(..100) < PERCENT_WITH_A_VALUE_IN_USE);
        let with_value =
            in_use.and_then(|in_use| self.quotas.spot(choice, self.quotas.value(in_use)));
        Some(with_value.filter(|&spot| spot != now).unwrap_or_else(|| self.any_spot(choice, rng)))
    }

    /// A token and a place for it, by which the culprit would change.
    fn to_suit(&self, culprit: Culprit, rng: &mut Rng) -> Option<(u32, Spot)> {
        let choice = *self.choice_of.get(&culprit.variable)?;
        let holder = self.holders[choice];
        match self.quotas.spot(choice, culprit.target) {
            Some(spot) if holder == NOBODY => {
                Some((self.any_token(self.quotas.choices[choice].quota, rng), spot))
            }
            Some(spot) if rng.bool() => Some((holder, spot)),
            _ if holder == NOBODY => None,
            _ => Some((holder, self.target_for(holder, rng)?)),
        }
    }

    /// Adds a chain to the move. `None` if it would have more than so many tokens, or comes back on the move.
    fn chain(&mut self, token: u32, target: Spot, longest: usize, rng: &mut Rng) -> Option<()> {
        let holder = self.holders[target.choice as usize];
        if self.spot_of[token as usize]? == target || (holder != NOBODY && holder != token) {
            return None;
        }
        let mut blockers = self.blockers(token, target);
        let first = self.moved.len();
        let has_moved =
            |moved: &[MovedToken], token: u32| moved.iter().any(|moved| moved.token == token);
        if blockers.len() >= longest || has_moved(&self.moved, token) {
            return None;
        }

        self.take_up(token, None);
        let mut spot = target;
        for turn in first.. {
            let MovedToken { token, from, .. } = self.moved[turn];
            let is_too_long = self.moved.len() - first + blockers.len() > longest;
            if is_too_long || blockers.iter().any(|&blocker| has_moved(&self.moved, blocker)) {
                return None;
            }
            for &blocker in &blockers {
                self.take_up(blocker, from);
            }
            self.put(token, Some(spot));
            let Some(&next) = self.moved.get(turn + 1) else { break };
            let (place, in_the_way) = self.place_for(next, rng)?;
            spot = place;
            blockers = in_the_way;
        }
        Some(())
    }

    /// A place for a displaced token that shares a slot with its vacancy, and the tokens in its way there.
    fn place_for(
        &mut self,
        MovedToken { token, from, vacancy }: MovedToken,
        rng: &mut Rng,
    ) -> Option<(Spot, Blockers)> {
        let [from, vacancy] = [from?, vacancy?];
        let quota = self.quota_of[token as usize] as u32;
        let [common, own] = self.quotas.slots(vacancy);
        self.work += 8;
        let choice =
            *own.iter().chain(&common[1..]).find_map(|&slot| self.choice_in.get(&(quota, slot)))?
                as usize;
        if self.holders[choice] != NOBODY {
            return None;
        }
        let mut best: Option<(Spot, Blockers)> = None;
        for like in [from, vacancy] {
            let same_value = self.quotas.spot(choice, self.quotas.value(like));
            let spot = same_value.unwrap_or_else(|| self.any_spot(choice, rng));
            if spot == from {
                continue;
            }
            let blockers = self.blockers(token, spot);
            if blockers.is_empty() {
                return Some((spot, blockers));
            }
            if best.as_ref().is_none_or(|(_, fewest)| blockers.len() < fewest.len()) {
                best = Some((spot, blockers));
            }
        }
        best
    }

    /// All the tokens of a quota that have one value take another, as when a course changes its room.
    fn revalue(&mut self, token: u32, target: Spot, rng: &mut Rng) -> Option<()> {
        let quota = self.quota_of[token as usize];
        let old_value = self.quotas.value(self.spot_of[token as usize]?);
        let new_value = self.quotas.value(target);
        let first = self.first_tokens[quota];
        for sibling in first..first + self.quotas.quotas[quota].tokens {
            if let Some(spot) =
                self.spot_of[sibling].filter(|&spot| self.quotas.value(spot) == old_value)
            {
                self.chain(
                    sibling as u32,
                    self.quotas.spot(spot.choice as usize, new_value)?,
                    2,
                    rng,
                )?;
            }
        }
        Some(())
    }

    /// Gives a token that has no place one. Those in its way lose theirs, unless there is a free one for them.
    fn force_in(&mut self, token: u32, rng: &mut Rng) {
        let (spot, blockers) = self.least_crowded(token, rng);
        self.take_up(token, None);
        for &blocker in &blockers {
            self.take_up(blocker, None);
        }
        self.put(token, Some(spot));
        for blocker in blockers {
            let (spot, others) = self.least_crowded(blocker, rng);
            if others.is_empty() {
                self.put(blocker, Some(spot));
            }
        }
    }

    fn least_crowded(&mut self, token: u32, rng: &mut Rng) -> (Spot, Blockers) {
        let choices = self.quotas.quotas[self.quota_of[token as usize]].choices.clone();
        let draws = (0..rng.usize(1..=DRAWS_FOR_A_PLACE)).map(|_| {
            let spot = self.any_spot(rng.usize(choices.clone()), rng);
            (spot, self.blockers(token, spot))
        });
        draws.min_by_key(|(_, blockers)| blockers.len()).expect("there is a draw")
    }

    /// The cheapest place that nothing is in the way of, looking from a random variable on.
    pub(super) fn cheapest_free(&mut self, token: u32, rng: &mut Rng) -> Option<Spot> {
        let choices = self.quotas.quotas[self.quota_of[token as usize]].choices.clone();
        let first = rng.usize(choices.clone());
        let mut best = None;
        for choice in (first..choices.end).chain(choices.start..first) {
            for spot in self.quotas.spots(choice) {
                self.work += 1;
                let is_cheaper = best.is_none() || self.price(Some(spot)) < self.price(best);
                if is_cheaper && self.blockers(token, spot).is_empty() {
                    best = Some(spot);
                }
            }
        }
        best
    }

    /// `None` if no move is worth scoring.
    pub(super) fn change(
        &mut self,
        culprit: Option<Culprit>,
        tolerance: f64,
        rng: &mut Rng,
    ) -> Option<()> {
        if let Some(culprit) = culprit {
            if let Some(token) = self.unplaced.pick(rng) {
                self.force_in(token as u32, rng);
                return Some(());
            }
            let (token, target) = self.to_suit(culprit, rng)?;
            return self.chain(token, target, LONGEST_CHAIN, rng);
        }

        let token = rng.usize(..self.quota_of.len()) as u32;
        let target = self.target_for(token, rng)?;
        let now = self.spot_of[token as usize];
        let allowance = tolerance + self.leeway;
        if (self.price(Some(target)) - self.price(now)) as f64 > allowance {
            return None;
        }
        if now?.choice == target.choice && rng.bool() {
            self.revalue(token, target, rng)?;
        } else {
            self.chain(token, target, LONGEST_CHAIN, rng)?;
        }
        let rise = |moved: &MovedToken| {
            self.price(self.spot_of[moved.token as usize]) - self.price(moved.from)
        };
        if self.moved.iter().map(rise).sum::<i64>() as f64 > allowance { None } else { Some(()) }
    }
}

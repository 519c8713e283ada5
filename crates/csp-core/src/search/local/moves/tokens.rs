//! Moves the tokens of [quotas](crate::structure::quotas), so that no slot ever has two.
//!
//! A token goes to another option of its quota. Those in its way go to where it came from, and those in theirs come
//! back: a *Kempe chain* (Thompson and Dowsland, 1996). A token that has no place is an excess.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Cooling, MoveSource, Trial};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::search::local::graph::Culprit;
use crate::search::local::knob;
use crate::search::local::random::Pool;
use crate::search::local::state::{Hint, WalkState};
use crate::sorting;
use crate::structure::dataflow::Dataflow;
use crate::structure::quotas::{Quotas, Spot};

/// The holder of a free slot.
const NOBODY: u32 = u32::MAX;
/// A token that has no place takes the least crowded of up to so many random options.
const DRAWS_FOR_A_PLACE: usize = 24;

type Blockers = SmallVec<[u32; 8]>;

/// A token that the move has taken up.
#[derive(Clone, Copy, Debug)]
struct MovedToken {
    token: u32,
    from: Option<Spot>,
    /// Where the token that has displaced it came from.
    vacancy: Option<Spot>,
}

#[derive(Debug)]
pub(super) struct TokenMoves {
    quotas: Quotas,
    excess_variable: usize,
    /// By token. Those of one quota are together.
    quota_of: Vec<usize>,
    spot_of: Vec<Option<Spot>>,
    /// By quota.
    first_tokens: Vec<usize>,
    /// By slot, the token that has it.
    holders: Vec<u32>,
    /// By quota and slot, one of the quota's choices that has an option in the slot.
    choice_in: FxHashMap<(u32, u32), u32>,
    /// By variable.
    choice_of: FxHashMap<usize, usize>,
    unplaced: Pool,
    /// About the most that the rest of the cost can make up for a dearer option.
    leeway: f64,
    moved: Vec<MovedToken>,
    work: usize,
}

impl TokenMoves {
    pub(super) fn new(quotas: Quotas, dataflow: &Dataflow, excess_variable: usize) -> Self {
        let mut quota_of = Vec::new();
        let mut first_tokens = Vec::new();
        for (number, quota) in quotas.quotas.iter().enumerate() {
            first_tokens.push(quota_of.len());
            quota_of.resize(quota_of.len() + quota.tokens, number);
        }
        let mut choice_in = FxHashMap::default();
        let mut choice_of = FxHashMap::default();
        for (number, choice) in quotas.choices.iter().enumerate() {
            choice_of.insert(choice.variable, number);
            for (rank, spot) in quotas.spots(number).enumerate() {
                let [common, own] = quotas.slots(spot);
                for &slot in own.iter().chain(if rank == 0 { common } else { &[] }) {
                    choice_in.insert((choice.quota as u32, slot), spot.choice);
                }
            }
        }
        let cost = dataflow.cost().unwrap_or_default();
        let others = cost.terms.iter().filter(|term| !choice_of.contains_key(&term.variable));
        let heaviest = others.map(|term| term.weight.abs()).max().unwrap_or(0);
        Self {
            excess_variable,
            spot_of: vec![None; quota_of.len()],
            unplaced: Pool::new(quota_of.len()),
            quota_of,
            first_tokens,
            holders: vec![NOBODY; quotas.slot_count],
            choice_in,
            choice_of,
            leeway: knob!("T_LEE", 0.4) * heaviest as f64,
            moved: Vec::new(),
            work: 0,
            quotas,
        }
    }

    /// Gives a token a place, or none, and frees the slots that it had.
    #[inline]
    fn put(&mut self, token: u32, spot: Option<Spot>) {
        let old = std::mem::replace(&mut self.spot_of[token as usize], spot);
        for (spot, holder) in [(old, NOBODY), (spot, token)] {
            let Some(spot) = spot else { continue };
            for slots in self.quotas.slots(spot) {
                self.work += 1 + slots.len() / 2;
                for &slot in slots {
                    self.holders[slot as usize] = holder;
                }
            }
        }
    }

    fn take_up(&mut self, token: u32, vacancy: Option<Spot>) {
        self.moved.push(MovedToken { token, from: self.spot_of[token as usize], vacancy });
        self.put(token, None);
    }

    /// The tokens in the way of one.
    #[inline]
    fn blockers(&mut self, token: u32, spot: Spot) -> Blockers {
        let mut blockers = Blockers::new();
        for slots in self.quotas.slots(spot) {
            self.work += 2 + slots.len();
            for &slot in slots {
                let holder = self.holders[slot as usize];
                if holder != NOBODY && holder != token && !blockers.contains(&holder) {
                    blockers.push(holder);
                }
            }
        }
        blockers
    }

    fn any_spot(&self, choice: usize, rng: &mut Rng) -> Spot {
        Spot { choice: choice as u32, option: rng.u32(self.quotas.choices[choice].options.clone()) }
    }

    fn any_token(&self, quota: usize, rng: &mut Rng) -> u32 {
        (self.first_tokens[quota] + rng.usize(..self.quotas.quotas[quota].tokens)) as u32
    }

    fn price(&self, spot: Option<Spot>) -> i64 {
        spot.map_or(0, |spot| self.quotas.prices[spot.option as usize])
    }

    /// Another value for the token's variable, or another variable. That mostly gets a value which the quota has in use,
    /// since a value tends to mean the same for each: the same room.
    fn target_for(&self, token: u32, rng: &mut Rng) -> Option<Spot> {
        let quota = self.quota_of[token as usize];
        let now = self.spot_of[token as usize]?;
        let stays = rng.u32(..100) < knob!("T_STAY", 25.0) as u32;
        let choice = if stays {
            now.choice as usize
        } else {
            rng.usize(self.quotas.quotas[quota].choices.clone())
        };
        let in_use = match rng.u32(..100) {
            draw if draw < knob!("T_ANY", 40.0) as u32 => None,
            _ => self.spot_of[self.any_token(quota, rng) as usize],
        };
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
            (spot, blockers) = self.place_for(next, rng)?;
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
            if blockers.is_empty() || (like == from && rng.u32(..100) < knob!("T_OWN", 0.0) as u32)
            {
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
    fn cheapest_free(&mut self, token: u32, rng: &mut Rng) -> Option<Spot> {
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
    fn change(&mut self, culprit: Option<Culprit>, tolerance: f64, rng: &mut Rng) -> Option<()> {
        let longest =
            if rng.one_in(knob!("T_LONG", 1.0) as u32) { knob!("T_LEN", 10.0) as usize } else { 2 };
        if let Some(culprit) = culprit {
            if let Some(token) = self.unplaced.pick(rng) {
                self.force_in(token as u32, rng);
                return Some(());
            }
            let (token, target) = self.to_suit(culprit, rng)?;
            return self.chain(token, target, longest, rng);
        }

        let token = rng.usize(..self.quota_of.len()) as u32;
        let target = self.target_for(token, rng)?;
        let now = self.spot_of[token as usize];
        let allowance = tolerance + self.leeway;
        if (self.price(Some(target)) - self.price(now)) as f64 > allowance {
            return None;
        }
        if now?.choice == target.choice && rng.one_in(knob!("T_ALL", 2.0) as u32) {
            self.revalue(token, target, rng)?;
        } else {
            self.chain(token, target, longest, rng)?;
        }
        let rise = |moved: &MovedToken| {
            self.price(self.spot_of[moved.token as usize]) - self.price(moved.from)
        };
        if self.moved.iter().map(rise).sum::<i64>() as f64 > allowance { None } else { Some(()) }
    }

    fn write_choice(&self, choice: usize, state: &mut WalkState) {
        let spot = self.spot_of.get(self.holders[choice] as usize).copied().flatten();
        let choice = &self.quotas.choices[choice];
        if let Some(value) = spot.map(|spot| self.quotas.value(spot)).or(choice.idle) {
            state.graph.set(choice.variable, value);
        }
    }

    fn write(&mut self, state: &mut WalkState) {
        for &MovedToken { token, from, .. } in &self.moved {
            let to = self.spot_of[token as usize];
            self.unplaced.put(token as usize, to.is_none());
            for spot in [from, to].into_iter().flatten() {
                self.write_choice(spot.choice as usize, state);
            }
        }
        state.graph.set(self.excess_variable, self.unplaced.len() as i64);
    }
}

impl MoveSource for TokenMoves {
    fn name(&self) -> &'static str {
        "timetable"
    }

    fn cooling(&self) -> Cooling {
        let first_work = knob!("T_W", 100_000.0) as u64 * self.quota_of.len() as u64;
        Cooling {
            hot: knob!("T_HOT", 0.2),
            cold: knob!("T_COLD", 0.0002),
            first_work,
            growth: knob!("T_G", 2.0),
        }
    }

    /// After the hint, the quotas whose options have most slots go first.
    fn start(&mut self, hint: Hint<'_>, state: &mut WalkState) -> Result<(), StopReason> {
        self.holders.fill(NOBODY);
        self.spot_of.fill(None);
        let mut placed = vec![0; self.first_tokens.len()];
        for choice in 0..self.quotas.choices.len() {
            let quota = self.quotas.choices[choice].quota;
            let token = (self.first_tokens[quota] + placed[quota]) as u32;
            let hinted = hint
                .value(self.quotas.choices[choice].variable)
                .and_then(|value| self.quotas.spot(choice, value));
            if let Some(spot) = hinted
                && placed[quota] < self.quotas.quotas[quota].tokens
                && self.blockers(token, spot).is_empty()
            {
                self.put(token, hinted);
                placed[quota] += 1;
            }
        }

        let mut tokens = Vec::from_iter(0..self.quota_of.len());
        sorting::sort_by_key(&mut tokens, |&token| {
            let first_spot =
                self.quotas.spots(self.quotas.quotas[self.quota_of[token]].choices.start).next();
            usize::MAX
                - first_spot
                    .map_or(0, |spot| self.quotas.slots(spot).map(<[u32]>::len).iter().sum())
        });
        for token in tokens {
            if self.spot_of[token].is_none() {
                let spot = self.cheapest_free(token as u32, &mut state.rng);
                self.put(token as u32, spot);
            }
            self.unplaced.put(token, self.spot_of[token].is_none());
            state.budget.spend(std::mem::take(&mut self.work))?;
        }
        for choice in 0..self.quotas.choices.len() {
            self.write_choice(choice, state);
        }
        self.write(state);
        Ok(())
    }

    fn try_move(
        &mut self,
        culprit: Option<Culprit>,
        tolerance: f64,
        state: &mut WalkState,
    ) -> Result<Trial, StopReason> {
        self.work += 10;
        if self.change(culprit, tolerance, &mut state.rng).is_none() {
            self.undo(&mut state.budget);
            return Ok(Trial::NoMove);
        }
        self.write(state);
        Ok(Trial::Made)
    }

    fn keep(&mut self) {
        self.moved.clear();
    }

    fn undo(&mut self, budget: &mut Budget) {
        for turn in 0..self.moved.len() {
            self.put(self.moved[turn].token, None);
        }
        while let Some(MovedToken { token, from, .. }) = self.moved.pop() {
            self.put(token, from);
            self.unplaced.put(token as usize, from.is_none());
        }
        budget.charge(std::mem::take(&mut self.work));
    }
}

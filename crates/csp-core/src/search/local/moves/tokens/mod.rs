//! Moves the tokens of [quotas](crate::structure::quotas), so that no slot ever has two.
//!
//! A token goes to another option of its quota. Those in its way go to where it came from, and those in theirs come
//! back: a *Kempe chain* (Thompson and Dowsland, 1996). A token that has no place is an excess.

mod changes;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Cooling, MoveSource, Trial};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::search::local::graph::Culprit;
use crate::search::local::random::Pool;
use crate::search::local::state::{Hint, WalkState};
use crate::sorting;
use crate::structure::dataflow::Dataflow;
use crate::structure::quotas::{Quotas, Spot};

/// The holder of a free slot.
const NOBODY: u32 = u32::MAX;
/// A move may take an option that is dearer by this part of the heaviest other term of the cost.
const LEEWAY: f64 = 0.4;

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
            leeway: LEEWAY * heaviest as f64,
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
        let first_work = 100_000 * self.quota_of.len() as u64;
        Cooling { hot: 0.2, cold: 0.0002, first_work, growth: 2.0 }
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

//! Whether to keep a move: simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983), on the cost plus a penalty for
//! the violation.
//!
//! Nobody has to know the scale of either. The temperature is steered so that a given part of the moves for the worse are
//! kept, and the penalty so that the walk keeps coming back to solutions.

use super::moves::Trial;
use crate::random::Rng;

/// Until there is a solution, this part of the moves that raise the violation are kept.
const RATE_OF_BREAKING: f64 = 0.005;
/// The factors of the penalty at a review. With these the walk is at a solution for about two thirds of the time.
const PENALTY_RISE: f64 = 1.1;
const PENALTY_FALL: f64 = 0.95;

/// A temperature, and its feedback.
#[derive(Clone, Copy, Debug)]
struct Thermostat {
    /// 0 until the first move for the worse, whose loss gives the scale.
    temperature: f64,
    /// The part of the moves for the worse that are to be kept.
    rate: f64,
    /// The part by which a kept one lowers the temperature. It falls as there are more to go by.
    gain: f64,
}

impl Thermostat {
    const FIRST_GAIN: f64 = 0.3;
    const LEAST_GAIN: f64 = 0.005;

    fn new(rate: f64) -> Self {
        Self { temperature: 0.0, rate, gain: Self::FIRST_GAIN }
    }

    #[inline]
    fn note(&mut self, loss: f64, is_kept: bool) {
        if self.temperature == 0.0 {
            self.temperature = loss / 4.0;
        }
        if is_kept {
            self.temperature *= 1.0 - self.gain * (1.0 - self.rate);
            self.gain = Self::LEAST_GAIN.max(self.gain * (1.0 - self.gain * self.gain / 2.0));
        } else {
            self.temperature *= 1.0 + self.gain * self.rate;
        }
    }
}

#[derive(Debug)]
pub(super) struct Annealing {
    of_cost: Thermostat,
    of_violation: Thermostat,
    /// What a unit of weighted violation counts as in the cost. `None` until there is a solution, and so it is infinite.
    penalty: Option<f64>,
    /// Whether the penalty has undone a move since it was last reviewed.
    has_penalty_mattered: bool,
}

impl Annealing {
    pub(super) fn new(rate: f64) -> Self {
        Self {
            of_cost: Thermostat::new(rate),
            of_violation: Thermostat::new(RATE_OF_BREAKING),
            penalty: None,
            has_penalty_mattered: false,
        }
    }

    /// For a new cooling, perhaps with other moves.
    pub(super) fn reheat(&mut self, rate: f64) {
        self.of_cost = Thermostat::new(rate);
    }

    pub(super) fn set_rate(&mut self, rate: f64) {
        self.of_cost.rate = rate;
    }

    pub(super) fn quench(&mut self) {
        self.of_cost.rate = 0.0;
        self.of_cost.temperature = f64::MIN_POSITIVE.sqrt();
    }

    /// From now on the walk may break requirements for the sake of the cost.
    pub(super) fn note_solution(&mut self, cost: i64) {
        self.penalty.get_or_insert(1.0 + cost.unsigned_abs() as f64);
    }

    /// The greatest loss with which the next move is kept.
    #[inline]
    pub(super) fn draw_tolerance(&self, rng: &mut Rng) -> f64 {
        self.of_cost.temperature * rng.exponential()
    }

    pub(super) fn note_refusal(&mut self, loss: f64) {
        self.of_cost.note(loss, false);
    }

    /// `breakage` is the rise of the weighted violation, and `loss` that of the cost.
    #[inline]
    pub(super) fn keeps(
        &mut self,
        trial: Trial,
        breakage: f64,
        loss: f64,
        tolerance: f64,
        rng: &mut Rng,
    ) -> bool {
        if breakage == 0.0 {
            if loss <= 0.0 || trial == Trial::MadeAtAnyCost {
                return true;
            }
            self.of_cost.note(loss, loss <= tolerance);
            return loss <= tolerance;
        }
        match self.penalty {
            Some(penalty) => {
                let is_kept = loss + penalty * breakage <= tolerance;
                self.has_penalty_mattered |= !is_kept && loss <= tolerance;
                is_kept
            }
            None if breakage < 0.0 => true,
            None => {
                let is_kept = breakage <= self.of_violation.temperature * rng.exponential();
                self.of_violation.note(breakage, is_kept);
                is_kept
            }
        }
    }

    /// The penalty rises while the walk is at no solution. Otherwise it falls, if it has been in the way.
    pub(super) fn review_penalty(&mut self, is_at_solution: bool, may_fall: bool) {
        const GREATEST: f64 = 1e30;
        let has_mattered = std::mem::take(&mut self.has_penalty_mattered);
        match &mut self.penalty {
            Some(penalty) if !is_at_solution => {
                *penalty = GREATEST.min(*penalty * PENALTY_RISE);
            }
            Some(penalty) if has_mattered && may_fall => *penalty *= PENALTY_FALL,
            _ => {}
        }
    }
}

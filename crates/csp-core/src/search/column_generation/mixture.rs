//! The relaxation in which each line has a mixture of patterns (Dantzig and Wolfe, 1960).
//!
//! Each tie has a multiplier, which rises while the tie is exceeded: the method of multipliers. A line moves shares from its
//! dearest pattern to its cheapest, and its diagram supplies any that is cheaper still. Whatever the multipliers are, the
//! cheapest patterns add up to a bound, and that is reckoned in integers.

use crate::random::Rng;

use crate::domain::interval::ceiling_quotient;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::structure::blocks::{DEAREST, Decomposition, Mark};

/// Prices are in units of which so many make 1 of the cost.
pub(super) const UNITS: i64 = 1 << 12;
/// More than any two patterns differ by.
const BARRED: i64 = 4 * DEAREST * UNITS;
/// After each round, an anchor goes this part of the way to its multiplier.
const DRIFT: f64 = 0.3;
/// A pattern is dropped after so many renewals with no share.
const MOST_IDLE: u32 = 3;
/// Chance adds up to this to a share that might be fixed, so that dives differ.
const NOISE: f64 = 0.04;

#[derive(Clone, Debug)]
struct Pattern {
    marks: Vec<Mark>,
    cost: f64,
    /// Its weight in some ties.
    weights: Vec<(u32, f32)>,
    share: f64,
    /// For how many renewals it has had no share.
    idle: u32,
}

#[derive(Clone, Copy, Debug)]
struct Tension {
    excess: f64,
    /// The multiplier at no excess, and how much it rises with each unit of that.
    anchor: f64,
    stiffness: f64,
    fine: f64,
}

impl Tension {
    fn multiplier(&self, factor: f64) -> f64 {
        (self.anchor + factor * self.stiffness * self.excess).max(0.0).min(self.fine)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Mixture {
    /// By line.
    pools: Vec<Vec<Pattern>>,
    /// By line and step: the mark that it must have.
    fixed: Vec<Vec<Option<Mark>>>,
    /// By tie.
    tensions: Vec<Tension>,
    multipliers: Vec<f64>,
    /// Scratch, by tie: all 0 between uses.
    sums: Vec<f32>,
    /// A factor on that of each tie.
    pub(super) stiffness: f64,
}

impl Mixture {
    /// Of just one pattern for each line.
    pub(super) fn new(whole: &Decomposition, patterns: &[Vec<Mark>]) -> Self {
        let tensions = Vec::from_iter(whole.ties.iter().map(|it| Tension {
            excess: -it.limit as f64,
            anchor: 0.0,
            stiffness: whole.scale as f64 / square(it.largest_weight as f64),
            fine: it.fine as f64,
        }));
        let mut this = Self {
            pools: vec![Vec::new(); patterns.len()],
            fixed: whole.lines.iter().map(|it| vec![None; it.steps.len()]).collect(),
            multipliers: vec![0.0; tensions.len()],
            sums: vec![0.0; tensions.len()],
            tensions,
            stiffness: 0.0,
        };
        for (line, marks) in patterns.iter().enumerate() {
            this.add(whole, line, marks.clone());
            this.give(line, 0, 1.0);
        }
        this
    }

    /// With no share. Returns its place.
    fn add(&mut self, whole: &Decomposition, line: usize, marks: Vec<Mark>) -> usize {
        let pool = &mut self.pools[line];
        pool.iter().position(|it| it.marks == marks).unwrap_or_else(|| {
            let each = || marks.iter().flat_map(|&it| whole.weights_of(it));
            each().for_each(|(tie, weight)| self.sums[tie] += weight as f32);
            let weights = each().map(|(tie, _)| (tie as u32, std::mem::take(&mut self.sums[tie])));
            let weights = weights.filter(|it| it.1 != 0.0).collect();
            let cost = marks.iter().map(|&it| whole.costs[it as usize] as f64).sum();
            pool.push(Pattern { marks, cost, weights, share: 0.0, idle: 0 });
            pool.len() - 1
        })
    }

    fn give(&mut self, line: usize, place: usize, share: f64) {
        let pattern = &mut self.pools[line][place];
        pattern.share += share;
        for &(tie, weight) in &pattern.weights {
            let it = &mut self.tensions[tie as usize];
            it.excess += share * f64::from(weight);
            self.multipliers[tie as usize] = it.multiplier(self.stiffness);
        }
    }

    /// Moves share from a line's dearest pattern to its cheapest. Returns its work.
    fn shift(&mut self, line: usize) -> usize {
        let (pool, mut cheapest, mut dearest) = (&self.pools[line], (0, f64::MAX), (0, f64::MIN));
        for (place, it) in pool.iter().enumerate() {
            let ties = it
                .weights
                .iter()
                .map(|&(tie, weight)| f64::from(weight) * self.multipliers[tie as usize]);
            let price = it.cost + ties.sum::<f64>();
            cheapest = if price < cheapest.1 { (place, price) } else { cheapest };
            dearest = if price > dearest.1 && it.share > 0.0 { (place, price) } else { dearest };
        }
        let (to, from) = (&pool[cheapest.0], &pool[dearest.0]);
        let work = (pool.len() + 8) * to.weights.len() / 2;
        if cheapest.1 < dearest.1 {
            to.weights.iter().for_each(|&(tie, weight)| self.sums[tie as usize] += weight);
            from.weights.iter().for_each(|&(tie, weight)| self.sums[tie as usize] -= weight);
            let curvature = to.weights.iter().chain(&from.weights).map(|&(tie, _)| {
                square(f64::from(std::mem::take(&mut self.sums[tie as usize])))
                    * self.tensions[tie as usize].stiffness
            });
            let share = from
                .share
                .min((dearest.1 - cheapest.1) / (self.stiffness * curvature.sum::<f64>()));
            self.give(line, dearest.0, -share);
            self.give(line, cheapest.0, share);
        }
        work
    }

    /// Mixes the patterns that it has.
    pub(super) fn stir(&mut self, rounds: usize, budget: &mut Budget) -> Result<(), StopReason> {
        for _ in 0..rounds {
            for line in (0..self.pools.len()).chain(0..self.pools.len()) {
                if self.pools[line].len() > 1 {
                    budget.spend(self.shift(line))?;
                }
            }
            for (it, multiplier) in self.tensions.iter_mut().zip(&mut self.multipliers) {
                it.anchor += DRIFT * (*multiplier - it.anchor);
                *multiplier = it.multiplier(self.stiffness);
            }
        }
        Ok(())
    }

    /// Gives each line its cheapest pattern. Returns the least that a solution with the fixed marks could cost.
    pub(super) fn renew(
        &mut self,
        whole: &Decomposition,
        budget: &mut Budget,
    ) -> Result<i64, StopReason> {
        let each = self.multipliers.iter().zip(&whole.ties);
        let rates = Vec::from_iter(
            each.map(|(it, tie)| ((it * UNITS as f64) as i64).clamp(0, tie.fine * UNITS)),
        );
        let price = |&mark: &Mark| {
            UNITS * whole.costs[mark as usize]
                + whole.weights_of(mark).map(|(tie, weight)| weight * rates[tie]).sum::<i64>()
        };
        let mut total = UNITS * whole.constant
            - whole.ties.iter().zip(&rates).map(|(tie, rate)| tie.limit * rate).sum::<i64>();
        for (line, own) in whole.lines.iter().enumerate() {
            let (pool, fixed) = (&mut self.pools[line], &self.fixed[line]);
            if fixed.iter().all(Option::is_some) {
                total += pool[0].marks.iter().map(price).sum::<i64>();
                continue;
            }
            pool.retain_mut(|it| {
                it.idle = if it.share > 0.0 { 0 } else { it.idle + 1 };
                it.idle <= MOST_IDLE
            });
            budget.spend(own.diagram.size / 2)?;
            let (marks, least) = own.diagram.cheapest(|step, label| match fixed[step] {
                Some(mark) if mark != label[0] => BARRED,
                _ => label.iter().map(price).sum(),
            });
            total += least;
            self.add(whole, line, marks);
        }
        Ok(ceiling_quotient(total.into(), UNITS.into()) as i64)
    }

    /// Requires a line to have the marks that a pattern has at some steps.
    pub(super) fn keep(
        &mut self,
        whole: &Decomposition,
        line: usize,
        pattern: &[Mark],
        is_kept: impl Fn(usize) -> bool,
    ) {
        let values = pattern.iter().filter_map(|&mark| Some((whole.step_decided_by(mark)?, mark)));
        let kept = Vec::from_iter(values.filter(|it| is_kept(it.0)));
        if !kept.is_empty() {
            let place = self.add(whole, line, pattern.to_vec());
            self.give(line, place, 1e-3);
            self.fix(line, &kept);
        }
    }

    /// Some pattern with a share has all the marks, each of which comes with its step.
    fn fix(&mut self, line: usize, marks: &[(usize, Mark)]) {
        marks.iter().for_each(|&(step, mark)| self.fixed[line][step] = Some(mark));
        let fits = |it: &Pattern| marks.iter().all(|mark| it.marks.contains(&mark.1));
        let left: f64 = self.pools[line].iter().filter(|it| fits(it)).map(|it| it.share).sum();
        for place in (0..self.pools[line].len()).rev() {
            let (share, is_kept) = (self.pools[line][place].share, fits(&self.pools[line][place]));
            self.give(line, place, if is_kept { share / left - share } else { -share });
            if !is_kept {
                self.pools[line].swap_remove(place);
            }
        }
    }

    /// Fixes the pattern that has the largest share. Returns false if all lines are fixed.
    pub(super) fn fix_line(&mut self, whole: &Decomposition, rng: &mut Rng) -> bool {
        let open = self.pools.iter().enumerate().filter(|it| self.fixed[it.0].contains(&None));
        let patterns = open.flat_map(|(line, pool)| pool.iter().map(move |it| (line, it)));
        let merits = patterns.map(|(line, it)| (it.share + NOISE * rng.f64(), line, it));
        let Some((_, line, pattern)) = merits.max_by(|one, other| one.0.total_cmp(&other.0)) else {
            return false;
        };
        self.keep(whole, line, &pattern.marks.clone(), |_| true);
        true
    }

    /// Fixes the values that have the largest shares. Returns false if no line is mixed.
    pub(super) fn fix_values(&mut self, whole: &Decomposition, rng: &mut Rng) -> bool {
        let mut candidates = Vec::new();
        for (line, pool) in self.pools.iter().enumerate().filter(|it| it.1.len() > 1) {
            let mut shares = Vec::from_iter(
                pool.iter()
                    .filter(|it| it.share > 0.0)
                    .flat_map(|it| it.marks.iter().map(|&mark| (mark, it.share))),
            );
            shares.sort_unstable_by_key(|it| it.0);
            shares.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += next.1).is_some());
            for (mark, share) in shares.into_iter().filter(|it| it.1 < 0.9999) {
                if let Some(step) = whole.step_decided_by(mark) {
                    candidates.push((share + NOISE * rng.f64(), 1.0 - share, line, step, mark));
                }
            }
        }
        candidates.sort_by(|one, other| other.0.total_cmp(&one.0));
        // It may move half a share, and more while much is undecided.
        let mut allowance =
            0.5 + 0.01 * candidates.iter().map(|it| it.1 * (1.0 - it.1)).sum::<f64>();
        for &(_, moved, line, step, mark) in &candidates {
            if allowance > 0.0
                && self.pools[line].iter().any(|it| it.share > 0.0 && it.marks.contains(&mark))
            {
                self.fix(line, &[(step, mark)]);
                allowance -= moved;
            }
        }
        !candidates.is_empty()
    }

    /// Each line's pattern with the largest share.
    pub(super) fn leaders(&self) -> Vec<Vec<Mark>> {
        let leader = |pool: &Vec<Pattern>| {
            pool.iter()
                .max_by(|one, other| one.share.total_cmp(&other.share))
                .map(|it| it.marks.clone())
        };
        self.pools.iter().filter_map(leader).collect()
    }
}

fn square(number: f64) -> f64 {
    number * number
}

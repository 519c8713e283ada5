//! What each worker of a thread has lately gained for its work.
//!
//! A worker is credited with whatever the best cost falls by during its steps. Gains and work fade alike, by the age of
//! the search, so the large gains of its start do not count for ever.

/// A gain is mostly forgotten once the work of the thread has grown by this part.
const HORIZON: f64 = 0.3;

/// How a worker stands, for its share.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Payoff {
    /// It is 1 just after any worker has found a better solution, and falls towards 0 while none does. A fresh solution is
    /// unlikely to be the best, so no proof is near.
    pub(super) freshness: f64,
    /// The worker's recent gain for its work, as a part of the sum of all the workers'.
    pub(super) part: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Earnings {
    gain: f64,
    work: f64,
}

#[derive(Debug)]
pub(super) struct Payoffs {
    by_worker: Vec<Earnings>,
    best_cost: Option<i64>,
    /// The work of the thread, and what it was at the latest solution.
    work: f64,
    improved_at: f64,
}

impl Payoffs {
    pub(super) fn new(workers: usize) -> Self {
        Self {
            by_worker: vec![Earnings::default(); workers],
            best_cost: None,
            work: 1.0,
            improved_at: 0.0,
        }
    }

    /// After a step of so much work.
    pub(super) fn record(&mut self, worker: usize, work: u64, best_cost: Option<i64>) {
        let work = work as f64;
        self.work += work;
        let kept = 1.0 / (1.0 + work / (HORIZON * self.work));
        for earnings in &mut self.by_worker {
            earnings.gain *= kept;
            earnings.work *= kept;
        }

        self.by_worker[worker].work += work;
        if best_cost != self.best_cost {
            let gain =
                self.best_cost.zip(best_cost).map_or(0, |(before, after)| before.abs_diff(after));
            self.by_worker[worker].gain += gain as f64;
            self.best_cost = best_cost;
            self.improved_at = self.work;
        }
    }

    pub(super) fn of(&self, worker: usize) -> Payoff {
        let rate = |earnings: &Earnings| earnings.gain / (1.0 + earnings.work);
        let total: f64 = self.by_worker.iter().map(rate).sum();
        let recency = self.improved_at / self.work;
        Payoff {
            freshness: recency * recency,
            part: if total > 0.0 { rate(&self.by_worker[worker]) / total } else { 0.0 },
        }
    }
}

//! Large neighbourhood search (Shaw, 1998): it frees some variables, assumes that the others stay as
//! they are in the best solution, and gives the learner a few conflicts to find a better one.
//!
//! Of a variable that is ordered against others, as the start of a task is, only that order stays.

use super::freeing::{Freeing, Kind};
use super::greed::Greed;
use super::{ConflictDriven, Verdict};
use crate::learning::{Fact, Representation};
use crate::propagation::limits::StopReason;
use crate::search::Solution;
use crate::search::plan::Plan;
use crate::store::Decision;

/// The share that is freed grows by this when a neighbourhood is easy, and otherwise shrinks.
const GROWTH: f64 = 1.1;
const CONFLICTS_FOR_EACH: u64 = 100;
/// How much of its record a way keeps at each try.
const MEMORY: f64 = 0.9;
/// This part of the work is spread evenly, and the rest by what each way has lately gained for its work.
const EVENLY: f64 = 0.3;

/// A kind of neighbourhood, and how it is searched.
#[derive(Clone, Copy, Debug)]
struct Way {
    kind: Kind,
    is_greedy: bool,
    /// Of the variables, that it frees.
    share: f64,
    /// Lately.
    gain: f64,
    work: f64,
    /// The work that it has had, each try over the weight that it had then.
    used: f64,
}

#[derive(Debug)]
pub(crate) struct Neighbourhoods {
    freeing: Freeing,
    ways: Vec<Way>,
    greed: Option<Greed>,
}

impl Neighbourhoods {
    /// `variables` are the indices of those that are decided. `None` if no kind suits them.
    pub(super) fn new(
        variables: Vec<usize>,
        learner: &ConflictDriven,
        plan: &Plan,
    ) -> Option<Self> {
        let freeing = Freeing::new(variables, learner, plan);
        if freeing.kinds().count() == 0 {
            return None;
        }
        let greed = learner
            .cost_terms
            .as_ref()
            .zip(learner.cost_side())
            .and_then(|(terms, cost)| Greed::new(terms, cost));
        let way = |is_greedy| {
            move |kind| Way { kind, is_greedy, share: 0.15, gain: 0.0, work: 1.0, used: 0.0 }
        };
        let greedy = freeing.kinds().filter(|_| greed.is_some()).map(way(true));
        Some(Self { ways: greedy.chain(freeing.kinds().map(way(false))).collect(), freeing, greed })
    }

    /// As the learner's own [`advance`](ConflictDriven::advance), and it leaves no assumption.
    pub(crate) fn advance(
        &mut self,
        learner: &mut ConflictDriven,
        best: &Solution,
        until: u64,
    ) -> Result<Verdict, StopReason> {
        while learner.engine.work < until {
            let at = (0..self.ways.len())
                .min_by(|&a, &b| self.ways[a].used.total_cmp(&self.ways[b].used))
                .unwrap_or(0);
            let (work, conflicts) = (learner.engine.work, learner.statistics.conflicts);
            let verdict = self.try_once(self.ways[at], learner, best)?;
            let is_easy = verdict == Verdict::Refuted
                || learner.statistics.conflicts - conflicts < CONFLICTS_FOR_EACH / 4;
            let costs =
                learner.root_costs().zip(learner.costs()).filter(|_| verdict == Verdict::Solution);
            let gain = costs.map_or(0.0, |((_, most), (cost, _))| 1.0 + most.abs_diff(cost) as f64);
            self.record(at, gain, (learner.engine.work - work) as f64);

            let share = &mut self.ways[at].share;
            if is_easy {
                *share = (*share * GROWTH).min(0.9);
            } else if verdict == Verdict::OutOfWork {
                *share = (*share / GROWTH).max(2.0 / self.freeing.variables.len() as f64);
            }
            if verdict == Verdict::Solution || learner.engine.is_refuted {
                return Ok(verdict);
            }
        }
        Ok(Verdict::OutOfWork)
    }

    fn try_once(
        &mut self,
        way: Way,
        learner: &mut ConflictDriven,
        best: &Solution,
    ) -> Result<Verdict, StopReason> {
        let freed = self.freeing.choose(way.kind, way.share, best, learner)?;
        learner.backjump(0);
        let kept = self.keep(learner, freed, &best.values);
        learner.engine.work += 16 * (kept.len() + self.freeing.variables.len()) as u64;
        learner.greed = self.greed.take_if(|_| way.is_greedy);
        learner.greed.iter_mut().for_each(|it| it.shuffle(&mut self.freeing.rng));
        let verdict = learner.try_keeping(kept, CONFLICTS_FOR_EACH);
        self.greed = self.greed.take().or(learner.greed.take());
        verdict
    }

    fn record(&mut self, at: usize, gain: f64, work: f64) {
        let rate = |way: &Way| way.gain / way.work;
        let mean = self.ways.iter().map(rate).sum::<f64>() / self.ways.len() as f64;
        let way = &mut self.ways[at];

        way.used +=
            work / if mean > 0.0 { EVENLY + (1.0 - EVENLY) * rate(way) / mean } else { 1.0 };
        (way.gain, way.work) = (MEMORY * way.gain + gain, MEMORY * way.work + work);
    }

    fn keep(&mut self, learner: &ConflictDriven, is_freed: Vec<bool>, best: &[i64]) -> Vec<Fact> {
        let (engine, mut kept) = (&learner.engine, Vec::new());
        let mut values = vec![None; engine.trail.integers()];
        let mut staying =
            Vec::from_iter(self.freeing.variables.iter().copied().filter(|&it| !is_freed[it]));
        for &index in &staying {
            if let Representation::Integer(side) = learner.variables[index] {
                values[side.integer()] = Some(best[index]);
            }
        }
        self.freeing.rng.shuffle(&mut staying);
        for index in staying {
            let (own, value) = (learner.variables[index], best[index]);
            let before = kept.len();
            if let Representation::Integer(side) = own
                && own.inner_values(&engine.trail, &engine.values).len() < 2
            {
                for (from, value) in [(side, value), (!side, !value)] {
                    for (condition, to, weight) in engine.conditional_edges(from) {
                        let other =
                            values[to.integer()].map(|it| if to.is_mirrored() { !it } else { it });
                        kept.extend(
                            other.filter(|&it| it < value + weight).map(|_| Fact::from(!condition)),
                        );
                    }
                }
            }
            if kept.len() == before {
                kept.extend(
                    own.facts(Decision::Equal(value), &engine.values).into_iter().flatten(),
                );
            }
        }
        kept
    }
}

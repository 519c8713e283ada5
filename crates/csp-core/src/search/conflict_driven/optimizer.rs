//! The learner as an optimiser: branch and bound, cores and neighbourhoods take turns on one engine,
//! so each has the others' clauses. Turns go to whichever has lately paid.

use super::cores::Cores;
use super::neighbourhoods::Neighbourhoods;
use super::{ConflictDriven, Verdict};
use crate::propagation::limits::StopReason;
use crate::search::Solution;
use crate::search::objective::Minimand;
use crate::search::plan::Plan;
use crate::store::Decision;

const SHORTEST_TURN: u64 = 1_000_000;
const CONFLICTS_TO_ADOPT: u64 = 10;
const LEAST_WEIGHT: f64 = 0.1;
const MOST_WEIGHT: f64 = 2.0;
/// A rise of the bound has paid if, at that rate, so many turns would close the gap.
const FAIR_TURNS: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Member {
    BranchAndBound,
    Cores,
    Neighbourhoods,
}

#[derive(Clone, Copy, Debug)]
struct Standing {
    member: Member,
    /// It gets work in proportion to this. That of branch and bound is always 1.
    weight: f64,
    /// The work that it has had, each turn over the weight that it had then.
    used: f64,
}

/// With no objective, or where the user has shaped the search, it is just the learner.
#[derive(Debug)]
pub(crate) struct Optimizer {
    pub(crate) learner: ConflictDriven,
    cores: Option<Cores>,
    neighbourhoods: Option<Neighbourhoods>,
    best: Option<Box<[i64]>>,
    standings: Vec<Standing>,
    /// Whose turn it is, the work at which that began and ends, and whether it has paid.
    current: usize,
    turn: (u64, u64),
    has_paid: bool,
    /// The bound on the cost, after the last turn of the cores.
    least: Minimand,
}

impl Optimizer {
    pub(crate) fn new(mut learner: ConflictDriven, plan: &Plan) -> Self {
        let is_free = plan.may_probe() && learner.may_probe && plan.objective.is_some();
        let cores = learner.cost_terms.take().zip(learner.cost_side()).filter(|_| is_free);
        let cores = cores.and_then(|(terms, cost)| Cores::new(terms, cost));
        let suggested =
            Vec::from_iter(plan.phases.iter().flat_map(|it| it.iter()).map(|it| it.index()));
        let shown = (0..learner.variables.len())
            .filter(|&index| plan.projection.as_ref().is_none_or(|it| it[index]));
        let mut decided = if suggested.is_empty() { shown.collect() } else { suggested };
        decided.retain(|&index| {
            let (low, high) = learner.variables[index].bounds(&learner.engine.trail);
            low < high && learner.objective.is_some_and(|it| it.0.var.index() != index)
        });
        let neighbourhoods = Neighbourhoods::new(decided, plan.seed).filter(|_| is_free);
        let members = [
            (Member::BranchAndBound, true),
            (Member::Cores, cores.is_some()),
            (Member::Neighbourhoods, neighbourhoods.is_some()),
        ];
        let standing = |(member, _)| Standing { member, weight: 1.0, used: 0.0 };
        let standings = members.into_iter().filter(|it| it.1).map(standing).collect();
        Self {
            learner,
            cores,
            neighbourhoods,
            best: None,
            standings,
            current: 0,
            turn: (0, SHORTEST_TURN),
            has_paid: false,
            least: Minimand::MIN,
        }
    }

    /// From now on, only a lower cost than this solution's will do.
    pub(crate) fn beat(&mut self, cost: Minimand, solution: &Solution) {
        self.learner.beat(cost);
        self.best = Some(solution.values.clone());
        self.cores
            .iter_mut()
            .filter(|_| self.standings[self.current].member == Member::Cores)
            .for_each(|it| it.state_objective(&mut self.learner));
    }

    /// The same for another search's solution. It first finds that for itself, to be guided by it.
    pub(crate) fn adopt(&mut self, cost: Minimand, solution: &Solution) -> Result<(), StopReason> {
        let learner = &mut self.learner;
        let each = learner.variables.iter().zip(&solution.values);
        let facts = each
            .flat_map(|(own, &value)| own.facts(Decision::Equal(value), &learner.engine.values));
        learner.try_briefly(facts.flatten().collect(), CONFLICTS_TO_ADOPT)?;
        self.beat(cost, solution);
        Ok(())
    }

    /// As the learner's own [`advance`](ConflictDriven::advance).
    pub(crate) fn advance(&mut self, until: u64) -> Result<Verdict, StopReason> {
        if self.standings.len() == 1 {
            return self.learner.advance(until);
        }
        loop {
            let (learner, end) = (&mut self.learner, self.turn.1);
            let verdict = match (
                self.standings[self.current].member,
                &mut self.cores,
                &mut self.neighbourhoods,
                &self.best,
            ) {
                (Member::Cores, Some(cores), ..) => cores.advance(learner, end)?,
                (Member::Neighbourhoods, _, Some(it), Some(best)) => {
                    it.advance(learner, best, end)?
                }
                _ => learner.advance(end.min(until))?,
            };
            self.has_paid |= verdict == Verdict::Solution;
            if verdict != Verdict::OutOfWork {
                return Ok(verdict);
            } else if self.learner.engine.work >= end {
                self.pass_turn();
            }
            if self.learner.engine.work >= until {
                return Ok(verdict);
            }
        }
    }

    /// Gives a member, by its place among those that apply, a long first turn.
    #[cfg(test)]
    pub(super) fn start_with(&mut self, member: usize) {
        (self.current, self.turn.1) = (member % self.standings.len(), 20 * SHORTEST_TURN);
    }

    fn pass_turn(&mut self) {
        if let Some(cores) =
            self.cores.as_mut().filter(|_| self.standings[self.current].member == Member::Cores)
        {
            cores.state_objective(&mut self.learner);
            let (least, greatest) = self.learner.costs().unwrap_or_default();
            let rise = least.abs_diff(std::mem::replace(&mut self.least, least));

            self.has_paid |= rise.saturating_mul(FAIR_TURNS) >= greatest.abs_diff(least);
        }
        let (work, standing) = (self.learner.engine.work, &mut self.standings[self.current]);
        standing.used += (work - self.turn.0) as f64 / standing.weight;
        if standing.member != Member::BranchAndBound {
            standing.weight = if self.has_paid {
                (2.0 * standing.weight).min(MOST_WEIGHT)
            } else {
                (standing.weight * 0.6).max(LEAST_WEIGHT)
            };
        }
        let neediest = (0..self.standings.len())
            .min_by(|&a, &b| self.standings[a].used.total_cmp(&self.standings[b].used));
        (self.current, self.has_paid) = (neediest.unwrap_or(0), false);
        self.turn = (work, work + SHORTEST_TURN.max(work / 24));
    }
}

//! The learner as a portfolio: its *members* take turns on one engine, so each has the others' clauses.
//! Turns go to whichever has lately paid.

use std::sync::Arc;

use super::cores::Cores;
use super::neighbourhoods::Neighbourhoods;
use super::rerouting::Rerouting;
use super::sharing::Outbox;
use super::{ConflictDriven, Verdict};
use crate::learning::{Extent, Fact, Lit, Relaxation};
use crate::propagation::limits::StopReason;
use crate::search::Solution;
use crate::search::objective::Minimand;
use crate::search::plan::Plan;
use crate::search::scoreboard::Scoreboard;
use crate::store::Decision;

const SHORTEST_TURN: u64 = 1_000_000;
const CONFLICTS_TO_ADOPT: u64 = 10;
/// A rise of the bound has paid if, at that rate, so many turns would close the gap.
const FAIR_TURNS: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Member {
    Activity,
    Probing,
    Cores,
    Neighbourhoods,
    Routes,
    Relaxation(Extent),
}

impl Member {
    fn name(self) -> &'static str {
        match self {
            Self::Activity => "activity",
            Self::Routes => "routes",
            Self::Probing => "probing",
            Self::Cores => "cores",
            Self::Neighbourhoods => "neighbourhoods",
            Self::Relaxation(Extent::Sums) => "sums",
            Self::Relaxation(Extent::Everything) => "relaxation",
        }
    }

    /// Its least weight, its first and its greatest.
    fn weights(self) -> [f64; 3] {
        match self {
            Self::Activity => [1.0; 3],
            Self::Routes => [0.1, 2.0, 8.0],
            Self::Probing => [0.1, 0.5, 1.0],
            Self::Cores => [0.1, 1.0, 2.0],
            Self::Neighbourhoods => [0.3, 1.0, 6.0],
            Self::Relaxation(_) => [0.03, 0.5, 4.0],
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Standing {
    member: Member,
    /// It gets work in proportion to this.
    weight: f64,
    /// The work that it has had, each turn over the weight that it had then.
    used: f64,
}

/// How things stood when a turn began.
#[derive(Clone, Copy, Debug, Default)]
struct Turn {
    began_at: u64,
    ends_at: u64,
    conflicts: u64,
    least: Option<Minimand>,
    has_solution: bool,
    /// The member has nothing more to do.
    is_last: bool,
}

/// Where the user has shaped the search, it is just the learner.
#[derive(Debug)]
pub(crate) struct Optimizer {
    pub(crate) learner: ConflictDriven,
    cores: Option<Cores>,
    neighbourhoods: Option<Neighbourhoods>,
    rerouting: Option<Rerouting>,
    /// One of each extent, built for its first turn.
    relaxations: [Option<Box<Relaxation>>; 2],
    /// The next Boolean to probe.
    probed: usize,
    best: Option<Solution>,
    /// With the seed, until it has been tried.
    hint: Option<(Arc<[Option<i64>]>, u64)>,
    scoreboard: Option<Arc<Scoreboard>>,
    standings: Vec<Standing>,
    current: usize,
    turn: Turn,
    /// Who found the latest solution.
    pub(crate) finder: &'static str,
}

impl Optimizer {
    pub(crate) fn new(learner: ConflictDriven, plan: &Plan) -> Self {
        let is_free = plan.may_probe() && learner.may_probe;
        let optimizes = is_free && plan.objective.is_some();
        let cores = learner.cost_terms.clone().zip(learner.cost_side()).filter(|_| optimizes);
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
        let neighbourhoods =
            optimizes.then(|| Neighbourhoods::new(decided, &learner, plan)).flatten();
        let rerouting = optimizes.then(|| Rerouting::new(&learner, plan.seed)).flatten();
        let members = [
            (Member::Activity, true),
            (Member::Routes, rerouting.is_some()),
            (Member::Relaxation(Extent::Sums), is_free),
            (Member::Relaxation(Extent::Everything), is_free),
            (Member::Probing, is_free),
            (Member::Cores, cores.is_some()),
            (Member::Neighbourhoods, neighbourhoods.is_some()),
        ];
        let standing =
            |(member, _): (Member, _)| Standing { member, weight: member.weights()[1], used: 0.0 };
        let shortest_turn = learner.problem.paced(SHORTEST_TURN);
        Self {
            learner,
            cores,
            neighbourhoods,
            rerouting,
            relaxations: [None, None],
            probed: 0,
            best: None,
            hint: plan.hint.clone().map(|it| (it, plan.seed)).filter(|_| plan.observer.is_none()),
            scoreboard: plan.scoreboard.clone(),
            standings: members.into_iter().filter(|it| it.1).map(standing).collect(),
            current: 0,
            turn: Turn { ends_at: shortest_turn, ..Turn::default() },
            finder: Member::Activity.name(),
        }
    }

    /// As one of several on as many threads, it leaves some members to the others, and starts elsewhere.
    pub(crate) fn take_seat(&mut self, number: usize) {
        let left_out: &[Member] = if number.is_multiple_of(2) {
            &[Member::Neighbourhoods]
        } else {
            &[
                Member::Cores,
                Member::Relaxation(Extent::Sums),
                Member::Relaxation(Extent::Everything),
            ]
        };
        self.standings.retain(|it| !left_out.contains(&it.member));
        self.learner.outbox = Some(Outbox::new(&self.learner.engine));
        self.learner.runs.take_seat(number);
        let mut rng = fastrand::Rng::with_seed(number as u64);
        for boolean in (0..self.learner.engine.trail.booleans()).filter(|_| number > 1) {
            self.learner.activity.prefer(Lit::new(boolean, rng.u8(..8) == 0));
        }
    }

    /// Its new nogoods, for the others.
    pub(crate) fn export(&mut self) -> Vec<Box<[Fact]>> {
        let Some(outbox) = &mut self.learner.outbox else { return Vec::new() };
        let nogoods = outbox.empty(&self.learner.engine);
        #[cfg(test)]
        let nogoods = self.learner.with_planted_fault(nogoods);
        nogoods
    }

    pub(crate) fn import(&mut self, nogoods: &[Box<[Fact]>]) {
        for nogood in nogoods {
            self.learner.backjump(0);
            self.learner.analysis.import(&mut self.learner.engine, nogood);
        }
    }

    fn least_cost(&self) -> Option<Minimand> {
        self.learner.root_costs().map(|it| it.0)
    }

    fn member(&self) -> Member {
        self.standings[self.current].member
    }

    /// From now on, only a lower cost than this solution's will do.
    pub(crate) fn beat(&mut self, cost: Minimand, solution: &Solution) {
        self.learner.beat(cost);
        self.best = Some(solution.clone());
        self.state_cores();
    }

    fn state_cores(&mut self) {
        if let (Member::Cores, Some(cores)) = (self.standings[self.current].member, &mut self.cores)
        {
            cores.state_objective(&mut self.learner);
        }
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
        if let Some((hint, seed)) = self.hint.take()
            && let verdict @ (Verdict::Solution | Verdict::Refuted) =
                self.learner.repair(&hint, seed)?
        {
            self.finder = "the hint";
            return Ok(verdict);
        }
        loop {
            self.finder = self.member().name();
            #[cfg(test)]
            self.learner.watch_turn_of(self.finder);
            let verdict = self.run_member(until)?;
            self.turn.has_solution |= verdict == Verdict::Solution;
            if verdict != Verdict::OutOfWork {
                return Ok(verdict);
            } else if self.learner.engine.work >= self.turn.ends_at || self.turn.is_last {
                self.pass_turn();
            }
            if self.learner.engine.work >= until {
                return Ok(verdict);
            }
        }
    }

    fn run_member(&mut self, until: u64) -> Result<Verdict, StopReason> {
        let (member, learner, end) = (self.member(), &mut self.learner, self.turn.ends_at);
        match (member, &mut self.cores, &mut self.neighbourhoods, &self.best) {
            (Member::Probing, ..) => {
                let verdict = learner.probe_booleans(&mut self.probed, end);
                self.turn.is_last = learner.engine.work < end;
                verdict
            }
            (Member::Routes, ..) => self
                .rerouting
                .as_mut()
                .map_or(Ok(Verdict::OutOfWork), |it| it.advance(learner, end)),
            (Member::Cores, Some(cores), ..) => cores.advance(learner, end),
            (Member::Neighbourhoods, _, Some(it), Some(best)) => it.advance(learner, best, end),
            (Member::Relaxation(extent), ..) => {
                let own = &mut self.relaxations[extent as usize];
                let verdict = learner.advance_relaxing(own, extent, end.min(until));
                self.turn.is_last = own.is_none();
                verdict
            }
            _ => learner.advance(end.min(until)),
        }
    }

    /// Gives a member a long first turn, if it is one of them.
    #[cfg(test)]
    pub(super) fn start_with(&mut self, member: Member) {
        self.current = self.standings.iter().position(|it| it.member == member).unwrap_or(0);
        self.begin_turn();
        self.turn.ends_at += 20 * SHORTEST_TURN;
    }

    fn has_paid(&mut self) -> bool {
        let (least, conflicts) =
            (self.least_cost(), self.learner.statistics.conflicts - self.turn.conflicts);
        let rise = least.zip(self.turn.least).map_or(0, |(now, before)| now.abs_diff(before));
        let gap = self.learner.root_costs().map_or(u64::MAX, |(least, most)| most.abs_diff(least));
        let is_closing = rise > 0 && rise.saturating_mul(FAIR_TURNS) >= gap;
        // A relaxation pays if it finds half as large a share of the conflicts as it takes of the work.
        let work = self.learner.engine.work - self.turn.began_at;
        let mut accounts =
            self.relaxations.iter_mut().flatten().map(|it| std::mem::take(&mut it.account));
        let is_earning = accounts.any(|it| {
            let due = 0.5 * it.work as f64 / work.max(1) as f64 + 0.03;
            it.conflicts as f64 > due * conflicts as f64 + 2.0
        });
        let is_promising = self.member() == Member::Routes
            && self.rerouting.as_ref().is_some_and(Rerouting::is_promising);
        self.turn.has_solution || is_closing || is_earning || is_promising
    }

    fn pass_turn(&mut self) {
        self.state_cores();
        if let Some((scoreboard, least)) = self.scoreboard.as_ref().zip(self.least_cost()) {
            scoreboard.note_bound(least, self.member().name());
        }
        let has_paid = self.has_paid();
        let standing = &mut self.standings[self.current];
        standing.used += (self.learner.engine.work - self.turn.began_at) as f64 / standing.weight;
        let [least, _, most] = standing.member.weights();
        standing.weight = (standing.weight * if has_paid { 2.0 } else { 0.6 }).clamp(least, most);
        if self.turn.is_last {
            self.standings.remove(self.current);
        }
        let used = |it: &usize| self.standings[*it].used;
        self.current =
            (0..self.standings.len()).min_by(|a, b| used(a).total_cmp(&used(b))).unwrap_or(0);
        self.begin_turn();
    }

    fn begin_turn(&mut self) {
        if let Member::Relaxation(_) = self.member() {
            self.learner.backjump(0);
        }

        let (began_at, conflicts) = (self.learner.engine.work, self.learner.statistics.conflicts);
        let ends_at = began_at + self.learner.problem.paced(SHORTEST_TURN).max(began_at / 24);
        self.turn =
            Turn { began_at, ends_at, conflicts, least: self.least_cost(), ..Turn::default() };
    }
}

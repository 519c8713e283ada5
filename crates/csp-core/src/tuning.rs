//! The numbers that decide who gets work. No value here can change an answer.
//!
//! They were set by racing, on the instances that `docs/performance.md` describes. A build with the feature
//! `tuning` reads other values from the environment, so that any benchmark can vary them:
//! `CSP_TUNING="head_start=500000,cores=0.1:1:4"`. Work is in the units of a
//! [budget](crate::propagation::budget), of which a million take a few milliseconds.

/// Declares each field with its value, and the way to set it by name.
macro_rules! tuning {
    ($($(#[$doc:meta])* $name:ident: $kind:ty = $value:expr,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Tuning {
            $($(#[$doc])* pub(crate) $name: $kind,)*
        }

        impl Tuning {
            pub(crate) const DEFAULT: Self = Self { $($name: $value,)* };

            /// `None` if there is no such field, or the text is no value for it.
            #[cfg(any(test, feature = "tuning"))]
            fn set(&mut self, name: &str, text: &str) -> Option<()> {
                match name {
                    $(stringify!($name) => self.$name = text.parse().ok()?,)*
                    _ => return None,
                }
                Some(())
            }
        }
    };
}

tuning! {
    // The workers of one thread.

    /// A worker returns after this much work, so that a caller can pause. It is long enough to cost nothing.
    step: u64 = 20_000,
    /// Depth-first search has this much work to itself, and more for each constraint, since building the
    /// learner costs about as much.
    head_start: u64 = 2_000_000,
    head_start_per_constraint: u64 = 500,
    /// Building the engines takes about this much work for each variable that a constraint names.
    work_to_build_a_mention: u64 = 300,
    /// With more of those mentions, an optimisation starts with local search. Any search
    /// starts with local search if tasks, routes or packing alone come to more than the second.
    large_model: u64 = 20_000,
    large_plan: u64 = 20_000,
    /// With more than this, column generation comes even before local search.
    huge_model: u64 = 1_500_000,
    /// Otherwise local search joins the optimisation of a plan after this many head starts, by when the engines have
    /// finished an easy one.
    wait_for_moves: u64 = 8,
    /// It joins any other search only after this many times the work of a head start and of building the engines. Most such
    /// models are puzzles, where it seldom helps.
    wait_for_local_search: u64 = 20,
    /// A turn is long enough to refill the caches, and grows to this part of all the work so far.
    shortest_turn: u64 = 500_000,
    turns_in_all_work: u64 = 64,
    /// Checking a solution takes about this much work for each variable that a constraint names.
    work_to_check_a_mention: u64 = 20,
    /// A worker that proposes solutions searches for this many times as long between two.
    work_per_check: u64 = 10,
    /// With more constraints, a better solution waits until the search has done as much work as checking it
    /// will take, since the next may make that needless.
    few_constraints: usize = 500,
    /// Learners on several threads exchange clauses after this much work.
    between_exchanges: u64 = 1_000_000,

    /// The learner's share beside depth-first search, by how many decisions had no part in its recent conflicts.
    /// Those are what depth-first search would try again for nothing. With two or more, little is left to that.
    learner_share: f64 = 0.94,
    /// With under one, in a free search. The learner's strategies still have more than its jumps to offer.
    learner_share_without_jumps: f64 = 0.75,
    /// With under two, and with under one, where both follow the user's orders.
    guided_share_with_short_jumps: f64 = 0.5,
    guided_share_without_jumps: f64 = 0.03,

    /// A worker that needs no engine is promising for this much work, and until it has had this many times the
    /// work at which it last found a solution or a bound.
    proposer_first_work: u64 = 20_000_000,
    proposer_patience: u64 = 6,
    /// Its share while it is promising, and afterwards, when the engines are needed for the proof.
    promising_share: f64 = 0.75,
    unpromising_share: f64 = 0.23,
    /// A unit of local search's work takes longer than most, so it asks for less than that.
    unpromising_local_share: f64 = 0.15,
    /// It gives up this part of that where the relaxation is at its most promising.
    part_ceded_to_relaxation: f64 = 0.7,
    /// The least share of local search on a model that is not mostly structure.
    least_local_share: f64 = 0.02,
    /// Local search or neighbourhood search gets this much more while it alone finds better solutions.
    share_for_gains: f64 = 0.55,

    /// The learner gives up to this part of its work to finishing what other workers could not. The part halves with each
    /// draft that leads to nothing.
    share_of_drafts: f64 = 0.4,

    /// Neighbourhood search waits for this much more work than the learner does.
    wait_for_neighbourhoods: u64 = 3_000_000,
    /// It pays again after long pauses, so it keeps a fair share. It gets the second too while solutions are fresh.
    least_neighbourhoods_share: f64 = 0.06,
    fresh_neighbourhoods_share: f64 = 0.1,
    /// A try in place ends at this work, or at this many times the work of making its assumptions if that is more.
    least_work_for_a_try: u64 = 2_000_000,
    search_for_assuming: u64 = 5,
    /// A neighbourhood that is searched as a model of its own gets at least this much work.
    least_work_for_a_subproblem: u64 = 2_000_000,
    /// RINS gets this many times as much more, where the relaxation is at its most promising.
    effort_of_promising_rins: f64 = 4.0,
    /// A thread's favourite worker leaves the others this part of what it would.
    part_left_by_a_favourite: f64 = 0.2,
    /// The names of workers and strategies that no thread runs, with `+` between them. It is for trials.
    left_out: Names = Names(""),

    // The learner's strategies.

    /// A turn is long enough for some hundred conflicts, and grows to this part of the learner's work so far.
    shortest_strategy_turn: u64 = 1_000_000,
    strategy_turns_in_all_work: u64 = 24,
    /// A strategy's weight is multiplied by one of these after each turn, as that has paid or not. So one turn
    /// that pays in every two or three keeps the weight level.
    reward: f64 = 2.0,
    penalty: f64 = 0.6,
    /// A strategy's promise counts for this much less after each turn without a solution.
    fading_of_trust: f64 = 0.75,
    /// A rise of the bound has paid if, at that rate, so many turns would close the gap.
    turns_to_close_the_gap: u64 = 32,
    /// The plain search is the unit of the other weights. It never fades, since most proofs are its work.
    activity: Weights = Weights { least: 1.0, first: 1.0, most: 1.0 },
    /// A linear program is slow at each node, so one that does not pay must fade furthest.
    relaxation: Weights = Weights { least: 0.03, first: 0.5, most: 4.0 },
    /// Probing finds no solutions, and ends by itself.
    probing: Weights = Weights { least: 0.1, first: 0.5, most: 1.0 },
    cores: Weights = Weights { least: 0.1, first: 1.0, most: 2.0 },
    shaving: Weights = Weights { least: 0.05, first: 0.3, most: 2.0 },
    /// In place of those, for a thread's favourite. Even so, one that never pays leaves half to the plain search.
    favourite: Weights = Weights { least: 1.0, first: 8.0, most: 32.0 },

    // The learner's runs and clauses.

    /// A focused run ends after the first of these conflicts if its clauses are worse than usual by the
    /// factor, and otherwise after the second.
    shortest_focused_run: u64 = 20,
    longest_focused_run: u64 = 1000,
    worse_glue: f64 = 1.1,
    /// The unit of the Luby sequence, for the conflicts of any other run.
    shortest_run: u64 = 100,
    /// The same for a run with a relaxation, whose every restart has to solve that again.
    shortest_relaxed_run: u64 = 100,
    /// The weight of stable runs, where that of focused ones is 1.
    stable_weight: f64 = 0.6,
    /// The weight of suggested runs is 1 after a better solution. It fades by this factor with each run that
    /// finds none, down to the least.
    suggestions_fading: f64 = 0.9,
    least_suggestions_weight: f64 = 0.2,
    /// A mode goes on until it has had this many times its due, so spells grow with the search.
    spell: f64 = 1.2,
    /// Clauses are first deleted when this many have been learnt.
    first_clause_limit: u64 = 2000,

    // Questions that take many searches.

    /// A trial of `explain` that need not succeed gives up after this much work, or as much as all before it.
    explain_patience: u64 = 20_000_000,
}

/// A strategy gets work in proportion to its weight, which moves between the least and the most.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Weights {
    pub(crate) least: f64,
    pub(crate) first: f64,
    pub(crate) most: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Names(&'static str);

impl Names {
    pub(crate) fn has(self, name: &str) -> bool {
        self.0.split('+').any(|own| own == name)
    }
}

impl Tuning {
    /// The work that depth-first search has to itself, on a model of so many constraints.
    pub(crate) fn wait_for_learner(&self, constraints: usize) -> u64 {
        self.head_start + self.head_start_per_constraint * constraints as u64
    }

    /// The length of a strategy's turn after so much work.
    pub(crate) fn strategy_turn(&self, work_so_far: u64) -> u64 {
        self.shortest_strategy_turn.max(work_so_far / self.strategy_turns_in_all_work)
    }

    /// A weight after a turn.
    pub(crate) fn next_weight(&self, weight: f64, limits: Weights, has_paid: bool) -> f64 {
        let factor = if has_paid { self.reward } else { self.penalty };
        (weight * factor).clamp(limits.least, limits.most)
    }

    /// The length of a turn after so much work. Turns grow, so that changing workers costs ever less.
    pub(crate) fn whole_turn(&self, work_so_far: u64) -> u64 {
        self.shortest_turn.max(work_so_far / self.turns_in_all_work)
    }

    /// For a worker that needs no engine, after so much work, of which so much came before it last paid.
    pub(crate) fn is_promising(&self, work: u64, paid_at: u64) -> bool {
        work < self.proposer_first_work + self.proposer_patience * paid_at
    }

    #[cfg(not(feature = "tuning"))]
    pub(crate) fn new() -> Self {
        Self::DEFAULT
    }

    #[cfg(feature = "tuning")]
    pub(crate) fn new() -> Self {
        static FROM_ENVIRONMENT: std::sync::LazyLock<Tuning> = std::sync::LazyLock::new(|| {
            Tuning::parse(&std::env::var("CSP_TUNING").unwrap_or_default())
                .unwrap_or_else(|setting| panic!("CSP_TUNING cannot set `{setting}`"))
        });
        *FROM_ENVIRONMENT
    }

    /// The error is the first setting that is wrong.
    #[cfg(any(test, feature = "tuning"))]
    fn parse(settings: &str) -> Result<Self, String> {
        let mut tuning = Self::DEFAULT;
        for setting in settings.split_terminator(',') {
            let (name, text) = setting.split_once('=').ok_or(setting)?;
            tuning.set(name.trim(), text.trim()).ok_or(setting)?;
        }
        Ok(tuning)
    }

    /// With turns, runs and the lives of clauses shorter by a factor, so that a small model meets what
    /// otherwise only a long search does.
    #[cfg(test)]
    pub(crate) fn hastened(mut self, factor: u64) -> Self {
        for length in [
            &mut self.step,
            &mut self.head_start,
            &mut self.head_start_per_constraint,
            &mut self.shortest_turn,
            &mut self.between_exchanges,
            &mut self.shortest_strategy_turn,
            &mut self.shortest_focused_run,
            &mut self.longest_focused_run,
            &mut self.shortest_run,
            &mut self.shortest_relaxed_run,
            &mut self.wait_for_neighbourhoods,
            &mut self.least_work_for_a_subproblem,
            &mut self.first_clause_limit,
            &mut self.explain_patience,
        ] {
            *length = length.div_ceil(factor);
        }
        self
    }
}

#[cfg(any(test, feature = "tuning"))]
impl std::str::FromStr for Names {
    type Err = ();

    /// The text is kept for good, since a tuning is read once.
    fn from_str(text: &str) -> Result<Self, ()> {
        Ok(Self(String::from(text).leak()))
    }
}

/// From `least:first:most`.
#[cfg(any(test, feature = "tuning"))]
impl std::str::FromStr for Weights {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let numbers: Result<Vec<f64>, _> = text.split(':').map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[least, first, most]) if 0.0 < least && least <= most => {
                Ok(Self { least, first, most })
            }
            _ => Err(()),
        }
    }
}

#[test]
fn a_benchmark_can_set_any_number_by_name() {
    let tuning = Tuning::parse("head_start=5, cores=0.1:1:4").unwrap();
    assert_eq!(tuning.head_start, 5);
    assert_eq!(tuning.cores, Weights { least: 0.1, first: 1.0, most: 4.0 });
    assert_eq!(tuning.step, Tuning::DEFAULT.step);
    for wrong in ["head_stop=5", "head_start=-1", "cores=1", "step"] {
        assert_eq!(Tuning::parse(wrong).unwrap_err(), wrong);
    }
}

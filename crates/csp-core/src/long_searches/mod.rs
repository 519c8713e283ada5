//! Searches that are long enough to delete clauses, reuse literals, cut, and share clauses between
//! threads. Each runs under the [watch](crate::watch). `CASES=20000` tries that many hard models,
//! from the seed `FIRST` on.

mod families;
mod moves;
mod plans;
mod symmetry;
mod trial;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use families::Family;
use trial::{TrialQuestion, WatchedTrial};

use crate::watch::{PlantedFault, Sight};

/// A model counts as hard if one of its questions takes this many conflicts.
const HARD: u64 = 1000;
const THREADS: [usize; 4] = [1, 2, 4, 8];
/// Much of a trial runs on one thread.
const MODELS_AT_ONCE: usize = 2;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// What the models have shown so far.
#[derive(Default)]
struct Hunt {
    next_seed: u64,
    seen: BTreeMap<Sight, u64>,
    hard: BTreeMap<Family, u64>,
    failure: Option<String>,
}

impl Hunt {
    /// The seed of another model, until one fails or enough have been hard.
    fn take_seed(&mut self, wanted: u64) -> Option<u64> {
        if self.failure.is_some() || self.hard.values().sum::<u64>() >= wanted {
            return None;
        }
        self.next_seed += 1;
        Some(self.next_seed - 1)
    }
}

fn try_model(seed: u64, hunt: &Mutex<Hunt>) {
    let family = Family::ALL[seed as usize % Family::ALL.len()];
    let threads = THREADS[seed as usize / Family::ALL.len() % THREADS.len()];
    let mut trial = WatchedTrial::new(family, seed);
    let mut most_conflicts = 0;
    for question in TrialQuestion::ALL {
        let asked = catch_unwind(AssertUnwindSafe(|| trial.ask(question, threads)));
        let mut hunt = hunt.lock().unwrap();
        let Ok(counts) = asked else {
            let culprit = trial.culprit();
            hunt.failure = Some(format!(
                "{family:?}, seed {seed}, {question:?} on {threads} threads: {culprit:?}"
            ));
            return;
        };
        for (sight, count) in counts {
            *hunt.seen.entry(sight).or_default() += count;
            if sight == Sight::Conflict {
                most_conflicts = most_conflicts.max(count);
            }
        }
    }
    *hunt.lock().unwrap().hard.entry(family).or_default() += u64::from(most_conflicts >= HARD);
}

#[test]
fn hard_models_agree_with_depth_first_search() {
    let wanted = setting("CASES", 120);
    let hunt = Mutex::new(Hunt { next_seed: setting("FIRST", 0), ..Hunt::default() });
    let take_seed = || hunt.lock().unwrap().take_seed(wanted);
    std::thread::scope(|scope| {
        for _ in 0..MODELS_AT_ONCE {
            scope.spawn(|| {
                while let Some(seed) = take_seed() {
                    try_model(seed, &hunt);
                }
            });
        }
    });

    let Hunt { next_seed, seen, hard, failure } = hunt.into_inner().unwrap();
    assert_eq!(failure, None);
    println!("Up to seed {next_seed}, these were hard: {hard:?}\nThe watch saw: {seen:?}");
    assert!(hard.values().all(|&count| count > 0), "{hard:?}");
    let workers = ["activity", "cores", "probing", "relaxation", "shaving", "sums"];
    let provers = ["depth-first", "cores", "relaxation"];
    let by_workers = workers.map(Sight::Turn).into_iter().chain(provers.map(Sight::Bound));
    let families =
        ["cliques", "covers", "halves", "implied bounds", "rounding", "subtours", "tableau"];
    let cuts = families.map(Sight::Cut);
    for sight in Sight::OF_NO_ONE_WORKER.into_iter().chain(by_workers).chain(cuts) {
        assert!(seen.get(&sight).is_some_and(|&count| count >= 10), "{sight:?} in {seen:?}");
    }
}

/// What the watch names first, in each of some models in which it catches the fault.
fn catches(
    fault: PlantedFault,
    family: Family,
    question: TrialQuestion,
    threads: usize,
) -> Vec<Sight> {
    const WANTED: usize = 3;
    let mut culprits = Vec::new();
    for seed in 0..1000 {
        let mut trial = WatchedTrial::new(family, seed);
        trial.fault = Some(fault);
        if catch_unwind(AssertUnwindSafe(|| trial.ask(question, threads))).is_err() {
            let (sight, _) = trial.culprit().expect("a wrong answer got past the watch");
            culprits.push(*sight);
        }
        if culprits.len() == WANTED {
            println!("{fault:?} was caught {WANTED} times up to seed {seed}");
            return culprits;
        }
    }
    panic!("{fault:?} was caught only as {culprits:?}");
}

#[test]
fn the_watch_names_a_wrong_row() {
    for (question, threads) in [(TrialQuestion::Count, 1), (TrialQuestion::Minimize, 4)] {
        let culprits = catches(PlantedFault::RowTooTight, Family::Equation, question, threads);
        assert_eq!(culprits, [Sight::Row; 3]);
    }
}

#[test]
fn the_watch_names_a_wrong_cut() {
    let culprits = catches(PlantedFault::CutTooDeep, Family::Tour, TrialQuestion::Minimize, 1);
    assert!(culprits.iter().all(|sight| matches!(sight, Sight::Cut(_))), "{culprits:?}");
}

#[test]
fn the_watch_names_a_wrong_shared_clause() {
    let culprits =
        catches(PlantedFault::SharedClauseTooShort, Family::Equation, TrialQuestion::Minimize, 2);
    assert_eq!(culprits, [Sight::SharedClause; 3]);
}

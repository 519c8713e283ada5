//! Searches that are long enough to delete clauses, reuse literals, cut, and share clauses between
//! threads. Each runs under the [watch](crate::watch). `CASES=20000` tries that many hard models,
//! from the seed `FIRST` on.

mod families;
mod trial;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use families::Family;
use trial::{Trial, TrialQuestion};

use crate::watch::{PlantedFault, Sight};

/// A model counts as hard if one of its questions takes this many conflicts.
const HARD: u64 = 1000;
const THREADS: [usize; 3] = [1, 2, 4];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

#[test]
fn hard_models_agree_with_depth_first_search() {
    let wanted = setting("CASES", 120);
    let mut seen = BTreeMap::<Sight, u64>::new();
    let mut hard = BTreeMap::<Family, u64>::new();
    let mut seed = setting("FIRST", 0);
    while hard.values().sum::<u64>() < wanted {
        let family = Family::ALL[seed as usize % Family::ALL.len()];
        let threads = THREADS[seed as usize / Family::ALL.len() % THREADS.len()];
        let mut trial = Trial::new(family, seed);
        let mut most_conflicts = 0;
        for question in TrialQuestion::ALL {
            let Ok(counts) = catch_unwind(AssertUnwindSafe(|| trial.ask(question, threads))) else {
                let culprit = trial.culprit();
                panic!("{family:?}, seed {seed}, {question:?} on {threads} threads: {culprit:?}");
            };
            for (sight, count) in counts {
                *seen.entry(sight).or_default() += count;
                if sight == Sight::Conflict {
                    most_conflicts = most_conflicts.max(count);
                }
            }
        }
        *hard.entry(family).or_default() += u64::from(most_conflicts >= HARD);
        seed += 1;
    }
    println!("Up to seed {seed}, these were hard: {hard:?}\nThe watch saw: {seen:?}");

    assert!(hard.values().all(|&count| count > 0), "{hard:?}");
    let workers =
        ["activity", "cores", "neighbourhoods", "probing", "relaxation", "routes", "sums"];
    let provers = ["depth-first", "cores", "relaxation"];
    let by_workers = workers.map(Sight::Turn).into_iter().chain(provers.map(Sight::Bound));
    for sight in Sight::OF_NO_ONE_WORKER.into_iter().chain(by_workers) {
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
        let mut trial = Trial::new(family, seed);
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
    assert_eq!(
        catches(PlantedFault::CutTooDeep, Family::Tour, TrialQuestion::Minimize, 1),
        [Sight::Cut; 3]
    );
}

#[test]
fn the_watch_names_a_wrong_shared_clause() {
    let culprits =
        catches(PlantedFault::SharedClauseTooShort, Family::Equation, TrialQuestion::Minimize, 2);
    assert_eq!(culprits, [Sight::SharedClause; 3]);
}

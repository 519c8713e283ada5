//! Times some ways to do one task, and prints a row for it.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use csp_core::{Model, Solver};

/// A way that takes more times as long as its rival is a gap.
const WIDEST_GAP: f64 = 3.0;
/// A way is run until it has had this long, and its best time counts.
const TIME_FOR_A_WAY: Duration = Duration::from_millis(60);
/// No search runs for longer.
const LIMIT: Duration = Duration::from_secs(3);

/// What all the ways to do a task must agree on. `None` if a limit has stopped the way.
pub(crate) type Answer = Option<i64>;

pub(crate) struct Way<'a> {
    name: String,
    run: Box<dyn FnMut() -> Answer + 'a>,
}

pub(crate) fn way<'a>(name: impl ToString, run: impl FnMut() -> Answer + 'a) -> Way<'a> {
    Way { name: name.to_string(), run: Box::new(run) }
}

/// The default solver, with the survey's limit.
pub(crate) fn solver(model: &Model) -> Solver {
    model.solver().expect("the model has no mistake").time_limit(LIMIT)
}

#[derive(Debug)]
struct Timed {
    name: String,
    time: Duration,
    answer: Answer,
}

impl Way<'_> {
    fn time(&mut self) -> Timed {
        let began = Instant::now();
        let mut timed = Timed { name: self.name.clone(), time: Duration::MAX, answer: None };
        while began.elapsed() < TIME_FOR_A_WAY {
            let start = Instant::now();
            timed.answer = (self.run)();
            timed.time = timed.time.min(start.elapsed());
        }
        timed
    }
}

pub(crate) struct Survey {
    wanted: String,
    prints_each: bool,
    gaps: usize,
}

impl Survey {
    pub(crate) fn from_arguments() -> Self {
        let arguments = Vec::from_iter(std::env::args().skip(1));
        let wanted = arguments.iter().find(|argument| !argument.starts_with("--"));
        println!("| Task | Slowest | Its time | Beside | Its time | Ratio |");
        println!("|---|---|---|---|---|---|");
        Self {
            wanted: wanted.cloned().unwrap_or_default(),
            prints_each: arguments.iter().any(|argument| argument == "--each"),
            gaps: 0,
        }
    }

    pub(crate) fn wants(&self, task: &str) -> bool {
        task.contains(&self.wanted)
    }

    /// Sets the slowest of some ways beside the quickest.
    pub(crate) fn among<'a>(&mut self, task: &str, ways: impl IntoIterator<Item = Way<'a>>) {
        if !self.wants(task) {
            return;
        }
        let all = Vec::from_iter(ways.into_iter().map(|mut way| way.time()));
        let quickest = all.iter().min_by_key(|timed| timed.time).expect("there is a way");
        self.report(task, &all, quickest);
    }

    /// Sets the slowest of our ways beside a rival, which it may well beat.
    pub(crate) fn against<'a>(
        &mut self,
        task: &str,
        ours: impl IntoIterator<Item = Way<'a>>,
        mut rival: Way<'_>,
    ) {
        if self.wants(task) {
            let ours = Vec::from_iter(ours.into_iter().map(|mut way| way.time()));
            self.report(task, &ours, &rival.time());
        }
    }

    fn report(&mut self, task: &str, ours: &[Timed], rival: &Timed) {
        let mut answers = ours.iter().chain([rival]).filter_map(|timed| timed.answer);
        let first = answers.next();
        assert!(
            answers.all(|answer| Some(answer) == first),
            "the answers differ: {task}: {ours:?}"
        );

        let slowest = ours.iter().max_by_key(|timed| timed.time).expect("there is a way");
        let shown = if self.prints_each { ours } else { std::slice::from_ref(slowest) };
        for timed in shown {
            let ratio = timed.time.div_duration_f64(rival.time);
            let [own, other] = [timed, rival].map(Timed::cells);
            println!("| {task} | {own} | {other} | {ratio:.1} |");
        }
        let is_gap = slowest.time.div_duration_f64(rival.time) > WIDEST_GAP;
        self.gaps += usize::from(is_gap || slowest.answer.is_none());
    }

    pub(crate) fn finish(self) -> ExitCode {
        println!("\n{} tasks have a gap of over {WIDEST_GAP} times.", self.gaps);
        if self.gaps == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

impl Timed {
    fn cells(&self) -> String {
        let unfinished = if self.answer.is_none() { "over " } else { "" };
        format!("{} | {unfinished}{:.1?}", self.name, self.time)
    }
}

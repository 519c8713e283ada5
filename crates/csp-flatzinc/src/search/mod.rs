//! Runs a search, and prints what it finds as MiniZinc expects.

mod compare;
mod compile;
mod hierarchy;
mod log;
mod options;
mod overruling;
mod printer;
mod progress;
mod proof;
mod widening;

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use compile::Compiled;
use csp_core::{Improvement, Solver, Statistics, StopReason};
use log::{Listener, logged};
pub use options::Options;
use printer::Printer;
use progress::{End, Next, Progress};
use widening::Widening;

use crate::diagnostic::{Diagnostic, Result};
use crate::interval::all_closed;
use crate::presolve::bounds::OpenProgram;
use crate::program::{Goal, Program};

/// A compiled [`Program`], ready to run.
#[derive(Debug)]
pub struct Search {
    compiled: Compiled,
    /// There if some variable has no bounds that can be inferred.
    widening: Option<Widening>,
    printer: Printer,
    options: Options,
    listener: Option<Listener>,
    warnings: Vec<Diagnostic>,
}

/// How a search ended. It was complete if there is neither a `stopped` nor an `assumption`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The work that it did.
    pub statistics: Statistics,
    /// Why it ended before it had covered the whole tree, if it did.
    pub stopped: Option<StopReason>,
    /// The bounds that were assumed for an unbounded variable, if it covered the tree within them
    /// and proved nothing of values beyond.
    pub assumption: Option<Diagnostic>,
    /// The best value found, when optimising. Of a `goal_hierarchy`, it is for the first goal.
    pub objective: Option<i64>,
    /// What no solution can beat, as far as that has been proved.
    pub bound: Option<i64>,
}

impl Program {
    /// Builds the model and its solver.
    ///
    /// # Errors
    ///
    /// If a constraint's arithmetic can overflow 64 bits.
    pub fn compile(mut self, options: &Options) -> Result<Search> {
        let warnings = self.give_way_to(options);
        let ready = |compiled: Compiled, widening| {
            let printer = Printer::new(&compiled.translator.program, &compiled.translator.handles);
            Search {
                compiled,
                widening,
                printer,
                options: options.clone(),
                listener: None,
                warnings,
            }
        };
        if self.variables.iter().any(|it| !it.is_bounded) {
            let mut source = OpenProgram::new(self);
            match source.bounds() {
                Ok(bounds) if !all_closed(&bounds) => {
                    let (compiled, widening) = Widening::compile(source, bounds, options)?;
                    return Ok(ready(compiled, Some(widening)));
                }
                Ok(bounds) => source.program.confine(&bounds),
                Err(_) => source.program.is_contradictory = true,
            }
            self = source.program;
        }
        Ok(ready(Compiled::new(self, options)?, None))
    }
}

impl Search {
    /// The annotations that the options overrule. [`Program::warnings`] has those that are ignored
    /// under any options.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// How many objectives there are. The command refuses some flags by this.
    #[doc(hidden)]
    pub fn objective_count(&self) -> usize {
        self.compiled.translator.program.goals().filter_map(Goal::objective).count()
    }

    /// Whether every variable has bounds, given or inferred. The command refuses some flags by this.
    #[doc(hidden)]
    pub fn is_bounded(&self) -> bool {
        self.widening.is_none()
    }

    /// The solver, for instance to attach an observer. With unbounded variables it may search
    /// several times, over ranges that widen.
    pub fn solver_mut(&mut self) -> &mut Solver {
        &mut self.compiled.solver
    }

    /// Calls `log` with each better solution or bound of an optimisation, as soon as it is found.
    pub fn on_improvement(&mut self, log: impl Fn(&Improvement) + Send + Sync + 'static) {
        self.listener = Some(Listener(Arc::new(log)));
    }

    /// Prints the solutions, the verdict, and the statistics if they were asked for.
    ///
    /// Each solution is one write, and only the end is flushed.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn run(&mut self, out: impl Write) -> io::Result<Summary> {
        self.run_with(out, |_| {})
    }

    /// As [`run`](Self::run), and tells `on_improvement` each better value of the objective.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn run_with(
        &mut self,
        out: impl Write,
        on_improvement: impl FnMut(i64),
    ) -> io::Result<Summary> {
        self.run_observed(out, on_improvement, |solver| solver)
    }

    /// As [`run_with`](Self::run_with), and passes the solver of each search through `on_search`,
    /// which can attach a new observer. With [`names`](Options::names), each search includes the
    /// best solution of those before it.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn run_observed(
        &mut self,
        mut out: impl Write,
        mut on_improvement: impl FnMut(i64),
        mut on_search: impl FnMut(Solver) -> Solver,
    ) -> io::Result<Summary> {
        let (options, goal, loaded) = (&self.options, self.compiled.goal(), Instant::now());
        let (log, listener) = (Arc::new(Mutex::new(Vec::new())), self.listener.clone());
        let mut on_search = |solver: Solver| {
            on_search(logged(solver, Arc::clone(&log), listener.clone(), self.widening.is_none()))
        };
        let wants_each = options.all_solutions || options.solution_limit.is_some();
        let goals = self.compiled.goals();
        let mut progress = Progress {
            goal,
            goals: &goals,
            gap_limit: options.gap_limit,
            printer: &mut self.printer,
            out: &mut out,
            on_improvement: &mut on_improvement,
            on_search: &mut on_search,
            prints_each: wants_each || options.intermediate || goal.objective().is_none(),
            last: None,
            statistics: Statistics::default(),
            bound: None,
        };
        let end = match &self.widening {
            Some(widening) => widening.run(&self.compiled.solver, &mut progress)?,
            None => search_once(&self.compiled, options, &mut progress)?,
        };

        let objective = progress.best();
        let Progress { last, prints_each, mut statistics, bound, .. } = progress;
        statistics.elapsed = loaded.elapsed();
        if let Some(best) = last.as_ref().filter(|_| !prints_each) {
            self.printer.print(best, &mut out)?;
        }
        let (stopped, assumption) = match end {
            End::Complete => (None, None),
            End::Stopped(reason) => (Some(reason), None),
            End::Unproved(assumption) => (None, Some(assumption)),
        };
        // A search of assumed ranges bounds nothing beyond them.
        let is_complete = stopped.is_none() && assumption.is_none();
        let bound = if is_complete { objective } else { bound.filter(|_| self.widening.is_none()) };
        let summary = Summary { statistics, stopped, assumption, objective, bound };
        let mut ending = summary.verdict(last.is_some());
        if options.statistics {
            ending += &summary.statistics_lines(
                loaded.duration_since(options.started).as_secs_f64(),
                &log.lock().unwrap_or_else(PoisonError::into_inner),
            );
        }
        out.write_all(ending.as_bytes())?;
        out.flush().map(|()| summary)
    }
}

fn search_once(
    compiled: &Compiled,
    options: &Options,
    progress: &mut Progress<'_>,
) -> io::Result<End> {
    let mut solver = options.timed(compiled.solver.clone());
    if let Some(limit) = options.most_solutions(progress.goal) {
        solver = solver.solution_limit(limit);
    }
    let stopped =
        progress.search(solver, |progress, it| progress.accept(it).map(Next::Continue))?;
    let may_have_more = matches!(progress.goal, Goal::Satisfy)
        && progress.last.is_some()
        && !compiled.tells_outputs_apart;
    Ok(stopped
        .or(may_have_more.then_some(StopReason::SolutionLimit))
        .map_or(End::Complete, End::Stopped))
}

impl Summary {
    fn verdict(&self, has_solution: bool) -> String {
        let caveat = self.assumption.as_ref().map(|it| format!("% warning: {}\n", it.message()));
        caveat.unwrap_or_default()
            + match (self.stopped.is_none() && self.assumption.is_none(), has_solution) {
                (true, true) => "==========\n",
                (true, false) => "=====UNSATISFIABLE=====\n",
                (false, true) => "",
                (false, false) => "=====UNKNOWN=====\n",
            }
    }

    fn statistics_lines(&self, seconds_to_load: f64, log: &[Improvement]) -> String {
        let shown = |value: Option<i64>| value.map_or("-".into(), |it| it.to_string());
        let it = &self.statistics;
        let figures = [
            ("initTime", format!("{seconds_to_load:.6}")),
            ("solveTime", format!("{:.6}", it.elapsed.as_secs_f64())),
            ("solutions", it.solutions.to_string()),
            ("nodes", it.decisions.to_string()),
            ("failures", it.failures.to_string()),
            ("restarts", it.restarts.to_string()),
            ("conflicts", it.conflicts.to_string()),
            ("nogoods", it.learnt_clauses.to_string()),
            ("backjumps", it.backjumps.to_string()),
            ("propagations", it.propagations.to_string()),
            ("peakDepth", it.peak_depth.to_string()),
        ];
        let of_optimization = [("objective", self.objective), ("objectiveBound", self.bound)];
        let figures = figures.into_iter().chain(
            of_optimization.into_iter().filter_map(|(name, it)| Some((name, it?.to_string()))),
        );
        let entries = log.iter().map(|it| {
            format!(
                "{:.3} {} {} {}",
                it.elapsed.as_secs_f64(),
                shown(it.best),
                shown(it.bound),
                it.finder
            )
        });
        let figures = figures.chain(
            (!log.is_empty()).then(|| ("log", format!("{:?}", Vec::from_iter(entries).join("; ")))),
        );
        let lines = figures.map(|(name, figure)| format!("%%%mzn-stat: {name}={figure}\n"));
        lines.collect::<String>() + "%%%mzn-stat-end\n"
    }
}

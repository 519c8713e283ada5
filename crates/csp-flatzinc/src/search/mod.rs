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
mod summary;
mod widening;

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Instant;

use compile::CompiledProgram;
use csp_core::{Improvement, Solver, Statistics, StopReason, Workers};
use log::{ImprovementLog, Listener};
pub use options::Options;
use printer::SolutionPrinter;
use progress::{Next, RunEnd, RunProgress};
pub use summary::Summary;
use widening::Widening;

use crate::diagnostic::{Diagnostic, Result};
use crate::interval::all_closed;
use crate::presolve::bounds::{Contradiction, OpenProgram};
use crate::program::{Program, SolveGoal};

/// A compiled [`Program`], ready to run.
#[derive(Debug)]
pub struct Search {
    compiled: CompiledProgram,
    /// `Some` if some variable has no bounds that can be inferred.
    widening: Option<Widening>,
    printer: SolutionPrinter,
    options: Options,
    listener: Option<Listener>,
    on_workers: Option<fn(&Workers)>,
    warnings: Vec<Diagnostic>,
}

impl Program {
    /// Builds the model and its solver.
    ///
    /// # Errors
    ///
    /// If a constraint's arithmetic can overflow 64 bits.
    pub fn compile(mut self, options: &Options) -> Result<Search> {
        let warnings = self.give_way_to(options);
        if self.variables.iter().any(|variable| !variable.is_bounded) {
            let mut source = OpenProgram::new(self);
            match source.bounds() {
                Ok(bounds) if all_closed(&bounds) => source.program.confine(&bounds),
                Ok(bounds) => {
                    let widening = Widening::compile(source, bounds, options)?;
                    let compiled = widening.compiled().clone();
                    return Ok(Search::new(compiled, Some(widening), options, warnings));
                }
                Err(Contradiction) => source.program.is_contradictory = true,
            }
            self = source.program;
        }
        crate::presolve::distances::state_directly(&mut self);
        let compiled = CompiledProgram::new(self, options)?;
        Ok(Search::new(compiled, None, options, warnings))
    }
}

impl Search {
    fn new(
        compiled: CompiledProgram,
        widening: Option<Widening>,
        options: &Options,
        warnings: Vec<Diagnostic>,
    ) -> Self {
        let printer =
            SolutionPrinter::new(&compiled.translator.program, &compiled.translator.handles);
        Self {
            compiled,
            widening,
            printer,
            options: options.clone(),
            listener: None,
            on_workers: None,
            warnings,
        }
    }

    /// The annotations that the options overrule. [`Program::warnings`] has those that are ignored
    /// under any options.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// How many objectives there are. The command refuses some flags by this.
    #[doc(hidden)]
    pub fn objective_count(&self) -> usize {
        self.compiled.translator.program.goals().filter_map(SolveGoal::objective).count()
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
        self.listener = Some(Listener { callback: Arc::new(log) });
    }

    /// Has each run tell the workers of its first search, before that starts. It is for the command's `-v`.
    #[doc(hidden)]
    pub fn on_workers(&mut self, tell: fn(&Workers)) {
        self.on_workers = Some(tell);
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
        self.run_and_print(&mut out, &mut on_improvement, &mut on_search)
    }

    /// The body of every `run`, with no type parameters so that it is compiled once.
    fn run_and_print(
        &mut self,
        out: &mut dyn Write,
        on_improvement: &mut dyn FnMut(i64),
        on_search: &mut dyn FnMut(Solver) -> Solver,
    ) -> io::Result<Summary> {
        let loaded = Instant::now();
        let options = &self.options;
        let is_bounded = self.is_bounded();
        let log = ImprovementLog::new(self.listener.clone());

        let wants_each = options.all_solutions || options.solution_limit.is_some();
        let goal = self.compiled.goal();
        let goals = self.compiled.goals();
        let mut progress = RunProgress {
            goal,
            goals: &goals,
            printer: &mut self.printer,
            out,
            on_improvement,
            on_search: &mut |solver| on_search(log.attach(solver, is_bounded)),
            on_workers: self.on_workers,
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
        let RunProgress { last, prints_each, mut statistics, bound, .. } = progress;
        statistics.elapsed = loaded.elapsed();
        if !prints_each && let Some(best) = &last {
            self.printer.print(best, out)?;
        }

        let bound = match end {
            RunEnd::Complete => objective,
            _ if is_bounded => bound,
            // A search of assumed ranges bounds nothing beyond them.
            _ => None,
        };
        let (stopped, assumption) = match end {
            RunEnd::Complete => (None, None),
            RunEnd::Stopped(reason) => (Some(reason), None),
            RunEnd::Unproved(assumption) => (None, Some(assumption)),
        };
        let summary = Summary { statistics, stopped, assumption, objective, bound };

        let mut ending = summary.verdict(last.is_some());
        if options.statistics {
            let loading_time = loaded.duration_since(options.started);
            ending += &summary.statistics_lines(loading_time, &log.entries());
        }
        out.write_all(ending.as_bytes())?;
        out.flush()?;
        Ok(summary)
    }
}

/// Searches a program whose variables all have bounds.
fn search_once(
    compiled: &CompiledProgram,
    options: &Options,
    progress: &mut RunProgress<'_>,
) -> io::Result<RunEnd> {
    let mut solver = options.timed(compiled.solver.clone());
    if let Some(limit) = options.most_solutions(progress.goal) {
        solver = solver.solution_limit(limit);
    }
    let stopped = progress.search(solver, |progress, solution| {
        progress.accept(solution)?;
        Ok(Next::Continue(()))
    })?;
    if let Some(reason) = stopped {
        return Ok(RunEnd::Stopped(reason));
    }

    let may_have_more = matches!(progress.goal, SolveGoal::Satisfy)
        && progress.last.is_some()
        && !compiled.tells_outputs_apart;
    Ok(if may_have_more { RunEnd::Stopped(StopReason::SolutionLimit) } else { RunEnd::Complete })
}

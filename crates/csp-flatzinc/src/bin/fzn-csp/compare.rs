//! `--compare`: many searches of one model, as a table, JSON or a plot.

use std::time::Duration;

use clap::{Args, ValueEnum};
use csp_core::compare::{Comparison, Plot};
use csp_core::heuristics::{NamedValueOrder, NamedVariableOrder};
use csp_core::{Learning, Propagation, Solver};
use csp_flatzinc::{Options, Search};

use crate::search_flags::SearchFlags;

/// The time for each search if `-t` gives none. The limit is short, since a comparison has many.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum ReportFormat {
    Table,
    Json,
    Svg,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Comparing")]
pub(crate) struct CompareArguments {
    /// Search in many ways, and print the effort of each. --propagation, --traversal, --var and
    /// --value then take lists with commas, for a row of each combination. -t is for each search,
    /// 2 s by default
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "table", ignore_case = true, conflicts_with = "tree")]
    pub(crate) compare: Option<ReportFormat>,

    /// Run each row with this many seeds, from -r on, and show the median and the spread
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(1..))]
    pub(crate) seeds: Option<u16>,
}

impl CompareArguments {
    pub(crate) fn comparison(
        &self,
        search: &Search,
        flags: &SearchFlags,
        options: &Options,
    ) -> Result<Comparison, String> {
        let comparison = search.comparison(|solver| {
            // A plain run's learner would take turns, and hide what the orders do.
            let solver = solver.learning(options.learning);
            rows(&solver.time_limit(options.time_limit.unwrap_or(DEFAULT_TIME_LIMIT)), flags)
        });
        let comparison = comparison.ok_or("error: --compare needs bounds for every variable")?;
        let runs = 0..self.seeds.unwrap_or(1);
        Ok(comparison.seeds(runs.map(|run| options.seed.wrapping_add(run.into()))))
    }
}

fn rows(solver: &Solver, flags: &SearchFlags) -> Comparison {
    let has_no_list = flags.list_lengths().iter().all(|&(_, length)| length == 0);
    if has_no_list && matches!(flags.learning, Learning::Always | Learning::InTurns) {
        return rows_that_learn(solver);
    }
    Comparison::of_choices(solver, &flags.propagation, &flags.var, &flags.value, &flags.traversal)
}

/// The standard rows, without those of the textbook's strengths.
fn rows_that_learn(solver: &Solver) -> Comparison {
    let first_fail: NamedVariableOrder = "first-fail".parse().expect("the order is built in");
    let min: NamedValueOrder = "min".parse().expect("the order is built in");
    Comparison::new(solver)
        .with_each([Propagation::Full], NamedVariableOrder::all(), [min])
        .with_each([Propagation::Full], [first_fail], NamedValueOrder::all())
}

impl ReportFormat {
    /// Runs the comparison, and returns its results in this format.
    pub(crate) fn report(self, comparison: &Comparison) -> String {
        let table = comparison.run();
        match self {
            Self::Table => table.to_string(),
            Self::Json => table.to_json(),
            Self::Svg => Plot::of(&table).to_string(),
        }
    }
}

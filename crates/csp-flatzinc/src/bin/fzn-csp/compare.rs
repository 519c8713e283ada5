//! `--compare`: many searches of one model, as a table, JSON or a plot.

use std::time::Duration;

use clap::{Args, ValueEnum};
use csp_core::compare::{Comparison, Plot};
use csp_core::heuristics::{NamedValueOrder, NamedVariableOrder};
use csp_core::{Propagation, Solver, Traversal};
use csp_flatzinc::{Options, Search};

const USUAL_LIMIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Format {
    Table,
    Json,
    Svg,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Comparing (with any list, a row for each combination)")]
pub(crate) struct CompareArguments {
    /// Search in many ways, and print the effort of each. -t is then for each search, 2 s by default
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "table", ignore_case = true, conflicts_with = "tree")]
    pub(crate) compare: Option<Format>,

    /// Of backtracking, forward (or fc) and full (or mac) [default: full]
    #[arg(long, value_name = "STRENGTHS", value_delimiter = ',', requires = "compare")]
    propagation: Vec<Propagation>,

    /// Variable orders, such as input, mrv or dom-wdeg [default: first-fail]
    #[arg(long, value_name = "ORDERS", value_delimiter = ',', requires = "compare")]
    var: Vec<NamedVariableOrder>,

    /// Value orders, such as min, lcv or random [default: min]
    #[arg(long, value_name = "ORDERS", value_delimiter = ',', requires = "compare")]
    value: Vec<NamedValueOrder>,

    /// Of depth-first, backjumping and discrepancy [default: depth-first]
    #[arg(long, value_name = "WAYS", value_delimiter = ',', requires = "compare")]
    traversal: Vec<Traversal>,

    /// Run each row with this many seeds, from -r on, and show the median and the spread
    #[arg(long, value_name = "K", default_value_t = 1, requires = "compare")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    seeds: u16,
}

impl CompareArguments {
    pub(crate) fn run(
        &self,
        format: Format,
        search: &Search,
        options: &Options,
    ) -> Result<String, String> {
        let comparison = search.comparison(|solver| self.rows(solver, options));
        let table = comparison.ok_or("error: --compare needs bounds for every variable")?.run();
        Ok(match format {
            Format::Table => table.to_string(),
            Format::Json => table.to_json(),
            Format::Svg => Plot::of(&table).to_string(),
        })
    }

    fn rows(&self, solver: Solver, options: &Options) -> Comparison {
        // A plain run's learner would take turns, and hide what the orders do.
        let solver =
            solver.learning(options.learning).time_limit(options.time_limit.unwrap_or(USUAL_LIMIT));
        let seeds = (0..self.seeds).map(|it| options.seed.wrapping_add(it.into()));
        Comparison::of_choices(&solver, &self.propagation, &self.var, &self.value, &self.traversal)
            .seeds(seeds)
    }
}

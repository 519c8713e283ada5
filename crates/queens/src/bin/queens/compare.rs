//! `queens compare`.

use std::io::{self, Write};
use std::time::Duration;

use clap::ValueEnum;
use csp_core::compare::{Comparison, Row, Table};
use csp_core::heuristics::{NamedValueOrder, NamedVariableOrder};
use csp_core::{Restarts, Solver, StopReason};

use crate::board::BoardArguments;
use crate::exit::{Ended, Exit};
use crate::progress::Progress;
use crate::report::Report;
use crate::search::{self, Strength};
use crate::{board, values};

#[derive(Debug, clap::Args)]
pub(crate) struct CompareArguments {
    /// Stop each row at its first solution. Otherwise each counts them all
    #[arg(long)]
    first: bool,

    /// Stop each row after this long
    #[arg(long = "time-limit", value_name = "TIME", value_parser = values::duration)]
    #[arg(default_value = "2s", allow_hyphen_values = true)]
    row_time_limit: Duration,

    /// Stop each row after this many decisions
    #[arg(long, value_name = "K", value_parser = values::limit, allow_negative_numbers = true)]
    decision_limit: Option<usize>,

    /// Print a JSON list of the rows
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    board: BoardArguments,

    #[command(flatten)]
    rows: RowArguments,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Rows (with any list, a row for each combination)")]
struct RowArguments {
    /// Strengths, with commas between [default: full]
    #[arg(long, value_name = "STRENGTHS", ignore_case = true, value_delimiter = ',')]
    propagation: Vec<Strength>,

    /// Orders of rows, with commas between [default: first-fail]
    #[arg(long, value_name = "ORDERS", value_parser = values::variable_order(), value_delimiter = ',')]
    var: Vec<NamedVariableOrder>,

    /// Orders of columns, with commas between [default: min]
    #[arg(long, value_name = "ORDERS", value_parser = values::value_order(), value_delimiter = ',')]
    value: Vec<NamedValueOrder>,

    /// When every row starts again, as in luby:100
    #[arg(long, value_name = "SCHEDULE", default_value = "never")]
    restarts: Restarts,

    /// Seeds the random orders
    #[arg(long, value_name = "S", value_parser = values::seed, allow_negative_numbers = true)]
    #[arg(default_value_t = 0)]
    seed: u64,
}

pub(crate) fn run(arguments: &CompareArguments) -> Ended {
    let board = board::searchable(&arguments.board, false)?;
    let mut progress = Progress::with_estimate();
    let solver = (search::compile(&board)?.1)
        .time_limit(arguments.row_time_limit)
        .decision_limit(arguments.decision_limit.map_or(u64::MAX, |limit| limit as u64));
    let comparison = arguments.rows.comparison(solver);
    let comparison = if arguments.first { comparison.first_solution() } else { comparison };
    let table = comparison.on_progress(progress.reporter()).run();
    progress.hide();

    let written = if arguments.json {
        let rows: Vec<String> = table.rows().iter().map(|row| to_json(row, &table)).collect();
        writeln!(io::stdout(), "[\n{}\n]", rows.join(",\n"))
    } else {
        writeln!(io::stdout(), "{table}")
    };
    // A row that reaches its limit is one of the table's findings.
    match table.rows().last().and_then(Row::stopped) {
        Some(StopReason::Cancelled) => Err(Exit::Stopped(StopReason::Cancelled)),
        _ => Ok(written?),
    }
}

impl RowArguments {
    fn comparison(&self, solver: Solver) -> Comparison {
        fn or<T: Clone>(given: &[T], usual: T) -> Vec<T> {
            if given.is_empty() { vec![usual] } else { given.into() }
        }
        let solver = solver.restarts(self.restarts).seed(self.seed);
        if self.propagation.is_empty() && self.var.is_empty() && self.value.is_empty() {
            return Comparison::standard(&solver);
        }
        Comparison::new(&solver).with_each(
            or(&self.propagation, Strength::Full).into_iter().map(Into::into),
            or(&self.var, search::named("first-fail")),
            or(&self.value, search::named("min")),
        )
    }
}

fn to_json(row: &Row, table: &Table) -> String {
    let setting = row.setting().expect("every row here has one");
    let strength = Strength::value_variants().iter().find(|&&it| setting.propagation == it.into());
    let as_a_flag = strength.and_then(Strength::to_possible_value).expect("every strength is one");
    Report::default()
        .with("propagation", as_a_flag.get_name())
        .with("var", setting.variable_order.name())
        .with("value", setting.value_order.name())
        .with("complete", row.stopped().is_none())
        .with("solutions", row.statistics().solutions)
        .with_search(row.statistics())
        .with_seconds(row.statistics().elapsed)
        .with("unpruned", table.unpruned().exact())
        .with("unpruned_log10", table.unpruned().log10())
        .to_json()
}

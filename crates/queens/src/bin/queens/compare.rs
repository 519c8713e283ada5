//! `queens compare`.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use clap::ValueEnum;
use csp_core::compare::{Comparison, Plot, Row, Table};
use csp_core::heuristics::{NamedValueOrder, NamedVariableOrder};
use csp_core::{Restarts, Solver, StopReason, Traversal};
use queens::Board;

use crate::board::BoardArguments;
use crate::exit::{Ended, Exit};
use crate::progress::ProgressDisplay;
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

    /// Print an SVG plot of each row's decisions, against N if there is --from
    #[arg(long, conflicts_with = "json")]
    svg: bool,

    /// Compare on every empty board from this size up to N
    #[arg(long, value_name = "SIZE", value_parser = values::size, allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["place", "block", "file"])]
    from: Option<usize>,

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

    /// Of depth-first, backjumping and discrepancy, with commas between [default: depth-first]
    #[arg(long, value_name = "WAYS", value_delimiter = ',')]
    traversal: Vec<Traversal>,

    /// When every depth-first row starts again, as in luby:100
    #[arg(long, value_name = "SCHEDULE", default_value = "never")]
    restarts: Restarts,

    /// Seeds the random orders
    #[arg(long, value_name = "S", value_parser = values::seed, allow_negative_numbers = true)]
    #[arg(default_value_t = 0)]
    seed: u64,

    /// Run each row with this many seeds, from --seed on, and show the median and the spread
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    seeds: u16,
}

/// The comparison on one board.
struct BoardTable {
    size: usize,
    table: Table,
}

pub(crate) fn run(arguments: &CompareArguments) -> Ended {
    arguments.rows.check()?;
    let largest = board::searchable(&arguments.board, false)?;
    let smallest_size = arguments.from.unwrap_or(largest.size());
    if smallest_size > largest.size() {
        return Err(Exit::error("--from must be at most N"));
    }

    let mut tables = Vec::new();
    let mut is_cancelled = false;
    for size in smallest_size..=largest.size() {
        let board = if size == largest.size() {
            Arc::clone(&largest)
        } else {
            Arc::new(Board::new(size).map_err(Exit::error)?)
        };
        let table = arguments.compare(&board)?;
        // Only a signal stops the command: a row that reaches its limit is one of the findings.
        is_cancelled = table.rows().last().and_then(Row::stopped) == Some(StopReason::Cancelled);
        tables.push(BoardTable { size, table });
        if is_cancelled {
            break;
        }
    }

    let written = writeln!(io::stdout(), "{}", arguments.text_of(&tables));
    if is_cancelled { Err(Exit::Stopped(StopReason::Cancelled)) } else { Ok(written?) }
}

impl CompareArguments {
    fn compare(&self, board: &Arc<Board>) -> Result<Table, StopReason> {
        let mut progress = ProgressDisplay::with_estimate();
        let decision_limit = self.decision_limit.map_or(u64::MAX, |limit| limit as u64);
        let solver = search::compile(board)?.solver;
        let solver = solver.time_limit(self.row_time_limit).decision_limit(decision_limit);

        let comparison = self.rows.comparison(solver);
        let comparison = if self.first { comparison.first_solution() } else { comparison };
        let table = comparison.on_progress(progress.reporter()).run();
        progress.hide();
        Ok(table)
    }

    fn text_of(&self, tables: &[BoardTable]) -> String {
        match (self.from, self.svg) {
            _ if self.json => json_list(tables),
            (None, true) => Plot::of(&tables[0].table).to_string(),
            (None, false) => tables[0].table.to_string(),
            (Some(_), true) => {
                let points = tables.iter().map(|board| (board.size as f64, board.table.clone()));
                Plot::against("N", points).to_string()
            }
            (Some(_), false) => {
                let texts =
                    tables.iter().map(|BoardTable { size, table }| format!("N={size}\n{table}"));
                Vec::from_iter(texts).join("\n\n")
            }
        }
    }
}

impl RowArguments {
    fn check(&self) -> Ended {
        let has_depth_first =
            self.traversal.is_empty() || self.traversal.contains(&Traversal::DepthFirst);
        if self.restarts != Restarts::NEVER && !has_depth_first {
            return Err(Exit::error("--restarts needs a row with the depth-first traversal"));
        }
        Ok(())
    }

    fn comparison(&self, solver: Solver) -> Comparison {
        let strengths = Vec::from_iter(self.propagation.iter().map(|&strength| strength.into()));
        let seeds = (0..self.seeds).map(|offset| self.seed.wrapping_add(offset.into()));
        let solver = solver.restarts(self.restarts);
        Comparison::of_choices(&solver, &strengths, &self.var, &self.value, &self.traversal)
            .seeds(seeds)
    }
}

/// The rows of all the tables, each on a line of its own.
fn json_list(tables: &[BoardTable]) -> String {
    let mut lines = Vec::new();
    for BoardTable { size, table } in tables {
        for row in table.rows() {
            lines.push(report_of(*size, row, table).to_json());
        }
    }
    format!("[\n{}\n]", lines.join(",\n"))
}

fn report_of(size: usize, row: &Row, table: &Table) -> Report {
    let setting = row.setting().expect("every row here has one");
    let strength =
        Strength::value_variants().iter().find(|&&strength| setting.propagation == strength.into());
    let as_a_flag = strength.and_then(Strength::to_possible_value).expect("every strength is one");
    let decisions_by_seed = Vec::from_iter(row.runs().iter().map(|run| run.statistics.decisions));

    Report::default()
        .with("n", size)
        .with("propagation", as_a_flag.get_name())
        .with("var", setting.variable_order.name())
        .with("value", setting.value_order.name())
        .with("traversal", setting.traversal.to_string())
        .with("complete", row.stopped().is_none())
        .with("solutions", row.statistics().solutions)
        .with_search(row.statistics())
        .with("decisions_by_seed", decisions_by_seed)
        .with_seconds(row.statistics().elapsed)
        .with("unpruned", table.unpruned().exact())
        .with("unpruned_log10", table.unpruned().log10())
}

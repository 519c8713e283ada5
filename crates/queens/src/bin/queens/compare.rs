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

pub(crate) fn run(arguments: &CompareArguments) -> Ended {
    arguments.rows.check()?;
    let largest = board::searchable(&arguments.board, false)?;
    let smaller = arguments.from.unwrap_or(largest.size())..largest.size();
    if smaller.start > smaller.end {
        return Err(Exit::error("--from must be at most N"));
    }
    // A row that reaches its limit is one of the table's findings.
    let is_cancelled =
        |table: &Table| table.rows().last().and_then(Row::stopped) == Some(StopReason::Cancelled);
    let mut tables = Vec::new();
    for board in smaller.map(|size| Board::new(size).map(Arc::new)).chain([Ok(largest)]) {
        let board = board.map_err(Exit::error)?;
        tables.push((board.size(), arguments.compare(&board)?));
        if tables.last().is_some_and(|it| is_cancelled(&it.1)) {
            break;
        }
    }
    let written = writeln!(io::stdout(), "{}", arguments.text_of(&tables));
    match tables.iter().any(|it| is_cancelled(&it.1)) {
        true => Err(Exit::Stopped(StopReason::Cancelled)),
        false => Ok(written?),
    }
}

impl CompareArguments {
    fn compare(&self, board: &Arc<Board>) -> Result<Table, StopReason> {
        let mut progress = Progress::with_estimate();
        let solver = (search::compile(board)?.1)
            .time_limit(self.row_time_limit)
            .decision_limit(self.decision_limit.map_or(u64::MAX, |limit| limit as u64));
        let comparison = self.rows.comparison(solver);
        let comparison = if self.first { comparison.first_solution() } else { comparison };
        let table = comparison.on_progress(progress.reporter()).run();
        progress.hide();
        Ok(table)
    }

    fn text_of(&self, tables: &[(usize, Table)]) -> String {
        let each = tables.iter();
        match (self.from, self.svg) {
            _ if self.json => {
                let rows = each.flat_map(|(size, table)| {
                    table.rows().iter().map(|row| to_json(*size, row, table))
                });
                format!("[\n{}\n]", Vec::from_iter(rows).join(",\n"))
            }
            (None, true) => Plot::of(&tables[0].1).to_string(),
            (None, false) => tables[0].1.to_string(),
            (Some(_), true) => {
                Plot::against("N", each.map(|(size, it)| (*size as f64, it.clone()))).to_string()
            }
            (Some(_), false) => {
                Vec::from_iter(each.map(|(size, it)| format!("N={size}\n{it}"))).join("\n\n")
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
        let strengths = Vec::from_iter(self.propagation.iter().map(|&it| it.into()));
        let (solver, seeds) = (solver.restarts(self.restarts), 0..self.seeds);
        Comparison::of_choices(&solver, &strengths, &self.var, &self.value, &self.traversal)
            .seeds(seeds.map(|it| self.seed.wrapping_add(it.into())))
    }
}

fn to_json(size: usize, row: &Row, table: &Table) -> String {
    let setting = row.setting().expect("every row here has one");
    let strength = Strength::value_variants().iter().find(|&&it| setting.propagation == it.into());
    let as_a_flag = strength.and_then(Strength::to_possible_value).expect("every strength is one");
    Report::default()
        .with("n", size)
        .with("propagation", as_a_flag.get_name())
        .with("var", setting.variable_order.name())
        .with("value", setting.value_order.name())
        .with("traversal", setting.traversal.to_string())
        .with("complete", row.stopped().is_none())
        .with("solutions", row.statistics().solutions)
        .with_search(row.statistics())
        .with(
            "decisions_by_seed",
            Vec::from_iter(row.runs().iter().map(|it| it.statistics.decisions)),
        )
        .with_seconds(row.statistics().elapsed)
        .with("unpruned", table.unpruned().exact())
        .with("unpruned_log10", table.unpruned().log10())
        .to_json()
}

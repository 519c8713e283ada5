//! `queens tree`.

mod chess;
mod json;

use std::io::{self, BufWriter, Write};

use clap::{Args, ValueEnum};
use csp_core::StopReason;
use csp_tree::{DEFAULT_NODE_LIMIT, Tree};
use queens::QueensModel;

use crate::board::BoardArguments;
use crate::exit::{self, Ended, Exit};
use crate::search::{SearchArguments, Strength, named};
use crate::{board, signals, values};
use chess::Chess;

/// The whole tree is held in memory.
const MOST_NODES: usize = 10_000_000;

#[derive(Debug, Args)]
#[command(
    mut_arg("propagation", |flag| {
        flag.help("How much is deduced after each decision [default: forward]")
    }),
    mut_arg("var", |flag| flag.help("Which row to fill next [default: input]")),
    mut_arg("value", |flag| flag.help("Which column to try first [default: min]")),
)]
pub(crate) struct TreeArguments {
    /// How to print the tree
    #[arg(long, ignore_case = true, value_enum, default_value_t)]
    format: TreeFormat,

    /// End at the first solution
    #[arg(long)]
    first: bool,

    /// Cut the tree after this many nodes below the root
    #[arg(long, value_name = "K", value_parser = node_limit, allow_negative_numbers = true)]
    #[arg(default_value_t = DEFAULT_NODE_LIMIT)]
    max_nodes: usize,

    #[command(flatten)]
    board: BoardArguments,

    #[command(flatten)]
    search: SearchArguments,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum TreeFormat {
    /// A line for each node, indented by its depth
    #[default]
    Text,
    /// One nested object
    Json,
    /// A graph for Graphviz
    Dot,
    /// A page that steps through the search, beside the board
    Html,
}

fn node_limit(text: &str) -> Result<usize, String> {
    match values::limit(text)? {
        limit @ ..=MOST_NODES => Ok(limit),
        _ => Err(format!("a tree holds at most {MOST_NODES} nodes")),
    }
}

pub(crate) fn run(arguments: TreeArguments) -> Ended {
    let TreeArguments { format, first, max_nodes, board, mut search } = arguments;
    let board = board::searchable(&board, false)?;
    search.check()?;

    let usual = if search.learns() { Strength::Full } else { Strength::Forward };
    let strength = *search.propagation.get_or_insert(usual);
    let is_seed_alone = search.seed.is_some() && search.var.is_none();
    search.value.get_or_insert_with(|| named(if is_seed_alone { "random" } else { "min" }));
    search.var.get_or_insert_with(|| named("input"));

    let solver = search.configure(QueensModel::new(&board).solver(), board.size());
    let solver = if first { solver.solution_limit(1) } else { solver };
    let solver = solver.cancel_on(signals::watch());
    let tree = Tree::record(&solver, max_nodes);
    let title = match tree.method() {
        Some(method) => format!("{}-Queens by {method}", board.size()),
        None => format!("{}-Queens", board.size()),
    };
    let tree = tree.titled(title);

    let chess = Chess::new(&board, solver.model(), strength);
    let mut out = BufWriter::new(io::stdout().lock());
    match format {
        TreeFormat::Text => tree.write_with(&chess, csp_tree::Format::Text, &mut out),
        TreeFormat::Json => json::write(&tree, &chess, &mut out),
        TreeFormat::Dot => tree.write_with(&chess, csp_tree::Format::Dot, &mut out),
        TreeFormat::Html => tree.write_with(&chess, csp_tree::Format::Html, &mut out),
    }?;
    out.flush()?;

    if let Some(notice) = tree.notice().filter(|_| tree.is_cut()) {
        exit::tell(&format!("{notice} --max-nodes sets the limit."));
    }
    match tree.stopped() {
        None | Some(StopReason::SolutionLimit) => Ok(()),
        Some(reason) => Err(Exit::Stopped(reason)),
    }
}

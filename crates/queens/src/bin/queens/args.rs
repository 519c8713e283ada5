//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use csp_core::shards::Shard;

use crate::board::BoardArguments;
use crate::exit::Exit;
use crate::render::PlacementFormat;
use crate::search::SearchArguments;
use crate::{examples, values};

const LONG_COUNTS: &str = "Long counts";

/// Counts, solves, lists and checks N-Queens.
#[derive(Debug, Parser)]
#[command(name = "queens", version, after_help = examples::ALL, args_conflicts_with_subcommands = true)]
pub(crate) struct Arguments {
    /// Print the number of solutions for this N. Without it, N is read from standard input
    #[arg(value_name = "N", value_parser = values::size, allow_negative_numbers = true)]
    pub(crate) size: Option<usize>,

    #[command(subcommand)]
    pub(crate) command: Option<Command>,

    /// The `--time-limit` of whichever command has one.
    #[arg(skip)]
    pub(crate) time_limit: Option<Duration>,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Print the number of solutions
    #[command(after_help = examples::COUNT)]
    Count(CountArguments),
    /// Print one placement
    #[command(after_help = examples::SOLVE)]
    Solve(SolveArguments),
    /// Print all placements, as they are found
    #[command(after_help = examples::LIST)]
    List {
        /// Stop after this many
        #[arg(long, value_name = "K", value_parser = values::limit, allow_negative_numbers = true)]
        limit: Option<usize>,

        /// Print one of each family of turned and reflected placements
        #[arg(long)]
        unique: bool,

        #[command(flatten)]
        placements: PlacementArguments,
    },
    /// Say whether a placement is a solution, and if not, why
    #[command(after_help = examples::CHECK)]
    Check {
        /// A placement in any format but svg, or - for standard input
        #[arg(default_value = "-")]
        file: PathBuf,
    },
    /// Show the search as a tree
    #[command(after_help = examples::TREE)]
    Tree(crate::tree::TreeArguments),
    /// Tabulate the work that each strength and order takes
    #[command(after_help = examples::COMPARE)]
    Compare(crate::compare::CompareArguments),
    /// Print the total of a count's shards, from their checkpoints
    #[command(after_help = examples::MERGE)]
    Merge(MergeArguments),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Default, Args)]
pub(crate) struct CountArguments {
    /// Count turned and reflected placements once
    #[arg(long)]
    pub(crate) unique: bool,

    /// What counts [default: bits, unless the board or a search flag calls for csp]
    #[arg(long, ignore_case = true)]
    pub(crate) engine: Option<CountEngine>,

    /// Threads to count on [default: one a core]
    #[arg(long, value_name = "T", value_parser = values::threads, allow_negative_numbers = true)]
    pub(crate) threads: Option<usize>,

    /// The bits engine's vector instructions
    #[arg(long, ignore_case = true, value_enum, default_value_t)]
    pub(crate) simd: SimdChoice,

    /// Print statistics on standard error
    #[arg(long)]
    pub(crate) stats: bool,

    /// Print the count and the statistics as one JSON object
    #[arg(long)]
    pub(crate) json: bool,

    /// Count just the I-th of K parts, with I from 1 to K
    #[arg(long, value_name = "I/K", allow_hyphen_values = true, help_heading = LONG_COUNTS)]
    pub(crate) shard: Option<Shard>,

    /// Save progress in this file, and resume from it
    #[arg(long, value_name = "FILE", help_heading = LONG_COUNTS)]
    pub(crate) checkpoint: Option<PathBuf>,

    /// How often to save the checkpoint [default: 3s]
    #[arg(long, value_name = "TIME", value_parser = values::interval, allow_hyphen_values = true)]
    #[arg(requires = "checkpoint", help_heading = LONG_COUNTS)]
    pub(crate) save_every: Option<Duration>,

    #[command(flatten)]
    pub(crate) board: BoardArguments,

    #[command(flatten)]
    pub(crate) search: SearchArguments,
}

#[derive(Debug, Args)]
pub(crate) struct MergeArguments {
    /// The checkpoint of each shard. A folder stands for its .json files
    #[arg(value_name = "FILE", required = true)]
    pub(crate) files: Vec<PathBuf>,

    /// Count turned and reflected placements once, even if the shards were not asked to
    #[arg(long)]
    pub(crate) unique: bool,

    /// Print the total as one JSON object
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Debug, Args)]
pub(crate) struct SolveArguments {
    /// How to look [default: search up to N=40, then local, with search to fall back on]
    #[arg(long, ignore_case = true)]
    pub(crate) method: Option<SolveMethod>,

    #[command(flatten)]
    pub(crate) placements: PlacementArguments,
}

#[derive(Debug, Args)]
pub(crate) struct PlacementArguments {
    /// How to print a placement [default: board up to N=40, then columns]
    #[arg(long, ignore_case = true)]
    pub(crate) format: Option<PlacementFormat>,

    /// Threads to search on. With several, what comes first varies [default: 1]
    #[arg(long, value_name = "T", value_parser = values::threads, allow_negative_numbers = true)]
    pub(crate) threads: Option<usize>,

    /// Print statistics on standard error
    #[arg(long)]
    pub(crate) stats: bool,

    #[command(flatten)]
    pub(crate) board: BoardArguments,

    #[command(flatten)]
    pub(crate) search: SearchArguments,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum CountEngine {
    /// Meets in the middle, on bit masks
    Bits,
    /// The general constraint solver
    Csp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum SolveMethod {
    /// A tree search, which can also show that there is no placement. Up to N=2000
    Search,
    /// Moves attacked queens until none is left. For the largest boards
    Local,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum SimdChoice {
    #[default]
    Auto,
    Avx512,
    Avx2,
    Portable,
}

impl Arguments {
    pub(crate) fn from_command_line() -> Result<Self, Exit> {
        let matches = Self::command().try_get_matches().map_err(exit_for)?;
        let arguments = Self::from_arg_matches(&matches).map_err(exit_for)?;
        Ok(Self { time_limit: time_limit_in(&matches), ..arguments })
    }
}

impl CountEngine {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Bits => "bits",
            Self::Csp => "csp",
        }
    }
}

impl CountArguments {
    pub(crate) fn plain(size: usize) -> Self {
        let board = BoardArguments { size: Some(size), ..BoardArguments::default() };
        Self { board, ..Self::default() }
    }
}

fn time_limit_in(matches: &ArgMatches) -> Option<Duration> {
    let (_, of_command) = matches.subcommand()?;
    of_command.try_get_one("time_limit").ok()?.copied()
}

/// A request for help or the version comes as an error too.
fn exit_for(error: clap::Error) -> Exit {
    match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => match error.print() {
            Ok(()) => Exit::Quietly,
            Err(error) => error.into(),
        },
        ErrorKind::UnknownArgument | ErrorKind::ArgumentConflict if !starts_with_command() => {
            let command = Arguments::command();
            let names = Vec::from_iter(command.get_subcommands().map(clap::Command::get_name));
            Exit::Error(format!("give N alone, or start with a command: {}", names.join(", ")))
        }
        _ => Exit::Error(one_line(&error)),
    }
}

fn starts_with_command() -> bool {
    let Some(first) = std::env::args_os().nth(1) else { return false };
    first.to_str().is_some_and(Command::has_subcommand)
}

/// The cause and any tips, without the usage that follows them.
fn one_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let mut paragraphs = Vec::new();
    for paragraph in text.trim_start_matches("error: ").split("\n\n") {
        if paragraph.starts_with("Usage:") || paragraph.starts_with("For more information") {
            break;
        }
        paragraphs.push(Vec::from_iter(paragraph.split_whitespace()).join(" "));
    }
    paragraphs.join("; ")
}

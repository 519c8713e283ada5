//! The command line.

use std::path::PathBuf;

use clap::Parser;
use clap::builder::{PathBufValueParser, TypedValueParser};
use csp_flatzinc::Options;

use crate::compare::CompareArguments;
use crate::search_flags::SearchFlags;
use crate::time_limit::TimeLimit;
use crate::tree::TreeFile;

const EXAMPLES: &str = "\
Examples:
  fzn-csp model.fzn                    one solution, or the best
  fzn-csp -a -s model.fzn              every solution, and statistics
  fzn-csp -f -p 2 -t 5000 model.fzn    a free search, on two threads, for up to 5 seconds
  fzn-csp --tree tree.html model.fzn   a page that steps through the search
  fzn-csp --propagation fc --var mrv --tree tree.txt model.fzn
  fzn-csp --compare model.fzn          what each strength and order saves
  fzn-csp --install                    register with MiniZinc

Exit status: 0 for any verdict or stop, 1 for a bad file, 2 for a bad flag or flags that
cannot go together.";

/// Solves a FlatZinc model.
///
/// MiniZinc runs this for you: after `fzn-csp --install`, use `minizinc --solver csp model.mzn`.
#[derive(Debug, Parser)]
#[command(name = "fzn-csp", version, after_help = EXAMPLES)]
#[command(arg_required_else_help = true, args_override_self = true)]
pub(crate) struct Arguments {
    /// The FlatZinc file, or - for standard input
    #[arg(required_unless_present = "install")]
    pub(crate) file: Option<PathBuf>,

    /// Print every solution, or when optimising every improving one
    #[arg(short, long)]
    all_solutions: bool,

    /// Print solutions as -a does, and stop after K; 0 is no limit
    #[arg(short, long, value_name = "K")]
    num_solutions: Option<u64>,

    /// When optimising, print every improving solution
    #[arg(short, long)]
    intermediate: bool,

    /// Take the search annotations as one search among several
    #[arg(short, long)]
    free_search: bool,

    /// Print statistics at the end
    #[arg(short, long)]
    statistics: bool,

    /// Report the workers and their progress on standard error
    #[arg(short, long)]
    pub(crate) verbose: bool,

    /// Search on this many threads; 0 is one a core
    #[arg(short, long, value_name = "THREADS", default_value_t = 1,
          value_parser = clap::value_parser!(u16).range(..=1024))]
    parallel: u16,

    /// The seed of random choices
    #[arg(short, long, visible_alias = "seed", value_name = "SEED", default_value_t = 0)]
    #[arg(allow_negative_numbers = true)]
    random_seed: i128,

    /// Stop after this long, loading included: milliseconds, or as in 5s or 2h. 0 is no limit, and
    /// less has run out already
    #[arg(short, long, value_name = "TIME", allow_negative_numbers = true)]
    time_limit: Option<TimeLimit>,

    /// Stop an optimisation once its best value is within this part of the bound, as in 0.01
    #[arg(long, value_name = "PART", default_value_t = 0.0, value_parser = parse_gap, hide_default_value = true)]
    gap: f64,

    /// Write the search tree to this .html, .txt, .json or .dot file; needs one thread
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(TreeFile::new))]
    pub(crate) tree: Option<TreeFile>,

    /// The most nodes that the tree records [default: 100000]
    #[arg(long, value_name = "N")]
    pub(crate) tree_nodes: Option<usize>,

    /// Register this solver with MiniZinc, in DIR or else in your own solver folder
    #[arg(long, value_name = "DIR", exclusive = true)]
    pub(crate) install: Option<Option<PathBuf>>,

    #[command(flatten)]
    pub(crate) search: SearchFlags,

    #[command(flatten)]
    pub(crate) comparing: CompareArguments,
}

fn parse_gap(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(gap) if gap >= 0.0 => Ok(gap),
        _ => Err("it must be a number that is not negative"),
    }
}

impl Arguments {
    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        options.time_limit = self.time_limit.and_then(|limit| limit.duration);
        options.all_solutions = self.all_solutions || self.num_solutions == Some(0);
        options.solution_limit = self.num_solutions.filter(|&limit| limit > 0);
        options.intermediate = self.intermediate;
        options.free_search = self.free_search;
        options.statistics = self.statistics;
        options.threads = self.parallel.into();
        options.seed = self.random_seed as u64;
        options.gap_limit = self.gap;
        options.names = self.tree.is_some();
        self.search.set(&mut options);
        options
    }
}

//! `queens merge`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use csp_core::shards::{self, Tally};

use crate::args::MergeArguments;
use crate::board;
use crate::checkpoint::Checkpoint;
use crate::count;
use crate::exit::{Ended, Exit};
use crate::input::Input;
use crate::report::Report;

/// The most files of other counts that a message names.
const MOST_NAMED: usize = 5;

pub(crate) fn run(arguments: &MergeArguments) -> Ended {
    let mut files = Vec::new();
    for path in &arguments.files {
        files.extend(if path.is_dir() { files_in(path)? } else { vec![path.clone()] });
    }
    let ShardFiles { first, tallies } = read_all(&files)?;
    let all = shards::merge(&tallies).map_err(|cause| Exit::error(format!("no total: {cause}")))?;

    let size = first.problem.n;
    let unique = first.problem.unique || arguments.unique;
    if unique && !first.problem.is_an_empty_board() {
        return Err(Exit::error(board::UNIQUE_NEEDS_AN_EMPTY_BOARD));
    }
    let total = if unique { count::up_to_symmetry(size, all)? } else { all };
    let report = Report::default()
        .with("n", size)
        .with("count", total)
        .with("complete", true)
        .with("unique", unique)
        .with("engine", first.engine.name())
        .with("shards", tallies.len());
    let answer = if arguments.json { report.to_json() } else { total.to_string() };
    Ok(writeln!(io::stdout(), "{answer}")?)
}

/// The folder's `*.json`, which may be more than a command line holds.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Exit> {
    let name = folder.display();
    let entries: io::Result<Vec<PathBuf>> =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files = entries.map_err(|error| Exit::Error(format!("cannot read {name}: {error}")))?;
    let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
    files.retain(|path| {
        path.extension().is_some_and(|extension| extension == "json")
            && !path.file_name().is_some_and(is_hidden)
    });
    files.sort();
    if files.is_empty() { Err(Exit::Error(format!("{name} has no .json file"))) } else { Ok(files) }
}

/// The checkpoints of one count.
struct ShardFiles {
    first: Checkpoint,
    /// The tally of each file, the first among them.
    tallies: Vec<Tally>,
}

/// Fails unless all the files are of the first one's count.
fn read_all(files: &[PathBuf]) -> Result<ShardFiles, Exit> {
    let read = |path: &Path| {
        let input = Input::read(path)?;
        Checkpoint::from_json(&input.text).map_err(|cause| input.error(cause))
    };
    let first = read(&files[0])?;
    let mut tallies = vec![first.tally.clone()];
    let mut mismatches = Vec::new();
    for path in &files[1..] {
        let checkpoint = read(path)?;
        let name = path.display();
        let shard = checkpoint.tally.shard();
        match checkpoint.difference(&first) {
            Some(other) => mismatches.push(format!("{name} is shard {shard} of {other}")),
            None => tallies.push(checkpoint.tally),
        }
    }

    if mismatches.is_empty() {
        return Ok(ShardFiles { first, tallies });
    }
    if mismatches.len() > MOST_NAMED {
        let others = mismatches.split_off(MOST_NAMED).len();
        mismatches.push(format!("and {others} more"));
    }
    Err(Exit::Error(format!("no total: unlike {}, {}", files[0].display(), mismatches.join("; "))))
}

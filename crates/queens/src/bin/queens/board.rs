//! The board flags, and the board that they describe.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use queens::{Board, QueensModel, Square};

use crate::diagram::BoardDiagram;
use crate::exit::Exit;
use crate::input::Input;
use crate::{deadline, values};

pub(crate) const UNIQUE_NEEDS_AN_EMPTY_BOARD: &str =
    "--unique needs an empty board: a partly filled one is not symmetric";

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Board")]
pub(crate) struct BoardArguments {
    /// The number of rows, columns and queens. With --board it may be left out
    #[arg(value_name = "N", value_parser = values::size, allow_negative_numbers = true)]
    pub(crate) size: Option<usize>,

    /// Give a queen. May be repeated
    #[arg(long, value_name = "ROW,COL", value_parser = values::square, allow_hyphen_values = true)]
    pub(crate) place: Vec<Square>,

    /// Keep queens off a square. May be repeated
    #[arg(long, value_name = "ROW,COL", value_parser = values::square, allow_hyphen_values = true)]
    pub(crate) block: Vec<Square>,

    /// Start from a grid: Q or 1 a queen, . or 0 free, x blocked. - is standard input
    #[arg(long = "board", value_name = "FILE")]
    pub(crate) file: Option<PathBuf>,
}

/// The board that the flags describe, if a search can take it. Solutions up to symmetry need an
/// empty one.
pub(crate) fn searchable(arguments: &BoardArguments, unique: bool) -> Result<Arc<Board>, Exit> {
    let board = of_any_size(arguments)?;
    check_searchable(&board)?;
    if unique && !board.is_empty() {
        return Err(Exit::error(UNIQUE_NEEDS_AN_EMPTY_BOARD));
    }
    Ok(board)
}

pub(crate) fn check_searchable(board: &Board) -> Result<(), Exit> {
    let size = board.size();
    let limit = QueensModel::MAX_SEARCH_SIZE;
    if size <= limit {
        return Ok(());
    }
    Err(Exit::Error(format!(
        "N={size} is above the limit of {limit} for a search ({} for counting with the bits \
         engine); only `queens solve --method local` goes further",
        queens::bits::Counter::MAX_SIZE
    )))
}

pub(crate) fn of_any_size(arguments: &BoardArguments) -> Result<Arc<Board>, Exit> {
    let mut board = match (arguments.file.clone(), arguments.size) {
        (Some(path), size) => deadline::within(move || from_file(&path, size))??,
        (None, Some(size)) => Board::new(size).map_err(Exit::error)?,
        (None, None) => return Err(Exit::error("N is missing: give it, or give --board FILE")),
    };
    for &square in &arguments.place {
        board.place(square).map_err(Exit::error)?;
    }
    for &square in &arguments.block {
        board.block(square).map_err(Exit::error)?;
    }
    Ok(board.into())
}

fn from_file(path: &Path, size: Option<usize>) -> Result<Board, Exit> {
    let input = Input::read(path)?;
    let diagram = BoardDiagram::of_board(&input.text).map_err(|cause| input.error(cause))?;
    if let Some(size) = size.filter(|&size| size != diagram.size) {
        return Err(input.error(format!("the board is {0}x{0}, but N is {size}", diagram.size)));
    }
    diagram.to_board().map_err(|cause| input.error(cause))
}

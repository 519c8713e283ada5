//! N-Queens: put N queens on an N×N board so that no two share a row, a column or a diagonal.
//!
//! Rows and columns count from 0. There are two engines. [`QueensModel`] states a [`Board`] for
//! `csp-core`, which solves, lists and counts it. [`bits`] only counts, but far faster.
//!
//! ```
//! use queens::{Board, QueensModel, Square, bits};
//!
//! let mut board = Board::new(8)?;
//! board.place(Square { row: 3, column: 1 })?;
//! board.place(Square { row: 4, column: 3 })?;
//! assert_eq!(bits::Counter::new(&board)?.count().exact(), Some(2));
//!
//! let model = QueensModel::new(&board);
//! for solution in model.solver().solutions() {
//!     assert_eq!(model.placement(&solution).first_attack(), None);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bits;
mod board;
mod model;
mod placement;
mod square;
mod symmetry;

pub use board::{Board, BoardError};
pub use model::QueensModel;
pub use placement::Placement;
pub use square::{Attack, Line, Square};
pub use symmetry::count_up_to_symmetry;

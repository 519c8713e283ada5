//! A dual simplex method for a program whose bounds keep changing, and most of whose rows never bind.
//! It is a part of `csp-core`, and its interface may change in any release.
//!
//! The program is to minimise `costs · x`, where each row says `terms · x <= limit` and each column has
//! two finite bounds. So any multipliers of the rows prove a bound, and a run may be cut short. It computes
//! in floating point: whoever needs a proof must add up the rows again, exactly.
//!
//! The method is Lemke's (1954), with the ratio test that flips bounds (Fourer, 1994). The source has a
//! file for each part:
//!
//! | File | Part |
//! |---|---|
//! | `program` | The program, and its latest solution |
//! | `solve` | The loop: compute the values, find the worst infeasibility, and pivot |
//! | `pivot` | One iteration: the pivot row, the ratio test, and the change of basis |
//! | `basis` | The tight rows, the basic columns, and their inverse |
//! | `rows` | The rows, and the search for a violated one |
//!
//! ```
//! use csp_simplex::{Program, Status};
//!
//! let mut program = Program::new(vec![-3.0, -2.0]);
//! for column in 0..2 {
//!     program.set_bounds(column, 0.0, 3.0);
//! }
//! program.add_row([(0, 1.0), (1, 1.0)], 4.0);
//!
//! assert_eq!(program.solve(f64::INFINITY, u64::MAX), Status::Optimal);
//! assert!((program.values()[1] - 1.0).abs() < 1e-6);
//! assert!(program.multipliers().all(|(row, times)| row == 0 && (times - 2.0).abs() < 1e-6));
//! ```

mod basis;
mod pivot;
mod program;
mod rows;
mod solve;

pub use program::Program;
pub use solve::Status;

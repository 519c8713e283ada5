//! A dual simplex method for a program whose bounds keep changing, and most of whose rows never bind.
//! It is a part of `csp-core`, and its interface may change in any release.
//!
//! The program is to minimise `costs · x`, where each row says `terms · x <= limit` and each column has
//! two finite bounds. So any multipliers of the rows prove a bound, and a run may be cut short. It computes
//! in floating point: whoever needs a proof must add up the rows again, exactly.
//!
//! ```
//! use csp_simplex::{Program, Status};
//!
//! let mut program = Program::new(vec![-3.0, -2.0]);
//! (0..2).for_each(|column| program.set_bounds(column, 0.0, 3.0));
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

pub use program::{Program, Status};

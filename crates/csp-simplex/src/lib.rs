//! A sparse dual simplex method for a program whose bounds keep changing, and many of whose rows never bind.
//! It is a part of `csp-core`, and its interface may change in any release.
//!
//! The program is to minimise `costs · x`, where each row keeps a sum between two limits and each column has
//! two finite bounds. So any multipliers of the rows prove a bound, and a run may be cut short. It computes
//! in floating point: whoever needs a proof must add up the rows again, exactly.
//!
//! | File | Part |
//! |---|---|
//! | `program`, `answers` | The program as its user states it, and what can be read of its solution |
//! | `scaling` | The units in which it is solved |
//! | `matrix`, `pool` | The rows, and the choice of those that are *active* |
//! | `sifting` | The choice of the columns that an iteration looks at |
//! | `solve` | The loop |
//! | `basis` | Each variable's value and reduced cost, computed afresh |
//! | `pivot`, `ratio_test` | One iteration |
//! | `factors/` | The LU factors of the basis, and their updates |
//! | `sparse` | Vectors and lists that are mostly 0 |
//!
//! ```
//! use csp_simplex::{Column, Program, Row, Status};
//!
//! let columns = [-3.0, -2.0].map(|cost| Column { cost, lower: 0.0, upper: 3.0 });
//! let row = Row { terms: vec![(0, 1.0), (1, 1.0)], lower: f64::NEG_INFINITY, upper: 4.0 };
//! let mut program = Program::new(&columns, [row]);
//!
//! assert_eq!(program.solve(f64::INFINITY, u64::MAX), Status::Optimal);
//! assert!((program.value(1) - 1.0).abs() < 1e-4);
//! assert!(program.multipliers().iter().all(|&(row, times)| row == 0 && (times - 2.0).abs() < 1e-4));
//! ```

mod answers;
mod basis;
mod factors;
mod matrix;
mod pivot;
mod pool;
mod program;
mod ratio_test;
mod scaling;
mod sifting;
mod solve;
mod sparse;

pub use program::{Column, Program, Row};
pub use solve::Status;

//! Runs FlatZinc, the language that MiniZinc compiles to, on csp-core.
//!
//! This is the library behind the command `fzn-csp`. Parse a [`Program`], compile it with some
//! [`Options`], and run the [`Search`], which prints in the format that MiniZinc reads.
//!
//! ```
//! use csp_flatzinc::{Options, Program};
//!
//! let program = Program::parse(
//!     "var 1..9: x :: output_var;
//!      constraint int_mod(x, 4, 3);
//!      solve maximize x;",
//! )?;
//! let mut printed = Vec::new();
//! program.compile(&Options::default())?.run(&mut printed)?;
//! assert_eq!(String::from_utf8(printed)?, "x = 7;\n----------\n==========\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod diagnostic;
mod int_set;
mod interval;
mod natives;
mod predicate;
mod presolve;
mod program;
mod search;
mod strategy;
mod syntax;
mod translate;
mod value;

pub use diagnostic::Diagnostic;
pub use program::Program;
pub use search::{Options, Search, Summary};

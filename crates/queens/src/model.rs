//! N-Queens as a constraint model.

use csp_core::{Domain, IntVar, Model, Solution, Solver, all_different};

use crate::{Board, Placement};

/// A [`Board`] as a `csp-core` model: a variable for each row, whose value is its queen's column.
#[derive(Clone, Debug)]
pub struct QueensModel {
    column: Vec<IntVar>,
    solver: Solver,
}

impl QueensModel {
    /// States the board. Given queens and blocked squares only narrow the domains.
    #[expect(clippy::missing_panics_doc, reason = "no board makes an invalid model")]
    pub fn new(board: &Board) -> Self {
        let mut model = Model::new();
        let rows = 0..board.size();
        let column: Vec<IntVar> =
            rows.map(|row| model.int(format!("row {row}"), domain(board, row))).collect();
        // A search would take an age to find this out.
        if board.has_a_blocked_line() {
            model.require(false).named("a whole row or column is blocked");
        }

        let by_row = || column.iter().zip(0..);
        model.require(all_different(&column)).named("columns");
        model.require(all_different(by_row().map(|(&c, row)| c + row))).named("rising diagonals");
        model.require(all_different(by_row().map(|(&c, row)| c - row))).named("falling diagonals");

        Self { column, solver: model.solver().expect("no domain is empty or near overflow") }
    }

    /// A solver with the default settings.
    pub fn solver(&self) -> Solver {
        self.solver.clone()
    }

    /// The queens of one of that solver's solutions.
    ///
    /// # Panics
    ///
    /// If the solution is of another model.
    pub fn placement(&self, solution: &Solution) -> Placement {
        Placement { columns: self.column.iter().map(|&var| solution.value(var) as usize).collect() }
    }
}

/// An empty domain would be a mistake in the model, so a blocked row gets a placeholder.
fn domain(board: &Board, row: usize) -> Domain {
    let mut columns = board.candidates(row);
    [columns.next().unwrap_or(0)].into_iter().chain(columns).collect()
}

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
        let column: Vec<IntVar> =
            (0..board.size()).map(|row| declare(&mut model, board, row)).collect();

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

fn declare(model: &mut Model, board: &Board, row: usize) -> IntVar {
    let name = format!("row {row}");
    if board.candidates(row).next().is_some() {
        return model.int(name, Domain::from_iter(board.candidates(row)));
    }
    // An empty domain would be a mistake in the model, but this is just a board with no solution.
    let var = model.int(name, [0]);
    model.require(var.not_equals(0)).named(format!("row {row} is blocked"));
    var
}

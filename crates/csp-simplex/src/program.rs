//! The program as its user states it, and the state of the method.

use fastrand::Rng;

use crate::basis::Variable;
use crate::factors::Factors;
use crate::matrix::Matrix;
use crate::pivot::Workspace;
use crate::pool::Pool;
use crate::scaling;
use crate::sifting::Sifting;
use crate::sparse::{Entry, SparseVector};

/// Each scaled cost moves away from 0 by once to twice this part of itself and of 1. That breaks the ties on which
/// the method would stall, and hardly moves the optimum.
const PERTURBATION: f64 = 2e-7;
/// A column whose scaled range is wider than this is perturbed less, so that it moves the optimum no further.
const WIDEST_FULLY_PERTURBED: f64 = 16.0;

/// A column's cost, and the widest bounds that it will have. They are finite.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Column {
    pub cost: f64,
    pub lower: f64,
    pub upper: f64,
}

/// `lower <= terms <= upper`.
#[derive(Clone, Debug)]
pub struct Row {
    /// Each is a column and its weight, which is not 0. No column comes twice.
    pub terms: Vec<(usize, f64)>,
    /// It may be minus infinity.
    pub lower: f64,
    /// It may be infinity.
    pub upper: f64,
}

/// A linear program, with the basis of its last solution.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) matrix: Matrix,
    pub(crate) pool: Pool,
    pub(crate) sifting: Sifting,
    /// Each column as it was stated, but scaled.
    pub(crate) stated: Vec<Column>,
    /// By column. The method minimises these.
    pub(crate) perturbed_costs: Vec<f64>,
    /// By variable, how much of it counts as 1.
    pub(crate) units: Vec<f64>,
    pub(crate) cost_unit: f64,

    pub(crate) variables: Vec<Variable>,
    pub(crate) reduced_costs: Vec<f64>,
    /// By variable, the way in which it can leave its bound: 1 or -1, or 0 if it is basic or fixed.
    pub(crate) directions: Vec<f64>,
    /// The perturbed cost of the values.
    pub(crate) objective: f64,
    pub(crate) factors: Factors,
    /// Whether the factors are not those of the active rows, or are not to be trusted.
    pub(crate) is_stale: bool,
    /// The variables that have moved since the basic ones last followed, each with its step.
    pub(crate) moves: Vec<Entry>,
    /// By rank, the merit of each basic variable that is beyond a bound: the square of its excess, over its edge weight.
    pub(crate) merits: SparseVector,
    pub(crate) workspace: Workspace,

    /// The proof that there is no solution, if that is how the last run ended.
    pub(crate) ray: Option<Vec<(usize, f64)>>,
    pub(crate) pivots: u64,
    /// In multiplications, or steps as long as one.
    pub(crate) operations: usize,
}

impl Program {
    /// The rows are numbered from 0.
    pub fn new(columns: &[Column], rows: impl Into<Vec<Row>>) -> Self {
        let rows = rows.into();
        let units = scaling::column_units(columns.len(), &rows);
        let cost_unit =
            scaling::cost_unit(columns.iter().zip(&units).map(|(column, unit)| column.cost * unit));
        let mut stated = Vec::with_capacity(columns.len());
        for (&Column { cost, lower, upper }, unit) in columns.iter().zip(&units) {
            let cost = cost * unit / cost_unit;
            stated.push(Column { cost, lower: lower / unit, upper: upper / unit });
        }

        let perturbed_costs = perturbed(&stated);
        let mut program = Self {
            matrix: Matrix::new(columns.len()),
            pool: Pool::new(columns.len()),
            sifting: Sifting::new(columns.len()),
            variables: stated
                .iter()
                .map(|column| Variable::new(column.lower, column.upper))
                .collect(),
            reduced_costs: perturbed_costs.clone(),
            directions: vec![0.0; columns.len()],
            stated,
            perturbed_costs,
            units,
            cost_unit,
            objective: 0.0,
            factors: Factors::default(),
            is_stale: true,
            moves: Vec::new(),
            merits: SparseVector::default(),
            workspace: Workspace::default(),
            ray: None,
            pivots: 0,
            operations: 0,
        };
        for row in rows {
            program.add_row(&row);
        }
        program
    }

    /// Returns the row's number: that of a row that was removed, or else the next.
    pub fn add_row(&mut self, row: &Row) -> usize {
        let unit = scaling::row_unit(row, &self.units);
        let mut terms = Vec::with_capacity(row.terms.len());
        // A missing limit gives way to one that the sum cannot reach. Then every variable has two bounds.
        let mut unreachable = 1.0;
        for &(column, weight) in &row.terms {
            let weight = weight * self.units[column] / unit;
            let Column { lower, upper, .. } = self.stated[column];
            unreachable += 2.0 * weight.abs() * lower.abs().max(upper.abs());
            terms.push(Entry::new(column, weight));
        }
        let lower = if row.lower.is_finite() { row.lower / unit } else { -unreachable };
        let upper = if row.upper.is_finite() { row.upper / unit } else { unreachable };

        let number = self.pool.free_numbers.pop().unwrap_or_else(|| self.make_room_for_row());
        let sum = self.matrix.sum_of(number);
        self.units[sum] = unit;
        self.variables[sum] = Variable::sum_of_row(lower.min(upper), upper);
        self.pool.add(number, &terms);
        self.matrix.rows[number] = terms.into();
        self.operations += 16 * row.terms.len();
        number
    }

    fn make_room_for_row(&mut self) -> usize {
        self.matrix.rows.push(Box::default());
        self.matrix.is_active.push(false);
        self.units.push(1.0);
        self.variables.push(Variable::sum_of_row(0.0, 0.0));
        self.reduced_costs.push(0.0);
        self.directions.push(0.0);
        self.matrix.rows.len() - 1
    }

    /// The row must not be [active](Self::is_active).
    pub fn remove_inactive_row(&mut self, row: usize) {
        debug_assert!(!self.is_active(row));
        let terms = std::mem::take(&mut self.matrix.rows[row]);
        self.pool.remove(row, &terms);
        let sum = self.matrix.sum_of(row);
        self.variables[sum] = Variable::sum_of_row(0.0, 0.0);
    }

    /// The bounds must lie within those that the column was stated with.
    pub fn set_bounds(&mut self, column: usize, lower: f64, upper: f64) {
        let variable = &mut self.variables[column];
        variable.lower = lower / self.units[column];
        variable.upper = upper / self.units[column];
        if !variable.is_basic {
            self.move_to_cheaper_bound(column);
        } else if !self.is_stale {
            self.note_merit(self.factors.rank_of_variable(column));
        }
    }
}

fn perturbed(columns: &[Column]) -> Vec<f64> {
    let mut rng = Rng::with_seed(0);
    let mut costs = Vec::with_capacity(columns.len());
    for &Column { cost, lower, upper } in columns {
        let narrowness = (WIDEST_FULLY_PERTURBED / (upper - lower)).min(1.0);
        let change = PERTURBATION * (1.0 + rng.f64()) * (1.0 + cost.abs()) * narrowness;
        costs.push(if cost < 0.0 { cost - change } else { cost + change });
    }
    costs
}

//! Where a neighbourhood search stands.

use crate::search::Solution;

#[derive(Clone, Debug)]
pub(crate) struct Point {
    pub(crate) solution: Solution,
    pub(crate) cost: i64,
    /// By term of the cost, how much it adds to the least that it could.
    pub(super) excesses: Vec<f64>,
}

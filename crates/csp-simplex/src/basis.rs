//! The *tight* rows, as many *basic* columns, and the inverse of the square where they meet. The other
//! columns are at a bound, and the other rows play no part, so the square is small and is kept dense.

#[derive(Clone, Debug)]
pub(crate) struct Basis {
    pub(crate) rows: Vec<usize>,
    pub(crate) columns: Vec<usize>,
    /// For each column, its place among the basic ones.
    pub(crate) places: Vec<Option<usize>>,
    /// For each tight row, how each basic column moves as that row's limit rises.
    pub(crate) inverse: Vec<Vec<f64>>,
}

#[inline]
pub(crate) fn add_multiple(to: &mut [f64], factor: f64, of: &[f64]) {
    to.iter_mut().zip(of).for_each(|(own, other)| *own += factor * other);
}

impl Basis {
    pub(crate) fn new(columns: usize) -> Self {
        Self {
            rows: Vec::new(),
            columns: Vec::new(),
            places: vec![None; columns],
            inverse: Vec::new(),
        }
    }

    /// The multiples of the tight rows that agree with these terms on the basic columns.
    pub(crate) fn express(&self, terms: &[(usize, f64)]) -> Vec<f64> {
        let basic = Vec::from_iter(
            terms.iter().filter_map(|&(column, it)| Some((self.places[column]?, it))),
        );
        let share =
            |moves: &Vec<f64>| basic.iter().map(|&(place, weight)| weight * moves[place]).sum();
        self.inverse
            .iter()
            .map(share)
            .map(|it: f64| if it.abs() < 1e-11 { 0.0 } else { it })
            .collect()
    }

    /// Takes from each tight row's entry its share of a vector.
    pub(crate) fn eliminate(&mut self, shares: &[f64], vector: &[f64], work: &mut u64) {
        for (moves, &share) in self.inverse.iter_mut().zip(shares).filter(|it| *it.1 != 0.0) {
            add_multiple(moves, -share, vector);
            *work += 2 + vector.len() as u64 / 4;
        }
    }

    pub(crate) fn add_column(&mut self, column: usize) {
        self.places[column] = Some(self.columns.len());
        self.columns.push(column);
        self.inverse.iter_mut().for_each(|it| it.push(0.0));
    }

    pub(crate) fn remove_column(&mut self, place: usize) {
        self.places[self.columns.swap_remove(place)] = None;
        self.columns.get(place).iter().for_each(|&&moved| self.places[moved] = Some(place));
        self.inverse.iter_mut().for_each(|it| _ = it.swap_remove(place));
    }
}

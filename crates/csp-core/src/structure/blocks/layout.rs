//! Which variables might make lines, going by how they were declared.

use crate::model::Model;

/// Shorter lines have too few patterns to gain by them.
const SHORTEST: usize = 3;

/// The variables of each line, by index.
pub(super) type Layout = Vec<Vec<usize>>;

/// Of the declarations that are shaped like the largest: their rows, their columns, and each as a whole.
pub(super) fn candidates(model: &Model) -> impl Iterator<Item = Layout> {
    let largest = model.shapes().map(|it| it.1).max_by_key(|[height, width]| height * width);
    let [height, width] = largest.unwrap_or_default();
    let firsts = Vec::from_iter(model.shapes().filter(|it| Some(it.1) == largest).map(|it| it.0));
    let kinds = [([height, width], [width, 1]), ([width, height], [1, width])];
    let wholes = firsts.iter().map(|&first| (first..first + height * width).collect());
    let wholes: Layout = if height * width < SHORTEST { Vec::new() } else { wholes.collect() };
    let across = move |([lines, steps], [to_next_line, to_next_step]): ([usize; 2], [usize; 2])| {
        let cells = |line| (0..steps).map(move |step| line * to_next_line + step * to_next_step);
        let line = |line| {
            cells(line).flat_map(|cell| firsts.iter().map(move |first| first + cell)).collect()
        };
        (0..lines).map(line).collect()
    };
    let is_grid = height > 1 && width > 1;
    let layouts = kinds.into_iter().filter(move |_| is_grid).map(across).chain([wholes]);
    layouts.filter(|it: &Layout| it.len() > 1 && it[0].len() >= SHORTEST)
}

//! The model's grids as the page draws them, each with its regions, such as a Sudoku's boxes.
//!
//! Regions are read from the constraints, since a Latin square has a Sudoku's shape and no boxes:
//!
//! 1. Take each group of a grid's cells that must all differ, unless it lies in one row or column.
//! 2. Join the groups of two that share a cell, as a box may be spelled out pair by pair.
//! 3. From the largest down, keep each group that is in one piece and overlaps none kept before.
//! 4. These are the regions, if they cover the grid.

use std::cmp::Reverse;

use csp_core::IntVar;
use rustc_hash::FxHashSet;

use crate::Tree;

/// A cell is its position in the grid, row by row.
#[derive(Debug)]
pub(super) struct Board<'a> {
    pub(super) name: &'a str,
    /// The position in the model of the first cell's variable. The others follow it.
    pub(super) first: usize,
    pub(super) height: usize,
    pub(super) width: usize,
    /// The groups of step 1 that have more than two cells.
    groups: Vec<Vec<usize>>,
    /// For each cell, the others with which it is in a group of two.
    partners: Vec<Vec<usize>>,
}

pub(super) fn boards(tree: &Tree) -> Vec<Board<'_>> {
    let mut boards = Vec::new();
    for (name, grid) in tree.model.grids() {
        let (height, width) = (grid.height(), grid.width());
        let first = tree.numbers[&grid[(0, 0)]];
        let partners = vec![Vec::new(); height * width];
        boards.push(Board { name, first, height, width, groups: Vec::new(), partners });
    }
    if !boards.is_empty() {
        tree.model.for_each_distinct_group(|group| note_group(&mut boards, tree, group));
    }
    boards
}

/// Gives the group to the board that has all its variables, if one does.
fn note_group(boards: &mut [Board], tree: &Tree, group: &[IntVar]) {
    let variables = Vec::from_iter(group.iter().filter_map(|var| tree.numbers.get(var).copied()));
    let Some(&least) = variables.iter().min() else { return };
    let begun = boards.partition_point(|board| board.first <= least);
    let Some(board) = boards[..begun].last_mut() else { return };

    let cells = Vec::from_iter(variables.iter().map(|variable| variable - board.first));
    if cells.iter().any(|&cell| cell >= board.size()) || board.is_in_one_line(&cells) {
        return;
    }
    if let [one, other] = cells[..] {
        board.partners[one].push(other);
        board.partners[other].push(one);
    } else {
        board.groups.push(cells);
    }
}

impl Board<'_> {
    /// The number of each cell's region, if the grid divides into several.
    pub(super) fn regions(&self) -> Option<Vec<usize>> {
        let joined_pairs = self.joined_pairs();
        let mut groups = Vec::from_iter(self.groups.iter().chain(&joined_pairs));
        groups.sort_by_key(|group| Reverse(group.len()));

        let mut regions = vec![None; self.size()];
        let mut count = 0;
        for group in groups {
            let is_free = group.iter().all(|&cell| regions[cell].is_none());
            if is_free && group.len() < self.size() && self.is_in_one_piece(group) {
                for &cell in group {
                    regions[cell] = Some(count);
                }
                count += 1;
            }
        }
        regions.into_iter().collect()
    }

    fn size(&self) -> usize {
        self.height * self.width
    }

    fn is_in_one_line(&self, cells: &[usize]) -> bool {
        cells.iter().all(|cell| cell / self.width == cells[0] / self.width)
            || cells.iter().all(|cell| cell % self.width == cells[0] % self.width)
    }

    fn joined_pairs(&self) -> Vec<Vec<usize>> {
        let mut groups = Vec::new();
        let mut is_seen = vec![false; self.size()];
        for start in 0..self.size() {
            if is_seen[start] || self.partners[start].is_empty() {
                continue;
            }
            is_seen[start] = true;
            let mut group = Vec::new();
            let mut waiting = vec![start];
            while let Some(cell) = waiting.pop() {
                group.push(cell);
                for &partner in &self.partners[cell] {
                    if !is_seen[partner] {
                        is_seen[partner] = true;
                        waiting.push(partner);
                    }
                }
            }
            groups.push(group);
        }
        groups
    }

    /// Whether steps across the sides of cells lead through the whole group.
    fn is_in_one_piece(&self, group: &[usize]) -> bool {
        let position = |cell: &usize| (cell / self.width, cell % self.width);
        let mut unreached = FxHashSet::from_iter(group.iter().map(position));
        let mut waiting = vec![position(&group[0])];
        while let Some((row, column)) = waiting.pop() {
            if unreached.remove(&(row, column)) {
                waiting.extend([(row + 1, column), (row.saturating_sub(1), column)]);
                waiting.extend([(row, column + 1), (row, column.saturating_sub(1))]);
            }
        }
        unreached.is_empty()
    }
}

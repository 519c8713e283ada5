//! Kakuro: each run of white cells has different digits that add up to its clue.

use std::error::Error;

use csp_core::{Grid, Model, Uniqueness, all_different, sum};

/// A clue is `DOWN\ACROSS`.
const PUZZLE: &str = r"
    #    4\   7\   #    #
    \3   .    .    23\  #
    \10  .    .    .    16\
    #    \21  .    .    .
    #    #    \16  .    .";

fn main() -> Result<(), Box<dyn Error>> {
    let board = Grid::from_rows(PUZZLE.trim().lines().map(str::split_whitespace))?;
    let mut model = Model::new();
    let digit = board.map(|&cell| (cell == ".").then(|| model.int("digit", 1..=9)));
    for ((row, column), cell) in board.indexed() {
        let Some((down, across)) = cell.split_once('\\') else { continue };
        for (clue, line, at) in
            [(down, digit.column(column), row), (across, digit.row(row), column)]
        {
            let Ok(total) = clue.parse::<u32>() else { continue };
            let run = Vec::from_iter(line[at + 1..].iter().map_while(|&it| it));
            let rule = all_different(&run) & sum(&run).equals(total);
            model.require(rule).named(format!("{total} at {row},{column}"));
        }
    }

    let Uniqueness::Unique(solution) = model.solver()?.uniqueness() else {
        return Err("there is not just one solution".into());
    };
    let digits = solution.value(&digit);
    println!("{}", digits.map(|it| it.map_or("#".into(), |digit| digit.to_string())));
    assert!(digits.into_iter().flatten().eq([1, 2, 3, 1, 6, 4, 8, 9, 9, 7]));
    Ok(())
}

//! Times `possible_values` on a half-made Masyu, and again as each of a few pearls is put back.
//!
//! `MASYU` names a file with a line `ROWS COLUMNS`, and then `w`, `b` or `-` for each cell.

use std::error::Error;
use std::time::Instant;

use csp_core::{Constraint, Deduction, Direction, Grid, Model, any, sight};

const SEEDS: u64 = 8;
const PEARLS_PUT_BACK: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::var("MASYU").map_err(|_| "set MASYU to the whole path of a puzzle")?;
    let text = std::fs::read_to_string(path)?;
    let pearls = Grid::from_rows(text.trim_end().lines().skip(1).map(str::split_whitespace))?;

    println!("Seconds with a third of the pearls removed, and after each that is put back:");
    for seed in 0..SEEDS {
        let mut model = Model::new();
        let line = model.links("line", pearls.height(), pearls.width());
        model.require(line.is_loop());

        let mut clues = Vec::<Constraint>::new();
        for (at, &pearl) in pearls.indexed() {
            let turns_next = any(Direction::ALL.map(|way| sight(line.ray(at, way)).equals(1)));
            match pearl {
                "w" => clues.push(line.goes_straight(at) & turns_next),
                "b" => clues.push(line.turns(at) & !turns_next),
                _ => {}
            }
        }
        let mut rng = fastrand::Rng::with_seed(seed);
        clues.sort_by_cached_key(|_| rng.u64(..));
        let removed = clues.split_off(clues.len() - clues.len() / 3);
        for clue in clues {
            model.require(clue);
        }

        for next_clue in removed.into_iter().take(1 + PEARLS_PUT_BACK) {
            let start = Instant::now();
            let Deduction::Remaining(_) = model.solver()?.possible_values(line.iter()) else {
                return Err("the puzzle has no solution".into());
            };
            print!("{:7.3}", start.elapsed().as_secs_f64());
            model.require(next_clue);
        }
        println!();
    }
    Ok(())
}

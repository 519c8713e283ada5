//! Solves the program on standard input, and prints its optimum, its bound, the seconds, the pivots and the work.
//!
//! A line is `column COST LOWER UPPER`, or `row LOWER UPPER` and then each term's column and weight.
//! `benches/simplex` writes such programs.

use std::error::Error;
use std::time::Instant;

use csp_simplex::{Column, Program, Row};

fn main() -> Result<(), Box<dyn Error>> {
    let mut columns = Vec::new();
    let mut rows = Vec::new();
    for line in std::io::stdin().lines() {
        let line = line?;
        let (kind, numbers) = line.split_once(' ').ok_or("a line has no numbers")?;
        let numbers = numbers.split(' ').map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        match (kind, &numbers[..]) {
            ("column", &[cost, lower, upper]) => columns.push(Column { cost, lower, upper }),
            ("row", &[lower, upper, ref terms @ ..]) => {
                let terms = terms.chunks_exact(2).map(|term| (term[0] as usize, term[1])).collect();
                rows.push(Row { terms, lower, upper });
            }
            _ => return Err(format!("`{line}` is neither a column nor a row").into()),
        }
    }

    let start = Instant::now();
    let mut program = Program::new(&columns, rows);
    let status = program.solve(f64::INFINITY, u64::MAX);
    let seconds = start.elapsed().as_secs_f64();

    let optimum: f64 =
        columns.iter().zip(0..).map(|(column, at)| column.cost * program.value(at)).sum();
    println!(
        "{status:?} {optimum} {} {seconds} {} {}",
        program.bound(),
        program.pivots(),
        program.work()
    );
    Ok(())
}

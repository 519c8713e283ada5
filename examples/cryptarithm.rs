//! A sum of words in which each letter stands for a different digit.
//!
//! `cargo run --release --example cryptarithm ["TWO + TWO = FOUR"]`

mod support;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::{Expr, Model, ModelError, all_different, sum};

/// The words on each side of `=`.
type Equation = [Vec<Vec<char>>; 2];

/// Each letter's digit, in a solution if there is one.
fn solve(sides: &Equation) -> Result<Option<BTreeMap<char, i64>>, ModelError> {
    let mut model = Model::new();
    let letters: BTreeSet<char> = sides.iter().flatten().flatten().copied().collect();
    let digit: BTreeMap<_, _> = letters.into_iter().map(|it| (it, model.int(it, 0..=9))).collect();
    let number = |word: &Vec<char>| word.iter().fold(Expr::from(0), |sum, it| 10 * sum + digit[it]);
    model.require(all_different(digit.values()));
    for word in sides.iter().flatten().filter(|word| word.len() > 1) {
        model.require(digit[&word[0]].not_equals(0));
    }
    model
        .require(sum(sides[0].iter().map(number)).equals(sum(sides[1].iter().map(number))))
        .named("the sum");

    let solution = model.solver()?.solutions().next();
    Ok(solution.map(|it| digit.iter().map(|(&letter, digit)| (letter, it.value(digit))).collect()))
}

fn parse(text: &str) -> Result<Equation, String> {
    let word = |word: &str| match word.trim().to_uppercase() {
        word if !word.is_empty() && word.chars().all(char::is_alphabetic) => {
            Ok(word.chars().collect())
        }
        word => Err(format!("{word:?} is not a word: write the sum as in SEND + MORE = MONEY")),
    };
    let (left, right) = text.split_once('=').ok_or("the sum has no `=`")?;
    let side = |side: &str| side.split('+').map(word).collect::<Result<_, _>>();
    Ok([side(left)?, side(right.trim_start_matches('='))?])
}

fn answer(text: &str) -> Result<String, Box<dyn Error>> {
    let sides = parse(text)?;
    let Some(digit) = solve(&sides)? else { return Ok("no solution".into()) };
    let width = sides.iter().flatten().map(Vec::len).max().unwrap_or(0);
    let line = |(position, word): (usize, &Vec<char>)| {
        let digits: String = word.iter().map(|letter| digit[letter].to_string()).collect();
        let sign = if position == 0 { ' ' } else { '+' };
        format!("{sign} {:>width$}   {sign} {digits:>width$}", String::from_iter(word))
    };
    let [above, below] =
        sides.each_ref().map(|it| Vec::from_iter(it.iter().enumerate().map(line)).join("\n"));
    Ok(format!("{above}\n{0}   {0}\n{below}", "-".repeat(width + 2)))
}

fn main() -> ExitCode {
    // The shell splits a sum that has no quotes around it.
    let words = Vec::from_iter(std::env::args_os().skip(1).map(|it| it.display().to_string()));
    let text = if words.is_empty() { "SEND + MORE = MONEY".into() } else { words.join(" ") };
    support::conclude(|out| Ok(writeln!(out, "{}", answer(&text)?)?))
}

#[test]
fn sums_of_words() {
    let drawn = "   SEND      9567\n+  MORE   +  1085\n-------   -------\n  MONEY     10652";
    assert_eq!(answer("send+more=money").unwrap(), drawn);
    assert!(answer("FORTY + TEN + TEN = SIXTY").unwrap().ends_with("31486"));
    assert_eq!(answer("ABCDEF + GHIJK = A").unwrap(), "no solution");
    assert!(answer("A + = B").unwrap_err().to_string().contains("is not a word"));
}

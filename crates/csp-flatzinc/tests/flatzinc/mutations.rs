//! Valid files with seeded damage. Each must be refused with a place in it, or else run.

use std::time::Duration;

use csp_flatzinc::Program;
use fastrand::Rng;

use crate::{EVERY_FORM, KNAPSACK, QUEENS, options};

const GLOBALS: &str = include_str!("../files/globals.fzn");

/// Tokens to put in place of others. The first `INTEGER_INTRUDERS` are integers.
const INTRUDERS: &str = "0 -1 9223372036854775807 -9223372036854775808 4294967296 1e999 int bool var \
                         set true [] {} 1..0 [ ] ( ) , ; : :: .. = % \" ' \\ é \r";

const INTEGER_INTRUDERS: usize = 5;

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-".contains(&byte)
}

fn is_number(piece: &[u8]) -> bool {
    piece.iter().all(|byte| b"-0123456789".contains(byte))
}

/// Changes one or two words or symbols. Half the changes are to numbers, so that many files still run.
fn mutate(text: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut pieces: Vec<&[u8]> =
        text.chunk_by(|&byte, &next| is_in_word(byte) && is_in_word(next)).collect();
    let intruders: Vec<&[u8]> = INTRUDERS.split(' ').map(str::as_bytes).collect();
    let noise = [rng.u8(..)];
    let numbers: Vec<usize> = (0..pieces.len()).filter(|&place| is_number(pieces[place])).collect();

    for _ in 0..rng.usize(1..=2) {
        let place = rng.usize(..pieces.len());
        let other = rng.usize(..pieces.len());
        match rng.u8(..8) {
            0 => pieces[place] = b"",
            1 => pieces[place] = &noise,
            2 => pieces[place] = pieces[other],
            3 => pieces[place] = rng.choice(&intruders).unwrap(),
            _ => pieces[*rng.choice(&numbers).unwrap()] = intruders[rng.usize(..INTEGER_INTRUDERS)],
        }
    }
    pieces.concat()
}

#[test]
fn damaged_files_never_panic() {
    let mut rng = Rng::with_seed(5);
    let mut refused = 0;
    let mut solved = 0;
    for _ in 0..8000 {
        let original = rng.choice([EVERY_FORM, KNAPSACK, QUEENS, GLOBALS]).unwrap();
        let text = mutate(original.as_bytes(), &mut rng);
        let options = options(|options| {
            options.solution_limit = Some(3);
            options.names = rng.bool();
            options.time_limit = Some(Duration::from_millis(20));
        });

        let outcome = std::panic::catch_unwind(|| {
            let mut search = Program::parse(&text)?.compile(&options)?;
            Ok::<_, csp_flatzinc::Diagnostic>(search.run(std::io::sink()).unwrap())
        });
        match outcome.unwrap_or_else(|_| panic!("on {}", String::from_utf8_lossy(&text))) {
            Ok(_) => solved += 1,
            Err(error) => {
                let lines = text.split(|byte| b"\r\n".contains(byte)).count();
                assert!((1..=lines).contains(&(error.line() as usize)), "{error}");
                refused += 1;
            }
        }
    }
    assert!(refused > 1000 && solved > 1000, "{refused} refused, {solved} solved");
}

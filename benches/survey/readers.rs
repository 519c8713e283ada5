//! The examples' readers, each on a large file beside ten of a tenth of its size.
//!
//! Each file has a mistake in its last line, or no word that fits. So all of it is read, and nothing is searched.

use std::fmt::Display;

use fastrand::Rng;

use crate::programs::{Program, write};
use crate::table::{Survey, Way, way};

/// Makes a file of about so many items, such as numbers or lines.
type Writer = fn(usize, &mut Rng) -> String;

/// The example, the format, its writer, and the size of the large file.
const READERS: [(&str, &str, Writer, usize); 11] = [
    ("sudoku", "lines", |size, rng| sudokus(size, 81, rng), 2_000_000),
    ("sudoku", "grids", |size, rng| sudokus(size, 9, rng), 2_000_000),
    ("job_shop", "JSPLIB", job_shop, 500_000),
    ("flexible_job_shop", "Brandimarte", flexible_job_shop, 500_000),
    ("graph_coloring", "DIMACS", graph, 500_000),
    ("routing", "coordinates", places, 2000),
    ("routing", "a matrix", distances, 1_000_000),
    ("roster", "Curtois and Qu", roster, 20_000),
    ("nonogram", "a list", nonogram, 40_000),
    ("nurikabe", "a grid", clue_grid, 40_000),
    ("fillomino", "a grid", clue_grid, 40_000),
];

pub(crate) fn survey(survey: &mut Survey) {
    for (example, format, writer, size) in READERS {
        let task = format!("Read {format} in `{example}`");
        if survey.wants(&task) {
            let program = Program::example(example);
            let whole = reading(&program, "One file", writer, size, 1);
            let parts = reading(&program, "Ten tenths", writer, size / 10, 10);
            survey.against(&task, [whole], parts);
        }
    }

    let task = "Read words in `crossword`";
    if survey.wants(task) {
        let program = Program::example("crossword");
        let whole = reading_words(&program, "One file", 200_000, 1);
        survey.against(task, [whole], reading_words(&program, "Ten tenths", 20_000, 10));
    }
}

/// Any line is a word, so these are all too long for the grid instead.
fn reading_words<'a>(program: &'a Program, name: &str, words: usize, times: usize) -> Way<'a> {
    let mut rng = Rng::with_seed(1);
    let word = |_| String::from_iter((0..8).map(|_| rng.lowercase())) + "\n";
    let file = format!("words-{times}");
    write(&file, String::from_iter((0..words).map(word)));
    way(name, move || {
        for _ in 0..times {
            let message = String::from_utf8(program.output(&file).stderr).ok()?;
            assert!(message.contains("no solution"), "{program:?} says: {message}");
        }
        Some(0)
    })
}

fn reading<'a>(
    program: &'a Program,
    name: &str,
    writer: Writer,
    size: usize,
    times: usize,
) -> Way<'a> {
    let mut text = writer(size, &mut Rng::with_seed(1));
    text.truncate(text.trim_end().len() - 1);
    text += "@@\n";
    let last_line = format!("line {}", text.lines().count());
    let file = format!("input-{times}");
    write(&file, text);
    way(name, move || {
        for _ in 0..times {
            let message = String::from_utf8(program.output(&file).stderr).ok()?;
            assert!(message.contains(&last_line), "{program:?} stops early: {message}");
        }
        Some(0)
    })
}

/// So many items with spaces between, and a line's end.
fn line<T: Display>(count: usize, mut item: impl FnMut(usize) -> T) -> String {
    Vec::from_iter((0..count).map(|position| item(position).to_string())).join(" ") + "\n"
}

fn sudokus(cells: usize, cells_in_a_line: usize, rng: &mut Rng) -> String {
    let mut text = String::new();
    for cell in 1..=cells / 81 * 81 {
        text.push(if rng.u8(..4) == 0 { rng.char('1'..='9') } else { '.' });
        if cell % cells_in_a_line == 0 {
            text.push('\n');
        }
    }
    text
}

const MACHINES: usize = 20;

fn job_shop(steps: usize, rng: &mut Rng) -> String {
    let jobs = steps / MACHINES;
    let mut text = format!("{jobs} {MACHINES}\n");
    for job in 0..jobs {
        text += &line(MACHINES, |step| format!("{} {}", (job + step) % MACHINES, rng.u8(1..100)));
    }
    text
}

fn flexible_job_shop(steps: usize, rng: &mut Rng) -> String {
    let jobs = steps / MACHINES;
    let mut text = format!("{jobs} {MACHINES}\n");
    for _ in 0..jobs {
        text += &format!("{MACHINES} ");
        text += &line(MACHINES, |step| format!("1 {step} {}", rng.u8(1..100)));
    }
    text
}

fn graph(edges: usize, rng: &mut Rng) -> String {
    let half = edges / 20;
    let mut text = format!("p edge {} {edges}\n", 2 * half);
    for _ in 0..edges {
        text += &format!("e {} {}\n", rng.usize(1..=half), half + rng.usize(1..=half));
    }
    text
}

fn places(count: usize, rng: &mut Rng) -> String {
    let mut text =
        format!("TYPE: TSP\nDIMENSION: {count}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n");
    for place in 1..=count {
        text += &format!("{place} {} {}\n", rng.u16(..), rng.u16(..));
    }
    text
}

fn distances(entries: usize, rng: &mut Rng) -> String {
    let count = (2 * entries).isqrt();
    let mut text = format!("TYPE: TSP\nDIMENSION: {count}\nEDGE_WEIGHT_TYPE: EXPLICIT\n");
    text += "EDGE_WEIGHT_FORMAT: LOWER_ROW\nEDGE_WEIGHT_SECTION\n";
    for row in 1..count {
        text += &line(row, |_| rng.u16(1..1000));
    }
    text
}

fn roster(people: usize, rng: &mut Rng) -> String {
    let mut text = String::from("SECTION_HORIZON\n28\nSECTION_SHIFTS\nD,480,\nSECTION_STAFF\n");
    for person in 0..people {
        text += &format!("P{person},D=20,9600,4800,5,2,2,2\n");
    }
    text += "SECTION_SHIFT_ON_REQUESTS\n";
    for person in 0..people {
        text += &format!("P{person},{},D,2\n", rng.u8(..28));
    }
    text + "SECTION_COVER\n0,D,1,100,1\n"
}

fn nonogram(cells: usize, rng: &mut Rng) -> String {
    let side = cells.isqrt();
    let mut text = format!("{side} {side}\n");
    for _ in 0..2 * side {
        text += &line(side / 4, |_| rng.u8(1..=3));
    }
    text
}

fn clue_grid(cells: usize, rng: &mut Rng) -> String {
    let side = cells.isqrt();
    let mut text = format!("{side} {side}\n");
    for _ in 0..side {
        text += &line(side, |_| if rng.u8(..8) == 0 { rng.char('1'..='9') } else { '-' });
    }
    text
}

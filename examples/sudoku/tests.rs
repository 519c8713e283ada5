use super::{BUILT_IN, answer, read};

fn output(text: &str, draws: bool) -> String {
    let mut out = Vec::new();
    answer(text, draws, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// The built-in puzzle as nine lines, with something between the cells.
fn rows(between: &str) -> Vec<String> {
    let cells: Vec<String> = BUILT_IN.chars().map(String::from).collect();
    cells.chunks(9).map(|row| row.join(between)).collect()
}

#[test]
fn each_kind_of_verdict() {
    let text = format!("{BUILT_IN}\n11{}\n{}\n", "0".repeat(79), ".".repeat(81));
    let output = output(&text, false);
    let [solved, "no solution", "multiple solutions"] = Vec::from_iter(output.lines())[..] else {
        panic!("{output}")
    };

    assert!(BUILT_IN.chars().zip(solved.chars()).all(|(clue, digit)| clue == '.' || clue == digit));
    let grid = &read::puzzles(solved).unwrap()[0];
    for mut group in grid.rows().chain(grid.columns()).chain(grid.blocks(3, 3)) {
        group.sort_unstable();
        assert!(group.into_iter().eq(1..=9));
    }
}

#[test]
fn a_drawn_grid_reads_back() {
    assert_eq!(output(&output(BUILT_IN, true), false), output(BUILT_IN, false));
}

#[test]
fn ordinary_files_read_like_a_clean_one() {
    let zeros = BUILT_IN.replace('.', "0");
    let banded = |row: &String| format!("{}|{}|{}", &row[..3], &row[3..6], &row[6..]);
    let bands = Vec::from_iter(
        rows("").chunks(3).map(|it| Vec::from_iter(it.iter().map(banded)).join("\n")),
    );
    for text in [
        format!("# hard ones\n\n  {BUILT_IN}  rated 9.3"),
        format!("id,puzzle,solution\n17,\"{zeros}\",{}", "1".repeat(81)),
        format!("1\n{zeros}:1"),
        format!("Grid 01\n{}", rows("").join("\n")),
        format!("1. Easy, from 2026-12-25\n{}", rows(" ").join("\n\n")),
        rows(";").join(";\n"),
        rows(",").join("\n").replace('.', "0") + "\n,,,,,,,,",
        rows(",").join("\n").replace('.', ""),
        format!("Week 1,,,,,,,,\n,,,,,,,,\n{}\n,,,,,,,,", rows(",").join("\n").replace('.', "")),
        rows(",").join(",\n").replace('.', "") + ",",
        rows(".0,").join(".0\n").replace("..0", "") + ".0",
        rows("|").join("\n").replace('.', "0").replace('|', ".000e+00 "),
        rows("").join(" "),
        rows(",").join(","),
        format!(".---.---.---.\n{}\n'---'---'---'", bands.join("\n---+---+---\n")),
    ] {
        assert_eq!(read::puzzles(&text), read::puzzles(BUILT_IN), "{text}");
    }
    assert_eq!(read::puzzles(&[rows(""), rows(" ")].concat().join("\n")).unwrap().len(), 2);
}

#[test]
fn a_missing_cell_or_row_is_an_error_with_its_line() {
    let (grid, short) = (rows(" ").join("\n"), rows(" ")[1..].join("\n"));
    for (text, error) in [
        (
            format!("{BUILT_IN}\n{} 1", &BUILT_IN[1..]),
            "line 2: a puzzle has 81 cells, but this has 80",
        ),
        (format!("{BUILT_IN}5"), "line 1: a puzzle has 81 cells, but this has 82"),
        (format!("{} 1", &rows("").join(" ")[1..]), "line 1: a row has 9 cells"),
        (
            format!("title\n{}\n{grid}", &grid[2..]),
            "line 2: a row has 9 cells and a puzzle 81, but this line has 8",
        ),
        (format!("{grid}\n\n{short}\n\n{grid}"), "line 11: the grid that starts here has only 8"),
        (format!("{short}\nGrid 2\n{grid}"), "line 1: the grid that starts here has only 8"),
        (format!("x{}", &grid[1..]), "line 1: \"x\" is not a cell"),
        (format!("x{}", &rows("").join("\n")[1..]), "line 1: 'x' is not a cell"),
        (
            format!("{}{}", ",,,,,,,,\n".repeat(2), "1,,,,,,,,\n".repeat(8) + ",,,,,,,,"),
            "line 1: blank rows",
        ),
        (format!("NaN{}", &rows(",").join("\n")[1..]), "line 1: \"NaN\" is not a cell"),
        (format!("#N/A{}", &rows(";").join("\n")[1..]), "line 1: \"#N/A\" is not a cell"),
        (rows(",").join("\n").replace('.', "").replacen(',', ",,", 1), "line 1: a row has 9"),
        ("# nothing".into(), "there is no puzzle"),
    ] {
        let found = read::puzzles(&text).unwrap_err();
        assert!(found.starts_with(error), "{found}");
    }
}

#[test]
fn blank_rows_between_a_spreadsheets_grids_shift_none_of_them() {
    let grid = rows(",").join("\n").replace('.', "");
    let ten = [grid.as_str(); 10].join("\n,,,,,,,,\n");
    assert_eq!(read::puzzles(&ten), read::puzzles(&[BUILT_IN; 10].join("\n")));
    assert_eq!(output(&",,,,,,,,\n".repeat(9), false), "multiple solutions\n");
}

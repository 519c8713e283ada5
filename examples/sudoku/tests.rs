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

/// The built-in puzzle as three bands, each of three lines with bars between the blocks.
fn bands() -> Vec<String> {
    let with_bars = |row: &String| format!("{}|{}|{}", &row[..3], &row[3..6], &row[6..]);
    let lines = Vec::from_iter(rows("").iter().map(with_bars));
    lines.chunks(3).map(|band| band.join("\n")).collect()
}

/// The built-in puzzle, with each row's number before it.
fn numbered(between: &str) -> String {
    let mut text = String::new();
    for (number, row) in rows(between).iter().enumerate() {
        text += &format!("{number}{between}{row}\n");
    }
    text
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
    let bands = bands();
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
        format!("+–––––––––+\n{}\n+–––––––––+", bands.join("\n+–––+–––+–––+\n")),
        format!("---------\n{}\n*********", bands.join("\n---|---|---\n")),
        format!("--- Puzzle 1 ---\n{}", bands.join("\n===========\n")),
        format!("--------- No. 1 of 3\n{}", bands.join("\n---+---+---\n").replace('.', "-")),
        format!("board = [[{}]]", rows(", ").join("],\n [").replace('.', "0")),
        format!("board = [\n [{}],\n]", rows(", ").join("],\n [").replace('.', "None")),
        format!("[['{}']]", rows("', '").join("'],\n ['").replace('.', "")),
        format!("int[][] grid = {{{{{}}}}};", rows(",").join("},\n{").replace('.', "0")),
        format!("[[{} ]]", rows(" ").join(" ]\n [").replace('.', "0").replace("0 ", "0. ")),
        format!("{{\"puzzle\": \"{zeros}\", \"rating\": 3}}"),
        format!("0,1,2,3,4,5,6,7,8\n{}", rows(",").join("\n").replace('.', "0")),
        format!("0,1,2,3,4,5,6,7,8\n{}", rows(",").join("\n").replace('.', "")),
        format!("V1,V2,V3,V4,V5,V6,V7,V8,V9\n{}", rows(",").join("\n").replace('.', "NA")),
        format!(",0,1,2,3,4,5,6,7,8\n{}", numbered(",").replace('.', "")),
        format!("  0 1 2 3 4 5 6 7 8\n{}", numbered(" ").replace('.', "NaN")),
        format!(".---.---.---.\n{}\n'---'---'---'", bands.join("\n---+---+---\n")),
    ] {
        assert_eq!(read::puzzles(&text), read::puzzles(BUILT_IN), "{text}");
    }
    assert_eq!(read::puzzles(&[rows(""), rows(" ")].concat().join("\n")).unwrap().len(), 2);
}

/// The built-in puzzle in each layout, with `blank` for its empty cells, between two clean ones.
fn among_others(blank: &str) -> [String; 6] {
    let [packed, spaced, commas] = ["", " ", ","].map(|between| rows(between).join("\n"));
    // The reversed puzzle starts with a blank.
    let reversed = String::from_iter(BUILT_IN[..80].chars().rev()) + ".";
    [BUILT_IN.into(), reversed, format!("Puzzle 2: {BUILT_IN}"), packed, spaced, commas]
        .map(|puzzle| format!("{BUILT_IN}\n{}\n{BUILT_IN}", puzzle.replace('.', blank)))
}

#[test]
fn every_usual_blank_reads_like_a_dot() {
    for blank in ["0", "x", "X", "_", "-", "*", "?", "·"] {
        for (text, clean) in among_others(blank).iter().zip(among_others(".")) {
            assert_eq!(read::puzzles(text).unwrap(), read::puzzles(&clean).unwrap(), "{text}");
            assert_eq!(read::puzzles(text).unwrap().len(), 3, "{text}");
        }
    }
    let in_a_list = format!("[\"{BUILT_IN}\", \"{BUILT_IN}\"]");
    assert_eq!(read::puzzles(&in_a_list).unwrap().len(), 2);
}

#[test]
fn no_other_blank_lets_a_puzzle_pass_for_a_title() {
    for blank in ["o", "N", "#", "%", "@", "~", "□", "+", "=", " ", "/", "#N/A", "empty"] {
        // A word needs separators around it, which the last two layouts have.
        let first = if blank.chars().count() > 1 { 4 } else { 0 };
        for (text, clean) in among_others(blank).iter().zip(among_others(".")).skip(first) {
            match read::puzzles(text) {
                Err(error) => assert!(error.starts_with("line "), "{text}: {error}"),
                read => assert_eq!(read, read::puzzles(&clean), "{text}"),
            }
        }
    }
}

#[test]
fn a_missing_cell_or_row_is_an_error_with_its_line() {
    let grid = rows(" ").join("\n");
    let short = rows(" ")[1..].join("\n");
    let width = "a row has 9 cells and a puzzle 81, but this has";
    let height = "starts here has";
    for (text, line, cause) in [
        (format!("{BUILT_IN}\n{} 1", &BUILT_IN[1..]), 2, format!("{width} 80")),
        (format!("{BUILT_IN}5"), 1, format!("{width} 82")),
        (format!("{} 1", &rows("").join(" ")[1..]), 1, "groups of different sizes".into()),
        (format!("title\n{}\n{grid}", &grid[2..]), 2, format!("{width} 8")),
        (format!("{grid}\n\n{short}\n\n{grid}"), 11, format!("{height} 8")),
        (format!("{short}\n\n").repeat(9), 1, format!("{height} 8")),
        (format!("{short}\nGrid 2\n{grid}"), 1, format!("{height} 8")),
        (format!("{grid}\n{}\n\n{short}", rows(" ")[0]), 1, format!("{height} 10")),
        (format!("board = [[{}]]", rows(", ").join("],\n [")[6..].trim()), 1, format!("{width} 7")),
        (format!("#DIV/0!{}", &rows(",").join(",")[1..]), 1, "is not a cell".into()),
        (format!("{BUILT_IN}\n{}", rows("\n").join("\n")), 54, "the digits of a puzzle".into()),
        (format!("o{}", &grid[1..]), 1, "\"o\" is not a cell".into()),
        (format!("none{}", &rows(";").join("\n")[1..]), 1, "\"none\" is not a cell".into()),
        (",,,,,,,,\n".repeat(2) + &"1,,,,,,,,\n".repeat(8) + ",,,,,,,,", 1, "blank rows".into()),
        (rows(",").join("\n").replace('.', "").replacen(',', ",,", 1), 1, format!("{width} 10")),
    ] {
        let found = read::puzzles(&text).unwrap_err();
        assert!(found.starts_with(&format!("line {line}: ")) && found.contains(&cause), "{found}");
    }
    assert_eq!(read::puzzles("# nothing").unwrap_err(), "there is no puzzle in the input");
}

#[test]
fn blank_rows_between_a_spreadsheets_grids_shift_none_of_them() {
    let grid = rows(",").join("\n").replace('.', "");
    let ten = [grid.as_str(); 10].join("\n,,,,,,,,\n");
    assert_eq!(read::puzzles(&ten), read::puzzles(&[BUILT_IN; 10].join("\n")));
    assert_eq!(output(&",,,,,,,,\n".repeat(9), false), "multiple solutions\n");
}

#[test]
fn a_grid_may_start_with_its_size() {
    let sized = format!("9 9\n{}\n", rows(" ").join("\n").replace('.', "-"));
    let from_a_spreadsheet = format!("9,9,,,,,,,\n{}", rows(",").join("\n").replace('.', ""));
    for text in [&sized, &from_a_spreadsheet, &sized.replacen(' ', "x", 1)] {
        assert_eq!(read::puzzles(text), read::puzzles(BUILT_IN), "{text}");
    }
    assert_eq!(read::puzzles(&sized.repeat(2)).unwrap().len(), 2);
}

#[test]
fn other_sizes_and_regions_are_refused() {
    let regions = ["111222333\n", "444555666\n", "777888999\n"].map(|row| row.repeat(3)).concat();
    for (text, error) in [
        ("4 4\n1 - - -".into(), "line 1: only a Sudoku of 9 by 9 is supported, not 4 by 4"),
        (format!("9 9\n{}\n{regions}", rows("").join("\n")), "line 1: it announces 9 rows, but 18"),
        (format!("{BUILT_IN} {}", regions.replace('\n', "")), "line 1: the puzzle has a map of"),
    ] {
        let message = read::puzzles(&text).unwrap_err();
        assert!(message.starts_with(error), "{message}");
    }
}

#[test]
fn addresses_are_puzzles_among_the_others() {
    let address = format!("https://puzz.link/p?sudoku/9/9/{}", BUILT_IN.replace('.', "g"));
    let text = format!("# {address}\nEasy: [{address}]({address})\n{BUILT_IN}\n{address}");
    assert_eq!(output(&text, false), output(BUILT_IN, false).repeat(3));
    assert_eq!(output("pzv.jp/p.html?sudoku/9/9/1.1", false), "no solution\n");

    for (query, error) in [
        ("sudoku/4/4/1", "line 2: only a Sudoku of 9 by 9 is supported, not 4 by 4"),
        ("sudoku/9/9/ga", "line 2: the address has 10 at row 1, column 2"),
        ("slither/9/9/1", "line 2: the address is for the example `slitherlink`"),
    ] {
        let text = format!("{BUILT_IN}\nhttps://puzz.link/p?{query}");
        let message = answer(&text, false, &mut Vec::new()).unwrap_err().to_string();
        assert!(message.starts_with(error), "{message}");
    }
}

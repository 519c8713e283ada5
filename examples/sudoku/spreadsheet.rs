//! Rewrites the rows that spreadsheets and numerical programs save as plain rows of cells.

/// The fields of a line. A line that is no row of a table has none.
type Row<'a> = Vec<&'a str>;

/// One line for each line of the text, without its comment.
pub(crate) fn plain_lines(text: &str) -> Result<Vec<String>, String> {
    let lines = Vec::from_iter(text.lines().map(without_comment));
    let mut rows = Vec::from_iter(lines.iter().map(|line| row(line)));
    let is_in_a_table = Vec::from_iter(rows.iter().map(|row| !row.is_empty()));
    // A separator at the end looks like a blank cell too many, unless every row has one, or no
    // other cell of its row is blank.
    let has_a_spare = |row: &Row<'_>| row.len() % 9 == 1 && row.last() == Some(&"");
    let all_have = rows.iter().all(|row| row.is_empty() || has_a_spare(row));
    for row in rows.iter_mut().filter(|row| has_a_spare(row)) {
        if all_have || !row[..row.len() - 1].contains(&"") {
            row.pop();
        }
    }
    drop_headings(&mut rows);
    let mut line = 1;
    for run in rows.split_mut(|row| row.len() != 9) {
        drop_separators(run, line)?;
        line += run.len() + 1;
    }

    let plain = |(at, row): (usize, &Row<'_>)| match is_in_a_table[at] {
        true => row
            .iter()
            .map(|it| if it.is_empty() { ". ".into() } else { format!("{it} ") })
            .collect(),
        // A program's empty string is an empty cell.
        false if lines[at].contains('[') => lines[at].replace("''", ".").replace("\"\"", "."),
        false => lines[at].into(),
    };
    Ok(rows.iter().enumerate().map(plain).collect())
}

/// Empties a row that numbers or letters the columns of a grid, and takes out the rows' numbers.
fn drop_headings(rows: &mut [Row<'_>]) {
    let counts_up = |row: &[&str]| {
        let ends = String::from_iter(row.iter().filter_map(|it| it.chars().last()));
        ["012345678", "123456789", "ABCDEFGHI"].contains(&&*ends.to_uppercase())
    };
    for table in rows.split_mut(Vec::is_empty) {
        let [heading, below @ ..] = table else { continue };
        let has_corner = heading.len() == 10 && heading[0].is_empty();
        // Nine digits could be a grid's own first row, unless they are a row too many.
        let is_spare = below.len() % 9 == 0 || heading.iter().any(|it| cell(it).is_none());
        if counts_up(heading) && is_spare && !below.is_empty() {
            heading.clear();
            if has_corner || below.iter().all(|row| row.len() == 10) {
                below.iter_mut().for_each(|row| row.drain(..1).for_each(drop));
            }
        }
    }
}

/// Empties the blank rows that stand before, between and after the grids, and belong to none.
fn drop_separators(rows: &mut [Row<'_>], first_line: usize) -> Result<(), String> {
    const WIDEST_GAP: usize = 3;
    let is_blank = Vec::from_iter(rows.iter().map(|row| row.iter().all(|it| it.is_empty())));
    let Some(last) = is_blank.iter().rposition(|it| !it) else { return Ok(()) };
    // Which rows are in grids, if the first starts here and the rest follow at even gaps.
    let layout = |start: usize, gap: usize| {
        let end = start + last.checked_sub(start)? / (9 + gap) * (9 + gap) + 9;
        let is_in = |row| (start..end).contains(&row) && (row - start) % (9 + gap) < 9;
        let fits = end <= rows.len() && (0..rows.len()).all(|row| is_in(row) || is_blank[row]);
        fits.then(|| Vec::from_iter((0..rows.len()).map(is_in)))
    };
    let layouts = (0..9).flat_map(|start| (0..=WIDEST_GAP).map(move |gap| (start, gap)));
    let mut layouts = Vec::from_iter(layouts.filter_map(|(start, gap)| layout(start, gap)));
    let size = |layout: &Vec<bool>| layout.iter().filter(|&&it| it).count();
    let fewest = layouts.iter().map(size).min();
    layouts.retain(|it| Some(size(it)) == fewest);
    layouts.dedup();
    if layouts.len() > 1 {
        return Err(format!(
            "line {first_line}: blank rows make it unclear where a grid starts: write its empty cells as 0"
        ));
    }
    for (row, is_in) in rows.iter_mut().zip(layouts.concat()) {
        row.retain(|_| is_in);
    }
    Ok(())
}

/// A comment starts at a word that begins with `#`, `%` or `//`, unless such marks stand for cells.
fn without_comment(line: &str) -> &str {
    let is_mark = |at: usize| ["#", "%", "//"].iter().any(|mark| line[at..].starts_with(mark));
    let starts_a_word = |at: usize| line[..at].chars().last().is_none_or(char::is_whitespace);
    let mut marks = line.match_indices(['#', '%', '/']).map(|(at, _)| at);
    let Some(start) = marks.find(|&at| is_mark(at) && starts_a_word(at)) else { return line };

    let groups = Vec::from_iter(line.split([' ', '\t', ',', ';', '|']).filter(|it| !it.is_empty()));
    let is_shaped_like_cells = matches!(groups.len() * groups[0].len(), 9 | 81)
        && groups.iter().all(|it| it.len() == groups[0].len())
        && line.contains(char::is_numeric)
        && !line.contains(char::is_alphabetic);
    let is_an_error_code =
        ["#N/A", "#DIV/0!", "#VALUE!", "#REF!"].iter().any(|it| line[start..].starts_with(it));
    if is_shaped_like_cells || is_an_error_code { line } else { &line[..start] }
}

/// The line's fields, if there are as many as a row or a puzzle has cells, or one more.
fn row(line: &str) -> Row<'_> {
    let fields: Row<'_> = match line.contains([',', ';', '\t']) {
        true => line.split([',', ';', '\t']).map(|it| it.trim().trim_matches('"')).collect(),
        false => line.split_whitespace().collect(),
    };
    let is_short =
        |it: &&str| cell(it).is_some() || (it.len() < 5 && it.chars().all(char::is_alphanumeric));
    let is_a_row = matches!(fields.len(), 9 | 10 | 81 | 82) && fields.iter().all(is_short);
    if is_a_row { fields } else { Vec::new() }
}

/// A field that is one cell, as one symbol. Programs write 6 as `6.`, `6.0` or `6.00e+00`, and have
/// words for no value.
pub(crate) fn cell(field: &str) -> Option<&str> {
    match field.as_bytes() {
        b"" | b"." | b"NaN" | b"nan" | b"NA" | b"None" | b"null" => Some("."),
        [b'0'..=b'9'] | [b'0'..=b'9', b'.'] => Some(&field[..1]),
        [digit @ b'0'..=b'9', b'.' | b'e' | b'E', b'0' | b'+', ..] => {
            (field.parse() == Ok(f64::from(digit - b'0'))).then(|| &field[..1])
        }
        _ => None,
    }
}

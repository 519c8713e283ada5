//! Rewrites the rows that spreadsheets and numerical programs save as plain rows of digits.

/// A row with a field for each cell. `None` is a blank field.
type Row = Vec<Option<u8>>;

/// One line for each line of the text, without its comment.
pub(crate) fn plain_lines(text: &str) -> Result<Vec<String>, String> {
    let numbered = |(line, number)| row(line).map_err(|it| format!("line {number}: {it}"));
    let mut rows = text.lines().zip(1..).map(numbered).collect::<Result<Vec<_>, _>>()?;
    // A separator at the end looks like a blank cell too many, unless every row has one.
    if rows.iter().flatten().all(|row| row.len() % 9 == 1 && row.last() == Some(&None)) {
        rows.iter_mut().flatten().for_each(|row| row.truncate(row.len() - 1));
    }
    // A blank looks like a missing cell, so it is only believed where none is written as 0.
    let reads_blanks = !rows.iter().flatten().flatten().any(|&cell| cell == Some(0));
    let mut line = 1;
    for run in rows.split_mut(|row| !reads_blanks || row.as_ref().is_none_or(|it| it.len() != 9)) {
        drop_separators(run, line)?;
        line += run.len() + 1;
    }

    let plain = |(line, row): (&str, Option<Row>)| match row {
        None => without_comment(line).into(),
        Some(row) => {
            let cells = row.into_iter().filter_map(|it| it.or(reads_blanks.then_some(0)));
            cells.map(|digit| format!("{digit} ")).collect()
        }
    };
    Ok(text.lines().zip(rows).map(plain).collect())
}

/// Empties the blank rows that stand before, between and after the grids, and belong to none.
fn drop_separators(rows: &mut [Option<Row>], first_line: usize) -> Result<(), String> {
    const WIDEST_GAP: usize = 3;
    let is_blank = Vec::from_iter(rows.iter().flatten().map(|it| it.iter().all(Option::is_none)));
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
    for (row, is_in) in rows.iter_mut().flatten().zip(layouts.concat()) {
        row.retain(|_| is_in);
    }
    Ok(())
}

fn without_comment(line: &str) -> &str {
    ["#", "//", "%"].iter().fold(line, |line, mark| line.split(mark).next().unwrap_or(line))
}

/// The line's cells, if it has nine fields or 81, and perhaps a separator after them.
fn row(line: &str) -> Result<Option<Row>, String> {
    let has_an_error_code =
        ["#N/A", "#DIV/0!", "#VALUE!", "#REF!"].iter().any(|it| line.contains(it));
    let line = if has_an_error_code { line } else { without_comment(line) };
    let fields: Vec<&str> = match line.contains([',', ';', '\t']) {
        true => line.split([',', ';', '\t']).map(|it| it.trim().trim_matches('"')).collect(),
        false => line.split_whitespace().collect(),
    };
    if !matches!((fields.len(), fields.last()), (9 | 81, _) | (10 | 82, Some(&""))) {
        return Ok(None);
    }
    let odd = Vec::from_iter(fields.iter().filter(|it| !it.is_empty() && digit(it).is_none()));
    let digits = fields.iter().filter_map(|it| digit(it)).count();
    match odd[..] {
        [] => Ok(Some(fields.into_iter().map(digit).collect())),
        // It would otherwise pass for a title.
        [word] if digits >= 2 && *word == fields[0] && word.contains(char::is_alphabetic) => {
            Err(format!("{word:?} is not a cell (1 to 9, or 0 or . for an empty one)"))
        }
        _ => Ok(None),
    }
}

/// From `6`, `6.0` or `6.00e+00`. A dot is 0.
fn digit(field: &str) -> Option<u8> {
    match field.as_bytes() {
        b"." => Some(0),
        [digit @ b'0'..=b'9'] => Some(digit - b'0'),
        [digit @ b'0'..=b'9', b'.', b'0', ..] | [digit @ b'0'..=b'9', b'e' | b'E', ..] => {
            Some(digit - b'0').filter(|&it| field.parse() == Ok(f64::from(it)))
        }
        _ => None,
    }
}

//! Reads a CVRPLIB file: lines of `KEY : VALUE`, and sections of numbers. Node 1 is the depot.

use std::collections::HashMap;

const MOST_PLACES: usize = 2000;
const LARGEST: f64 = 1e9;
const KEYS: &str = "NAME COMMENT TYPE DIMENSION CAPACITY VEHICLES EDGE_WEIGHT_TYPE EDGE_WEIGHT_FORMAT NODE_COORD_TYPE \
    DISPLAY_DATA_TYPE NODE_COORD_SECTION DISPLAY_DATA_SECTION EDGE_WEIGHT_SECTION DEMAND_SECTION DEPOT_SECTION EOF";

/// Each list has the depot first.
#[derive(Debug)]
pub(crate) struct Deliveries {
    pub(crate) vehicles: usize,
    pub(crate) capacity: i64,
    pub(crate) demands: Vec<i64>,
    pub(crate) distances: Vec<Vec<i64>>,
    pub(crate) points: Option<Vec<[f64; 2]>>,
}

/// Each key's words, with their lines. The first is the key itself.
struct Parts<'a>(HashMap<String, Vec<(usize, &'a str)>>);

impl Parts<'_> {
    /// With the key's line.
    fn word(&self, key: &str) -> Result<(usize, String), String> {
        let words = self.0.get(key).ok_or(format!("there is no {key}"))?;
        Ok((words[0].0, words.get(1).map_or("", |it| it.1).to_uppercase()))
    }

    /// Just so many. Those that need not be whole may be negative too.
    fn numbers(&self, key: &str, count: usize, are_whole: bool) -> Result<Vec<f64>, String> {
        let (line, _) = self.word(key)?;
        let kind = if are_whole { "a whole number from 0" } else { "a number" };
        let fits =
            |it: &f64| it.abs() <= LARGEST && (!are_whole || (*it >= 0.0 && it.fract() == 0.0));
        let number = |(line, word): &(usize, &str)| {
            word.parse()
                .ok()
                .filter(fits)
                .ok_or(format!("line {line}: expected {kind} up to {LARGEST}, not {word:?}"))
        };
        let numbers: Vec<f64> = self.0[key][1..].iter().map(number).collect::<Result<_, _>>()?;
        let found = numbers.len();
        if found == count {
            Ok(numbers)
        } else {
            Err(format!("line {line}: {key} should have {count} numbers, but has {found}"))
        }
    }

    /// For each node in order, the numbers after its own.
    fn by_node<const N: usize>(
        &self,
        key: &str,
        places: usize,
        are_whole: bool,
    ) -> Result<Vec<[f64; N]>, String> {
        let mut rows = vec![None; places];
        for (row, words) in self
            .numbers(key, places * (N + 1), are_whole)?
            .chunks(N + 1)
            .zip(self.0[key][1..].chunks(N + 1))
        {
            let slot = words[0]
                .1
                .parse()
                .ok()
                .and_then(|node: usize| rows.get_mut(node.checked_sub(1)?))
                .filter(|it| it.is_none());
            *slot
                .ok_or(format!("line {}: expected a new node from 1 to {places}", words[0].0))? =
                row[1..].try_into().ok();
        }
        Ok(rows.into_iter().flatten().collect())
    }

    fn matrix(&self, places: usize) -> Result<Vec<Vec<i64>>, String> {
        let (line, format) = self.word("EDGE_WEIGHT_FORMAT")?;
        let is_given = match format.as_str() {
            "FULL_MATRIX" => |_: &usize, _: &usize| true,
            "LOWER_ROW" | "UPPER_COL" => usize::gt,
            "UPPER_ROW" | "LOWER_COL" => usize::lt,
            "LOWER_DIAG_ROW" | "UPPER_DIAG_COL" => usize::ge,
            "UPPER_DIAG_ROW" | "LOWER_DIAG_COL" => usize::le,
            _ => return Err(format!("line {line}: {format:?} is no known format of a matrix")),
        };
        let cells = (0..places)
            .flat_map(|from| (0..places).map(move |to| (from, to)))
            .filter(|it| is_given(&it.0, &it.1));
        let mut distances = vec![vec![0; places]; places];
        for (number, (from, to)) in
            self.numbers("EDGE_WEIGHT_SECTION", cells.clone().count(), true)?.into_iter().zip(cells)
        {
            distances[from][to] = number as i64;
            distances[to][from] =
                if is_given(&to, &from) { distances[to][from] } else { number as i64 };
        }
        Ok(distances)
    }
}

fn parts(text: &str) -> Result<Parts<'_>, String> {
    let (mut parts, mut key) = (HashMap::<String, Vec<_>>::new(), String::new());
    for (number, line) in (1..)
        .zip(text.lines().map(str::trim))
        .filter(|it| !it.1.is_empty() && !it.1.starts_with('#'))
    {
        let mut words = line
            .split(|it: char| it.is_whitespace() || it == ':')
            .filter(|it| !it.is_empty())
            .peekable();
        if line.starts_with(char::is_alphabetic) || key.is_empty() {
            key = words.peek().unwrap_or(&line).to_uppercase();
            if !KEYS.split_whitespace().any(|it| it == key) {
                return Err(format!(
                    "line {number}: {key:?} is no part of a problem with capacities alone"
                ));
            } else if key != "COMMENT" && parts.contains_key(&key) {
                return Err(format!("line {number}: {key} is given twice"));
            }
        }
        parts.entry(key.clone()).or_default().extend(words.map(|it| (number, it)));
    }
    Ok(Parts(parts))
}

pub(crate) fn cvrplib(text: &str) -> Result<Deliveries, String> {
    let parts = parts(text)?;
    let whole = |key: &str| parts.numbers(key, 1, true).map(|it| it[0] as usize);
    let has = |key: &&str| parts.0.contains_key(*key);
    let places = whole("DIMENSION")?;
    if !(1..=MOST_PLACES).contains(&places) {
        return Err(format!(
            "line {}: there must be from 1 to {MOST_PLACES} nodes",
            parts.word("DIMENSION")?.0
        ));
    }
    let demands = Vec::from_iter(
        parts.by_node("DEMAND_SECTION", places, true)?.iter().map(|&[it]| it as i64),
    );
    let (line, _) = parts.word("DEPOT_SECTION")?;
    if parts.numbers("DEPOT_SECTION", 2, false) != Ok(vec![1.0, -1.0]) || demands[0] > 0 {
        return Err(format!(
            "line {line}: expected `1` and then `-1`, since node 1 must be the one depot, with no demand"
        ));
    }
    let points = ["NODE_COORD_SECTION", "DISPLAY_DATA_SECTION"].into_iter().find(has);
    let points = points.map(|key| parts.by_node(key, places, false)).transpose()?;
    let (line, kind) = parts.word("EDGE_WEIGHT_TYPE")?;
    let distances = match (kind.as_str(), &points) {
        ("EXPLICIT", _) => parts.matrix(places)?,
        ("EUC_2D", Some(points)) => {
            let from = |[x, y]: &[f64; 2]| {
                points.iter().map(|to| (to[0] - x).hypot(to[1] - y).round() as i64).collect()
            };
            points.iter().map(from).collect()
        }
        _ => {
            return Err(format!(
                "line {line}: expected EXPLICIT, or EUC_2D with a NODE_COORD_SECTION"
            ));
        }
    };
    let vehicles = if has(&"VEHICLES") { whole("VEHICLES")? } else { places };
    Ok(Deliveries { vehicles, capacity: whole("CAPACITY")? as i64, demands, distances, points })
}

#[test]
fn matrices_are_read_and_bad_lines_are_named() {
    let file = "DIMENSION: 3\ncapacity : 9\nEDGE_WEIGHT_TYPE : EXPLICIT\nEDGE_WEIGHT_FORMAT : LOWER_ROW\n\
                EDGE_WEIGHT_SECTION\n4\n5 6\nDEMAND_SECTION\n1 0\n3 2\n2 7\nDEPOT_SECTION\n1\n-1\nEOF";
    let read = cvrplib(file).unwrap();
    assert_eq!((read.capacity, read.demands), (9, vec![0, 7, 2]));
    assert_eq!(read.distances, [[0, 4, 5], [4, 0, 6], [5, 6, 0]]);
    let full = file.replace("LOWER_ROW", "FULL_MATRIX").replace("4\n5 6", "0 1 2 3 0 4 5 6 0");
    assert_eq!(cvrplib(&full).unwrap().distances, [[0, 1, 2], [3, 0, 4], [5, 6, 0]]);
    for (right, wrong, error) in [
        ("capacity : 9", "", "there is no CAPACITY"),
        ("capacity", "DISTANCE", "line 2: \"DISTANCE\" is no part"),
        ("EOF", "CAPACITY 3", "line 15: CAPACITY is given twice"),
        ("5 6", "5", "line 5: EDGE_WEIGHT_SECTION should have 3 numbers, but has 2"),
        ("5 6", "5 6.5", "line 7: expected a whole number"),
        ("2 7", "3 7", "line 11: expected a new node"),
        ("1\n-1", "2\n-1", "line 12: expected `1`"),
        ("EXPLICIT", "GEO", "line 3: expected EXPLICIT"),
    ] {
        assert!(cvrplib(&file.replace(right, wrong)).unwrap_err().starts_with(error), "{error}");
    }
}

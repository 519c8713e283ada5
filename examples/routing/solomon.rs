//! Reads Solomon's format: a name, the fleet, and a table of the customers with their time windows.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::distances::Distances;
use crate::fields::Word;
use crate::fleet::Fleet;
use crate::read::{Deliveries, Kind, Layout, MOST_NODES, Overrides};
use crate::windows::{self, Windows};

/// The published optima are for legs that are rounded down to tenths.
const DECIMALS: u32 = 1;

const FLEET_WORDS: [&str; 4] = ["VEHICLE", "VEHICLES", "NUMBER", "CAPACITY"];
/// A part of each column's heading, in order.
const COLUMNS: [&str; 7] = ["CUST", "X", "Y", "DEMAND", "READY", "DUE", "SERVICE"];

/// The words of a line, of which there are some.
type Line<'a> = Vec<Word<'a>>;

struct Customer<'a> {
    point: [f64; 2],
    demand: Word<'a>,
    window: RangeInclusive<f64>,
    service: f64,
}

struct Vans {
    count: usize,
    capacity: i64,
}

pub(crate) fn is_format_of(text: &str) -> bool {
    lines(text).any(|line| heads_the_table(&line))
}

pub(crate) fn read(text: &str, overrides: Overrides) -> Result<Deliveries, String> {
    let lines = Vec::from_iter(lines(text));
    let table_start = lines.iter().position(heads_the_table).unwrap_or(lines.len());
    let (above, table) = lines.split_at(table_start);
    let fleet_start = above.iter().position(heads_the_fleet).unwrap_or(above.len());
    let (titles, fleet_lines) = above.split_at(fleet_start);

    let Vans { count, capacity } = vans(fleet_lines)?;
    let fleet = match overrides.vehicles {
        Some(vehicles) => Fleet { vehicles, source: "--vehicles" },
        None => Fleet { vehicles: count, source: "NUMBER" },
    };

    let mut points = Vec::new();
    let mut demands = Vec::new();
    let mut windows = Vec::new();
    let mut service = Vec::new();
    for customer in customers(table)? {
        points.push(customer.point);
        demands.push(customer.demand.whole_number()?);
        windows.push(customer.window);
        service.push(customer.service);
    }

    let decimals = overrides.decimals.unwrap_or(DECIMALS);
    Ok(Deliveries {
        name: titles.last().map(text_of),
        kind: Kind::RoundTrips,
        depot: 0,
        fleet: Some(fleet),
        capacity,
        demands,
        distances: Distances::rounded_down(&points, decimals),
        limits: vec![Windows::new("the time windows", &windows, &service, decimals)],
        layout: Some(Layout { points, caveat: None }),
    })
}

/// A table may have been through a spreadsheet, so its separators count as spaces.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = (1..).zip(text.lines()).map(|(line, content)| {
        let texts = content.split(|sign: char| sign.is_whitespace() || ",;:\"".contains(sign));
        Vec::from_iter(texts.filter(|text| !text.is_empty()).map(|text| Word { line, text }))
    });
    lines.filter(|words| words.first().is_some_and(|word| !word.text.starts_with('#')))
}

fn text_of(line: &Line<'_>) -> String {
    Vec::from_iter(line.iter().map(|word| word.text)).join(" ")
}

fn is_among(word: &Word<'_>, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| word.text.eq_ignore_ascii_case(keyword))
}

fn heads_the_fleet(line: &Line<'_>) -> bool {
    let belongs = |word: &Word<'_>| is_among(word, &FLEET_WORDS) || word.number().is_ok();
    is_among(&line[0], &FLEET_WORDS) && line.iter().all(belongs)
}

fn heads_the_table(line: &Line<'_>) -> bool {
    match &line[..] {
        [word] => is_among(word, &["CUSTOMER", "CUSTOMERS"]),
        _ => is_among(&line[0], &["CUST", "CUST.", "CUST_NO", "CUST_NO."]),
    }
}

/// The two numbers stand under their headings, or beside them.
fn vans(lines: &[Line<'_>]) -> Result<Vans, String> {
    let words = lines.concat();
    let mut numbers = Vec::new();
    for word in words.iter().filter(|word| !is_among(word, &FLEET_WORDS)) {
        numbers.push(word.whole_number()?);
    }

    let position_of = |heading| words.iter().position(|word| is_among(word, &[heading]));
    if let (Some(capacity), Some(number)) = (position_of("CAPACITY"), position_of("NUMBER"))
        && capacity < number
    {
        numbers.reverse();
    }

    match (&numbers[..], words.first()) {
        (&[count, capacity], _) => Ok(Vans { count: count as usize, capacity }),
        (_, Some(Word { line, .. })) => Err(format!(
            "line {line}: VEHICLE should have 2 numbers, NUMBER and CAPACITY, but has {}",
            numbers.len()
        )),
        (_, None) => Err("there is no VEHICLE, with NUMBER and CAPACITY, above CUSTOMER".into()),
    }
}

/// In the order of their numbers, so the depot is the first.
fn customers<'a>(table: &[Line<'a>]) -> Result<Vec<Customer<'a>>, String> {
    let is_heading = |line: &&Line<'_>| line[0].text.starts_with(char::is_alphabetic);
    let (headings, mut rows) = table.split_at(table.iter().take_while(is_heading).count());
    check_columns(headings)?;
    if let [others @ .., last] = rows
        && is_among(&last[0], &["EOF"])
    {
        rows = others;
    }

    let mut by_number = BTreeMap::new();
    for row in rows {
        let number = row[0].whole_number().map_err(|_| row[0].is_not("a customer's number"))?;
        if by_number.contains_key(&number) {
            return Err(row[0].is_not("a new customer"));
        }
        by_number.insert(number, customer(row)?);
    }

    // Copies of the files differ in whether they count from 0 or from 1.
    let Some((&first, depot)) = by_number.first_key_value() else {
        return Err("the table under CUSTOMER has no rows".into());
    };
    for (expected, &number) in (first.min(1)..).zip(by_number.keys()) {
        if number != expected {
            return Err(format!("there is a customer {number}, but no customer {expected}"));
        }
    }
    if depot.demand.whole_number()? > 0 {
        return Err(depot.demand.is_not(&format!("a demand of 0 at the depot, customer {first}")));
    }
    if by_number.len() > MOST_NODES {
        return Err(format!("there are {} places, and the most is {MOST_NODES}", by_number.len()));
    }
    Ok(by_number.into_values().collect())
}

fn customer<'a>(row: &Line<'a>) -> Result<Customer<'a>, String> {
    let [_, x, y, demand, ready, due, service] = row[..] else {
        return Err(format!(
            "line {}: a customer should have 7 numbers, but has {}: \
             its number, x, y, demand, ready time, due date and service time",
            row[0].line,
            row.len()
        ));
    };
    Ok(Customer {
        point: [x.number()?, y.number()?],
        demand,
        window: windows::window(ready, due)?,
        service: service.amount()?,
    })
}

/// Columns in another order would be misread. A table with no headings has the usual ones.
fn check_columns(headings: &[Line<'_>]) -> Result<(), String> {
    let Some(first) = headings.iter().find(|line| line.len() > 1) else { return Ok(()) };
    let text = String::from_iter(headings.iter().map(text_of)).to_uppercase();
    let mut rest = text.as_str();
    for column in COLUMNS {
        let Some((_, after)) = rest.split_once(column) else {
            return Err(format!(
                "line {}: the columns should be CUST NO., XCOORD., YCOORD., DEMAND, READY TIME, \
                 DUE DATE and SERVICE TIME, in that order",
                first[0].line
            ));
        };
        rest = after;
    }
    Ok(())
}

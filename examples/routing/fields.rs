//! The layout of a TSPLIB or CVRPLIB file: lines of `KEY : VALUE`, and sections of numbers.

use std::collections::BTreeMap;

/// Sums of thousands of such numbers still fit the solver's integers.
const LARGEST: f64 = 1e9;

/// The keys whose values are words, and end with their line.
const TEXT_KEYS: [&str; 8] = [
    "NAME",
    "COMMENT",
    "TYPE",
    "EDGE_WEIGHT_TYPE",
    "EDGE_WEIGHT_FORMAT",
    "NODE_COORD_TYPE",
    "DISPLAY_DATA_TYPE",
    "EOF",
];

/// The keys whose values are numbers, on any number of lines.
const NUMBER_KEYS: [&str; 14] = [
    "DIMENSION",
    "CAPACITY",
    "VEHICLES",
    "BEST_KNOWN",
    "DISTANCE",
    "VEHICLES_MAX_DISTANCE",
    "TIME_WINDOW_SECTION",
    "SERVICE_TIME",
    "SERVICE_TIME_SECTION",
    "NODE_COORD_SECTION",
    "DISPLAY_DATA_SECTION",
    "EDGE_WEIGHT_SECTION",
    "DEMAND_SECTION",
    "DEPOT_SECTION",
];

/// What a key asks for, if it belongs to a well-known problem that the model does not state.
fn other_problem(key: &str) -> Option<&'static str> {
    match key {
        "RELEASE_TIME_SECTION" => Some("release times"),
        "VEHICLES_MAX_DURATION" => Some("limits on a route's duration"),
        "BACKHAUL_SECTION" | "LINEHAUL_SECTION" => Some("backhauls"),
        "PICKUP_AND_DELIVERY_SECTION" | "PICKUP_SECTION" => Some("pickups"),
        "FIXED_EDGES_SECTION" | "FIXED_EDGES" => Some("fixed edges"),
        "EDGE_DATA_FORMAT" | "EDGE_DATA_SECTION" => Some("graphs that lack some edges"),
        "CAPACITY_SECTION" | "VEHICLES_DEPOT_SECTION" => Some("vehicles that differ"),
        "PRIZE_SECTION" => Some("optional stops"),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a> {
    pub(crate) line: usize,
    pub(crate) text: &'a str,
}

impl Word<'_> {
    pub(crate) fn number(self) -> Result<f64, String> {
        let number = self.text.parse().ok().filter(|number: &f64| number.abs() <= LARGEST);
        number.ok_or_else(|| self.is_not(&format!("a number up to {LARGEST}")))
    }

    /// A time or a length.
    pub(crate) fn amount(self) -> Result<f64, String> {
        match self.number() {
            Ok(number) if number >= 0.0 => Ok(number),
            _ => Err(self.is_not(&format!("a number from 0 to {LARGEST}"))),
        }
    }

    /// Programs often write a whole number as `3.0`.
    pub(crate) fn whole_number(self) -> Result<i64, String> {
        match self.number() {
            Ok(number) if number >= 0.0 && number.fract() == 0.0 => Ok(number as i64),
            _ => Err(self.is_not(&format!("a whole number from 0 to {LARGEST}"))),
        }
    }

    /// Nodes count from 1 in the file, and from 0 in the result.
    pub(crate) fn node(self, nodes: usize) -> Result<usize, String> {
        match self.whole_number() {
            Ok(node) if (1..=nodes as i64).contains(&node) => Ok(node as usize - 1),
            _ => Err(self.is_not(&format!("a node from 1 to {nodes}"))),
        }
    }

    pub(crate) fn is_not(self, expected: &str) -> String {
        format!("line {}: expected {expected}, not {:?}", self.line, self.text)
    }
}

/// A key, with the words up to the next one.
#[derive(Debug)]
pub(crate) struct Field<'a> {
    pub(crate) key: String,
    pub(crate) line: usize,
    pub(crate) words: Vec<Word<'a>>,
}

impl<'a> Field<'a> {
    fn takes_numbers(&self) -> bool {
        NUMBER_KEYS.contains(&self.key.as_str())
    }

    pub(crate) fn text(&self) -> String {
        Vec::from_iter(self.words.iter().map(|word| word.text)).join(" ")
    }

    /// The first word, in capitals. TSPLIB has remarks after some.
    pub(crate) fn keyword(&self) -> String {
        self.words.first().map_or(String::new(), |word| word.text.to_uppercase())
    }

    pub(crate) fn whole_number(&self) -> Result<i64, String> {
        self.exactly(1)?[0].whole_number()
    }

    pub(crate) fn exactly(&self, count: usize) -> Result<&[Word<'a>], String> {
        match self.words.len() {
            found if found == count => Ok(&self.words),
            found => Err(self.error(&format!("should have {count} numbers, but has {found}"))),
        }
    }

    /// For each node in order, the `width` words after its number.
    pub(crate) fn by_node(&self, nodes: usize, width: usize) -> Result<Vec<&[Word<'a>]>, String> {
        let mut rows = BTreeMap::new();
        for row in self.exactly(nodes * (1 + width))?.chunks(1 + width) {
            let node = row[0].node(nodes)?;
            if rows.contains_key(&node) {
                return Err(row[0].is_not("a new node"));
            }
            rows.insert(node, &row[1..]);
        }
        Ok(rows.into_values().collect())
    }

    /// The message of a sentence whose subject is this field.
    pub(crate) fn error(&self, predicate: &str) -> String {
        format!("line {}: {} {predicate}", self.line, self.key)
    }
}

#[derive(Debug)]
pub(crate) struct Fields<'a> {
    fields: Vec<Field<'a>>,
}

impl<'a> Fields<'a> {
    /// Refuses each key that the model would otherwise leave out.
    pub(crate) fn read(text: &'a str) -> Result<Self, String> {
        let mut file = Self { fields: Vec::new() };
        for (line, content) in (1..).zip(text.lines()) {
            let texts = content.split(|sign: char| sign.is_whitespace() || sign == ':');
            let texts = texts.filter(|text| !text.is_empty());
            let words = Vec::from_iter(texts.map(|text| Word { line, text }));
            if words.first().is_some_and(|word| !word.text.starts_with('#')) {
                file.add_line(&words)?;
            }
        }
        Ok(file)
    }

    fn add_line(&mut self, words: &[Word<'a>]) -> Result<(), String> {
        let Word { line, text } = words[0];
        if self.get("EOF").is_some() {
            return Err(format!(
                "line {line}: there is more after EOF, but a file has one problem"
            ));
        }
        if !text.starts_with(char::is_alphabetic) {
            let Some(section) = self.fields.last_mut().filter(|field| field.takes_numbers()) else {
                return Err(words[0].is_not("a key, such as DIMENSION"));
            };
            section.words.extend(words);
            return Ok(());
        }

        let field = Field { key: text.to_uppercase(), line, words: words[1..].to_vec() };
        let key = field.key.as_str();
        if let Some(problem) = other_problem(key) {
            return Err(field.error(&format!("is for {problem}, which are not supported")));
        }
        if !TEXT_KEYS.contains(&key) && !field.takes_numbers() {
            return Err(field.error("is an unknown key: if the line is a note, put # before it"));
        }
        if key != "COMMENT" && self.get(key).is_some() {
            return Err(field.error("is given twice"));
        }
        self.fields.push(field);
        Ok(())
    }

    pub(crate) fn all(&self, key: &'static str) -> impl Iterator<Item = &Field<'a>> {
        self.fields.iter().filter(move |field| field.key == key)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Field<'a>> {
        self.fields.iter().find(|field| field.key == key)
    }

    pub(crate) fn required(&self, key: &str) -> Result<&Field<'a>, String> {
        self.get(key).ok_or_else(|| format!("there is no {key}"))
    }
}

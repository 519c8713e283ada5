//! A checkpoint as JSON. Every later release must read what this one writes.

use csp_core::shards::{Shard, Tally};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{Checkpoint, CountedProblem};
use crate::args::CountEngine;
use crate::values::quoted;

const FORMAT: &str = "queens-checkpoint";
const VERSION: u64 = 1;

/// The name and version of the way that an engine divides the work.
struct KnownDivision {
    engine: CountEngine,
    method: &'static str,
    version: u64,
}

const DIVISIONS: [KnownDivision; 2] = [
    KnownDivision { engine: CountEngine::Bits, method: "column-sets", version: 1 },
    KnownDivision { engine: CountEngine::Csp, method: "row-assignments", version: 1 },
];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    format: String,
    version: u64,
    problem: CountedProblem,
    division: SavedDivision,
    shard: u32,
    /// Ranges of rounds, each without its end.
    finished: Vec<[u64; 2]>,
    /// Text, because many programs round a JSON number above 2⁵³.
    solutions: String,
    checksum: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedDivision {
    method: String,
    version: u64,
    units: u64,
    shards: u32,
}

impl Checkpoint {
    pub(super) fn to_json(&self) -> String {
        let tally = &self.tally;
        let shard = tally.shard();
        let known = DIVISIONS.iter().find(|known| known.engine == self.engine);
        let known = known.expect("each engine has a division");

        let mut document = Document {
            format: FORMAT.into(),
            version: VERSION,
            problem: self.problem.clone(),
            division: SavedDivision {
                method: known.method.into(),
                version: known.version,
                units: tally.units(),
                shards: shard.count(),
            },
            shard: shard.number(),
            finished: tally.finished().iter().map(|rounds| [rounds.start, rounds.end]).collect(),
            solutions: tally.solutions().to_string(),
            checksum: String::new(),
        };
        document.checksum = checksum(serde_json::json!(document));
        serde_json::to_string_pretty(&document).expect("every field is plain data") + "\n"
    }

    /// An error says what the text is instead.
    pub(crate) fn from_json(text: &str) -> Result<Self, String> {
        let json = match serde_json::from_str::<Value>(text) {
            Ok(json) if json["format"] == FORMAT => json,
            Err(_) if text.trim().is_empty() => return Err("it is empty, not a checkpoint".into()),
            Err(error) if text.contains(FORMAT) => return Err(damaged(error)),
            _ => return Err("it is not a checkpoint of queens".into()),
        };
        // A newer format may have another checksum too.
        match json["version"].as_u64() {
            Some(VERSION) => {}
            Some(newer @ VERSION..) => return Err(too_new(format!("format version {newer}"))),
            _ => return Err(damaged("it has no valid version")),
        }
        if json["checksum"] != checksum(json.clone()) {
            return Err(damaged("its checksum does not match"));
        }

        let document: Document = serde_json::from_value(json).map_err(damaged)?;
        let SavedDivision { method, version, .. } = &document.division;
        let known =
            DIVISIONS.iter().find(|known| known.method == method && known.version == *version);
        let Some(&KnownDivision { engine, .. }) = known else {
            return Err(too_new(format!("division {}, version {version}", quoted(method))));
        };
        let tally = document.tally().map_err(damaged)?;
        Ok(Self { problem: document.problem, engine, tally })
    }
}

impl Document {
    fn tally(&self) -> Result<Tally, Box<dyn std::error::Error>> {
        let CountedProblem { n, board, .. } = &self.problem;
        if board.len() != *n || board.iter().any(|row| row.len() != *n) {
            return Err("its board is not N by N".into());
        }
        let shard = Shard::new(self.shard, self.division.shards)?;
        let mut tally = Tally::new(shard, self.division.units);
        let mut solutions: u64 = self.solutions.parse()?;
        for &[start, end] in &self.finished {
            tally.record(start..end, std::mem::take(&mut solutions))?;
        }
        if solutions == 0 { Ok(tally) } else { Err("it has solutions of no unit".into()) }
    }
}

/// Over the other fields, sorted and without spaces, so the file's layout does not matter.
fn checksum(mut json: Value) -> String {
    if let Some(fields) = json.as_object_mut() {
        fields.remove("checksum");
    }
    json.sort_all_objects();
    format!("sha256:{:x}", Sha256::digest(json.to_string()))
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("the checkpoint is damaged or cut off: {cause}")
}

fn too_new(what: String) -> String {
    format!("the checkpoint needs a newer release of queens, for its {what}")
}

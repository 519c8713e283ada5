//! Finds how many vehicles a file allows.
//!
//! CVRPLIB's sets A, B, E, F, M and P have no `VEHICLES`. They give the fleet in a name such as
//! `A-n32-k5`, and in a comment such as `No of trucks: 5`.

use crate::fields::Fields;

/// In the names of these sets, `k` is only the fewest vehicles that could carry the demands.
const SETS_WITH_ANY_FLEET: [&str; 4] = ["X", "XL", "LOGGI", "ORTEC"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fleet {
    pub(crate) vehicles: usize,
    /// The key or the flag that says so.
    pub(crate) source: &'static str,
}

/// `None` if there may be any number of vehicles.
pub(crate) fn read(fields: &Fields<'_>) -> Result<Option<Fleet>, String> {
    if let Some(field) = fields.get("VEHICLES") {
        return Ok(Some(Fleet { vehicles: field.whole_number()? as usize, source: "VEHICLES" }));
    }

    let name = fields.get("NAME").map(|name| name.keyword()).unwrap_or_default();
    let parts = Vec::from_iter(name.split(['-', '.']));
    let named = in_name(&parts);
    if named.is_some() && SETS_WITH_ANY_FLEET.contains(&parts[0]) {
        return Ok(None);
    }

    let commented = fields.all("COMMENT").find_map(|comment| in_comment(&comment.text()));
    match (named, commented) {
        (Some(named), Some(commented)) if named != commented => Err(format!(
            "NAME gives {named} vehicles, but COMMENT gives {commented}: pass --vehicles N"
        )),
        (_, Some(vehicles)) => Ok(Some(Fleet { vehicles, source: "COMMENT" })),
        (Some(vehicles), None) => Ok(Some(Fleet { vehicles, source: "NAME" })),
        (None, None) => Ok(None),
    }
}

/// The 5 of a name whose parts are `A`, `N32` and `K5`.
fn in_name(parts: &[&str]) -> Option<usize> {
    let number_after = |letter: char, part: &str| part.strip_prefix(letter)?.parse::<usize>().ok();
    parts.windows(2).find_map(|pair| number_after('N', pair[0]).and(number_after('K', pair[1])))
}

/// The 5 of a comment that has `No of trucks: 5`.
fn in_comment(comment: &str) -> Option<usize> {
    let comment = comment.to_lowercase();
    let words = comment.split(|sign: char| !sign.is_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    words.windows(4).find_map(|phrase| match phrase {
        ["no" | "number", "of", "trucks" | "vehicles", count] => count.parse().ok(),
        _ => None,
    })
}

//! For `benches/simplex`: prints the first whole relaxation of a search and exits, if `CSP_PRINT_RELAXATION` is set.

use std::fmt::Write;

use csp_simplex::{Column, Row};

use super::Linearization;

pub(super) fn if_asked(columns: &[Column], rows: &[Row], linearization: Linearization) {
    if linearization != Linearization::Everything
        || std::env::var_os("CSP_PRINT_RELAXATION").is_none()
    {
        return;
    }
    let mut text = String::new();
    for Column { cost, lower, upper } in columns {
        _ = writeln!(text, "column {cost} {lower} {upper}");
    }
    for Row { terms, lower, upper } in rows {
        _ = write!(text, "row {lower} {upper}");
        for (column, weight) in terms {
            _ = write!(text, " {column} {weight}");
        }
        text.push('\n');
    }
    eprint!("{text}");
    std::process::exit(0);
}

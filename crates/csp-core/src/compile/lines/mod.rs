//! Reads a model as *lines*: like lists of variables, each with rules of its own, and tied to the others only by sums.
//! The rows of a roster are such lines, and its cover ties them.

mod decomposition;
mod diagram;
mod form;
mod globals;
mod layout;
mod outline;
mod reader;
mod unrolling;

pub(crate) use decomposition::{DEAREST, Decomposition};
pub(crate) use outline::Mark;

use super::Problem;
use crate::flatten::Restriction;
use crate::propagation::limits::{Clock, StopReason};
use crate::store::IntVar;
use reader::Reader;

/// `None` unless the whole model can be read so. The goal is the objective unless one is compiled, and whether it is maximised.
pub(crate) fn decompose(
    problem: &Problem,
    restrictions: &[Restriction],
    (objective, is_maximized): (IntVar, bool),
    clock: &mut Clock,
) -> Result<Option<Decomposition>, StopReason> {
    for lines in layout::candidates(&problem.model) {
        let Some(variables) = problem.variables_within(restrictions) else { break };
        let Some(mut reader) = Reader::new(&lines, &variables) else { break };
        let read = problem
            .read_flats(variables, clock, |flat, variables| reader.read(&flat, variables))?;
        let outline = read
            .and_then(|(_, compiled)| reader.finish(compiled.unwrap_or(objective), is_maximized));
        if let Some((outline, outsiders)) = outline.filter(|it| it.0.is_mostly_within_lines()) {
            return Decomposition::of(outline, outsiders, clock);
        }
    }
    Ok(None)
}

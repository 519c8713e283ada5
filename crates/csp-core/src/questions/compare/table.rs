//! A comparison's results, and how they print.

use std::fmt;

use super::Row;
use super::tree_size::{TreeSize, grouped};
use crate::questions::columns::{GAP, on_one_line, widest};

const SETTINGS: [&str; 3] = ["propagation", "variables", "values"];
const FIGURES: [&str; 4] = ["solutions", "decisions", "failures", "seconds"];

/// The answer of [`Comparison::run`](super::Comparison::run). It prints as aligned columns.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Table {
    pub(super) rows: Vec<Row>,
    pub(super) unpruned: TreeSize,
}

impl Table {
    /// The rows, in the order in which they were added. One that was cancelled is the last.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The decisions that a search would make if it checked nothing before the leaves.
    pub fn unpruned(&self) -> TreeSize {
        self.unpruned
    }
}

/// A line of text: a setting's three cells or a name, the figures, and a remark.
struct Line(Vec<String>, [String; 4], String);

impl Line {
    fn of(row: &Row) -> Self {
        let [fewest, median, most] = row.ranked();
        let it = median.statistics;
        let [solutions, decisions, failures] =
            [it.solutions, it.decisions, it.failures].map(grouped);
        let seconds = format!("{:.4}", it.elapsed.as_secs_f64());
        let cells = row.cells().iter().map(|cell| on_one_line(cell)).collect();
        let [fewest, most] = [fewest, most].map(|it| grouped(it.statistics.decisions));
        let remarks = [
            median.objective.map(|best| format!("best {best}")),
            (row.runs.len() > 1).then(|| format!("{fewest} to {most} decisions")),
            row.stopped().map(|reason| format!("stopped: {reason}")),
        ];
        let remark = Vec::from_iter(remarks.into_iter().flatten()).join("; ");
        Self(cells, [solutions, decisions, failures, seconds], remark)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_settings = self.rows.iter().any(|row| row.setting().is_some());
        let heading: &[&str] = if has_settings { &SETTINGS } else { &["search"] };
        let unpruned = ["", &self.unpruned.to_string(), "", ""].map(String::from);
        let mut lines = vec![
            Line(
                heading.iter().map(|&it| it.into()).collect(),
                FIGURES.map(String::from),
                "".into(),
            ),
            Line(vec!["no pruning".into()], unpruned, "not run".into()),
        ];
        lines.extend(self.rows.iter().map(Line::of));

        let settings = || lines.iter().map(|line| &line.0).filter(|cells| cells.len() > 1);
        let cell_widths = [0, 1, 2].map(|at| widest(settings().map(|cells| &cells[at])));
        let label = |Line(cells, ..): &Line| {
            let padded =
                cells.iter().zip(cell_widths).map(|(cell, width)| format!("{cell:width$}"));
            padded.collect::<Vec<_>>().join(GAP)
        };
        let labels: Vec<String> = lines.iter().map(label).collect();
        let label_width = widest(labels.iter());
        let figure_widths = [0, 1, 2, 3].map(|at| widest(lines.iter().map(|line| &line.1[at])));

        let text = labels.iter().zip(&lines).map(|(label, Line(_, figures, remark))| {
            let aligned =
                figures.iter().zip(figure_widths).map(|(it, width)| format!("{it:>width$}"));
            let figures = aligned.collect::<Vec<_>>().join(GAP);
            format!("{label:label_width$}{GAP}{figures}{GAP}{remark}").trim_end().to_string()
        });
        f.write_str(&text.collect::<Vec<_>>().join("\n"))
    }
}

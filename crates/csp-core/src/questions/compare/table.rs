//! A comparison's results, and how they print.

use std::fmt;

use super::Row;
use super::row::RankedRuns;
use super::tree_size::TreeSize;
use crate::drawing::with_commas;
use crate::questions::columns::{GAP, on_one_line, padded, widest};

const SETTING_HEADINGS: [&str; 3] = ["propagation", "variables", "values"];
const FIGURE_HEADINGS: [&str; 4] = ["solutions", "decisions", "failures", "seconds"];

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

/// One line of the printed table.
struct TableLine {
    /// The three parts of a setting, or else one name, which may run across their columns.
    label_cells: Vec<String>,
    figures: [String; 4],
    remark: String,
}

impl TableLine {
    fn heading(has_settings: bool) -> Self {
        let headings: &[&str] = if has_settings { &SETTING_HEADINGS } else { &["search"] };
        Self {
            label_cells: headings.iter().copied().map(String::from).collect(),
            figures: FIGURE_HEADINGS.map(String::from),
            remark: String::new(),
        }
    }

    fn unpruned(decisions: TreeSize) -> Self {
        Self {
            label_cells: vec!["no pruning".into()],
            figures: ["", &decisions.to_string(), "", ""].map(String::from),
            remark: "not run".into(),
        }
    }

    fn of(row: &Row) -> Self {
        let RankedRuns { fewest, median, most } = row.ranked_runs();

        let mut remarks = Vec::new();
        if let Some(best) = median.objective {
            remarks.push(format!("best {best}"));
        }
        if row.runs().len() > 1 {
            let fewest = with_commas(fewest.statistics.decisions);
            let most = with_commas(most.statistics.decisions);
            remarks.push(format!("{fewest} to {most} decisions"));
        }
        if let Some(reason) = row.stopped() {
            remarks.push(format!("stopped: {reason}"));
        }

        Self {
            label_cells: row.label_cells().iter().map(|cell| on_one_line(cell)).collect(),
            figures: [
                with_commas(median.statistics.solutions),
                with_commas(median.statistics.decisions),
                with_commas(median.statistics.failures),
                format!("{:.4}", median.statistics.elapsed.as_secs_f64()),
            ],
            remark: remarks.join("; "),
        }
    }
}

/// Each line's label as one text, with the parts of the settings aligned in three columns.
fn labels_of(lines: &[TableLine]) -> Vec<String> {
    let settings = lines.iter().map(|line| &line.label_cells).filter(|cells| cells.len() > 1);
    let widths = [0, 1, 2].map(|column| widest(settings.clone().map(|cells| &cells[column])));
    lines.iter().map(|line| padded(&line.label_cells, &widths)).collect()
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_settings = self.rows.iter().any(|row| row.setting().is_some());
        let mut lines = vec![TableLine::heading(has_settings), TableLine::unpruned(self.unpruned)];
        lines.extend(self.rows.iter().map(TableLine::of));

        let labels = labels_of(&lines);
        let label_width = widest(labels.iter());
        let figure_widths =
            [0, 1, 2, 3].map(|column| widest(lines.iter().map(|line| &line.figures[column])));

        let mut texts = Vec::new();
        for (label, line) in labels.iter().zip(&lines) {
            let mut cells = vec![format!("{label:label_width$}")];
            for (figure, width) in line.figures.iter().zip(figure_widths) {
                cells.push(format!("{figure:>width$}"));
            }
            cells.push(line.remark.clone());
            texts.push(cells.join(GAP).trim_end().to_string());
        }
        f.write_str(&texts.join("\n"))
    }
}

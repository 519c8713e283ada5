//! Draws a schedule as a Gantt chart, in SVG.

use std::collections::BTreeSet;

const WIDTH: f64 = 1000.0;
const ROW: usize = 24;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) machine: usize,
    pub(crate) start: i64,
    pub(crate) duration: i64,
}

/// A row for each machine that is used, and a colour for each job.
pub(crate) fn chart(jobs: &[Vec<Step>]) -> String {
    let machines = Vec::from_iter(BTreeSet::from_iter(jobs.iter().flatten().map(|it| it.machine)));
    let finish = jobs.iter().flatten().map(|it| it.start + it.duration).max().unwrap_or(0);
    let (scale, bottom) = (WIDTH / finish.max(1) as f64, ROW * (machines.len() + 1));
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='-100 -8 1120 {}' font-family='sans-serif' font-size='13' \
         style='background: white'>\n<text y='{bottom}'>0</text><text x='{WIDTH}' y='{bottom}' text-anchor='end'>{finish}</text>\n",
        bottom + 16
    );
    for (row, machine) in machines.iter().enumerate() {
        svg += &format!(
            "<text x='-8' y='{}' text-anchor='end'>Machine {machine}</text>\n",
            ROW * row + 15
        );
    }
    for (job, steps) in (1..).zip(jobs) {
        for &Step { machine, start, duration } in steps {
            let (x, y) = (scale * start as f64, ROW * machines.partition_point(|&it| it < machine));
            let (width, hue, end) = (scale * duration as f64, job * 137 % 360, start + duration);
            svg += &format!(
                "<rect x='{x:.1}' y='{y}' width='{width:.1}' height='20' fill='hsl({hue} 65% 75%)' stroke='#444' \
                 stroke-width='0.5'><title>Job {job}, from {start} to {end}</title></rect>\n"
            );
            if width >= 20.0 {
                svg += &format!(
                    "<text x='{:.1}' y='{}' text-anchor='middle'>{job}</text>\n",
                    x + width / 2.0,
                    y + 15
                );
            }
        }
    }
    svg + "</svg>\n"
}

/// Panics unless each job's steps are in order, and no two share a machine. Returns when the last ends.
#[cfg(test)]
pub(crate) fn checked_finish(jobs: &[Vec<Step>]) -> Option<i64> {
    let mut busy = BTreeSet::new();
    for steps in jobs {
        assert!(steps.is_sorted_by(|a, b| a.start + a.duration <= b.start));
        for it in steps {
            assert!(
                it.start >= 0
                    && (it.start..it.start + it.duration)
                        .all(|hour| busy.insert((it.machine, hour)))
            );
        }
    }
    jobs.iter().flatten().map(|it| it.start + it.duration).max()
}

#[test]
fn a_step_is_a_bar_in_the_row_of_its_machine() {
    let step = |machine, start, duration| Step { machine, start, duration };
    let svg = chart(&[vec![step(7, 0, 1), step(3, 1, 3)]]);
    assert!(
        svg.contains("<rect x='0.0' y='24' width='250.0'")
            && svg.contains("<rect x='250.0' y='0' width='750.0'")
    );
}

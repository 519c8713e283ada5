//! Draws a schedule as a Gantt chart, in SVG.
//!
//! Every bar has its job's number, since no set of colours tells a hundred jobs apart, or any on
//! grey paper. A long schedule continues in further strips, so that most numbers fit their bars.

use std::collections::BTreeMap;

use crate::svg::{self, LINE, Picture, Spot};

/// The room for the machines' names, in pixels.
const LEFT: f64 = 100.0;
/// The length of the time axis, in pixels.
const WIDTH: f64 = 1000.0;
/// The height of a bar, in pixels.
const BAR: f64 = 22.0;
/// The height of the lane above a row, for the numbers that do not fit their bars, in pixels.
const LANE: f64 = 17.0;
/// A bar then has about 30 pixels, which is room for three digits.
const BARS_IN_A_STRIP: usize = 34;
/// Each time on the axis then has about 70 pixels or more.
const MOST_TICKS: i64 = 14;
/// The paths of the patterns, on a tile of 8 by 8. The first is plain.
const PATTERNS: [&str; 7] =
    ["", "M0 8L8 0", "M0 4H8", "M3 3H5V5H3Z", "M0 0L8 8", "M4 0V8", "M0 8L8 0M0 0L8 8"];
/// In percent. With the patterns, these give 21 fills that differ in grey.
const LIGHTNESSES: [u32; 3] = [92, 76, 58];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) machine: usize,
    pub(crate) start: i64,
    pub(crate) duration: i64,
}

impl Step {
    fn end(&self) -> i64 {
        self.start + self.duration
    }
}

#[derive(Clone, Copy)]
struct Bar {
    /// Jobs count from 1.
    job: usize,
    step: Step,
}

/// The span of time that one strip of the chart shows.
#[derive(Clone, Copy)]
struct Strip {
    from: i64,
    length: i64,
    tick: i64,
    /// When the last job ends.
    finish: i64,
}

/// A row for each machine that is used, and a key with each job's start and end.
pub(crate) fn chart(title: &str, jobs: &[Vec<Step>]) -> String {
    let mut bars_on = BTreeMap::<usize, Vec<Bar>>::new();
    for (job, steps) in (1..).zip(jobs) {
        for &step in steps {
            bars_on.entry(step.machine).or_default().push(Bar { job, step });
        }
    }
    for bars in bars_on.values_mut() {
        bars.sort_by_key(|bar| (bar.step.start, bar.step.end()));
    }

    let mut picture = Picture::default();
    picture.title(title);
    picture.text([0.0, 34.0], "A bar is a step of a job. The job's number is in it, or above it.");
    for job in 1..=jobs.len() {
        picture.add(&fill_of(job));
    }

    let finish = jobs.iter().flatten().map(Step::end).max().unwrap_or(0);
    let most_bars = bars_on.values().map(Vec::len).max().unwrap_or(0);
    let mut y = 56.0;
    for strip in strips(finish, most_bars) {
        y = draw_strip(&mut picture, strip, &bars_on, y) + LINE;
    }
    let bottom = draw_key(&mut picture, jobs, y);
    picture.finish(LEFT + WIDTH, bottom)
}

/// The strips all have one scale, and each starts at a round time.
fn strips(finish: i64, most_bars: usize) -> Vec<Strip> {
    let whole = finish.max(1) as u64;
    let strips_wanted = most_bars.div_ceil(BARS_IN_A_STRIP).max(1);
    let least_length = whole.div_ceil(strips_wanted as u64);
    let tick = round_tick(least_length as i64).unwrap_or(finish);
    let length = least_length.next_multiple_of(tick as u64);

    let mut strips = Vec::new();
    for index in 0..whole.div_ceil(length) {
        strips.push(Strip { from: (index * length) as i64, length: length as i64, tick, finish });
    }
    strips
}

/// The least of 1, 2, 5, 10, 20, 50 and so on that does not crowd an axis of this length.
fn round_tick(length: i64) -> Option<i64> {
    let mut round_numbers =
        (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    round_numbers.find(|tick| length / tick < MOST_TICKS)
}

impl Strip {
    fn to(self) -> i64 {
        self.from + self.length
    }

    /// A time outside the strip is at its edge.
    fn x_of(self, time: i64) -> f64 {
        LEFT + WIDTH * (time.clamp(self.from, self.to()) - self.from) as f64 / self.length as f64
    }

    fn shows(self, step: Step) -> bool {
        let starts_in_time = step.start < self.to() || self.to() >= self.finish;
        starts_in_time && (step.end() > self.from || step.start >= self.from)
    }

    fn middle_of(self, step: Step) -> f64 {
        (self.x_of(step.start) + self.x_of(step.end())) / 2.0
    }

    fn has_room_for_the_number(self, bar: &Bar) -> bool {
        let width = self.x_of(bar.step.end()) - self.x_of(bar.step.start);
        width >= svg::width_of(&bar.job.to_string()) + 2.0
    }
}

/// Returns where the strip ends.
fn draw_strip(
    picture: &mut Picture,
    strip: Strip,
    bars_on: &BTreeMap<usize, Vec<Bar>>,
    top: f64,
) -> f64 {
    let mut rows: Vec<Vec<Bar>> = Vec::new();
    for bars in bars_on.values() {
        rows.push(bars.iter().copied().filter(|bar| strip.shows(bar.step)).collect());
    }
    let needs_lanes = !rows.iter().flatten().all(|bar| strip.has_room_for_the_number(bar));
    let gap = if needs_lanes { LANE + 3.0 } else { 8.0 };
    let bottom = top + (gap + BAR) * rows.len() as f64 + 8.0;
    draw_axis(picture, strip, top, bottom);

    let mut y = top + gap;
    for (machine, bars) in bars_on.keys().zip(rows) {
        picture.text([0.0, y + BAR / 2.0], &format!("Machine {machine}"));
        draw_row(picture, strip, &bars, y);
        y += gap + BAR;
    }
    bottom + 14.0 + LINE
}

/// The time axis, with a grid line at each tick and a dashed line where the last job ends.
fn draw_axis(picture: &mut Picture, strip: Strip, top: f64, bottom: f64) {
    for index in 0..=strip.length / strip.tick {
        let time = strip.from + index * strip.tick;
        let x = strip.x_of(time);
        picture.line(&[[x, top], [x, bottom]], "stroke='#ccc'");
        picture.line(&[[x, bottom], [x, bottom + 5.0]], "stroke='black'");
        picture.label([x, bottom + 14.0], &time.to_string());
    }
    picture.line(&[[LEFT, bottom], [LEFT + WIDTH, bottom]], "stroke='black'");
    picture.text([0.0, bottom + 14.0], "Time");

    if strip.finish <= strip.to() {
        let x = strip.x_of(strip.finish);
        picture.line(&[[x, top], [x, bottom]], "stroke='black' stroke-dasharray='4 3'");
        picture.label([x, top - 8.0], &format!("End: {}", strip.finish));
    }
}

fn draw_row(picture: &mut Picture, strip: Strip, bars: &[Bar], top: f64) {
    for &Bar { job, step } in bars {
        let left = strip.x_of(step.start);
        picture.add(&format!("<g><title>Job {job}, from {} to {}</title>", step.start, step.end()));
        // A step that takes no time is a hairline.
        draw_bar(picture, job, [left, top], (strip.x_of(step.end()) - left).max(0.5));
        picture.add("</g>");
    }

    let (wide, narrow): (Vec<Bar>, Vec<Bar>) =
        bars.iter().partition(|bar| strip.has_room_for_the_number(bar));
    for bar in wide {
        picture.label([strip.middle_of(bar.step), top + BAR / 2.0], &bar.job.to_string());
    }

    // The number of a narrow bar is in the lane above, with a line that points to the bar.
    let middles = Vec::from_iter(narrow.iter().map(|bar| strip.middle_of(bar.step)));
    let widths = Vec::from_iter(narrow.iter().map(|bar| svg::width_of(&bar.job.to_string()) + 5.0));
    let places = spread(&middles, &widths);
    for ((bar, middle), x) in narrow.iter().zip(middles).zip(places) {
        picture.label([x, top - LANE + 6.0], &bar.job.to_string());
        picture.line(
            &[[x, top - 6.0], [middle, top], [middle, top + 3.0]],
            "stroke='black' stroke-width='0.8'",
        );
    }
}

/// Moves labels apart, from rising places. Each crowd stays centred on the places that it had.
fn spread(places: &[f64], widths: &[f64]) -> Vec<f64> {
    let pitch_before = |index: usize| widths[index - 1].midpoint(widths[index]);
    let mut pushed_right = places.to_vec();
    for index in 1..places.len() {
        pushed_right[index] = places[index].max(pushed_right[index - 1] + pitch_before(index));
    }
    let mut pushed_left = places.to_vec();
    for index in (1..places.len()).rev() {
        pushed_left[index - 1] = places[index - 1].min(pushed_left[index] - pitch_before(index));
    }

    let mut spread = Vec::new();
    let mut free_from = 0.0;
    for (index, width) in widths.iter().enumerate() {
        let place = pushed_left[index].midpoint(pushed_right[index]).max(free_from + width / 2.0);
        spread.push(place);
        free_from = place + width / 2.0;
    }
    spread
}

fn draw_bar(picture: &mut Picture, job: usize, corner: Spot, width: f64) {
    let style = format!("fill='url(#job{job})' stroke='black' stroke-width='0.8'");
    picture.rectangle(corner, [width, BAR], &style);
}

fn fill_of(job: usize) -> String {
    let pattern = PATTERNS[(job - 1) % PATTERNS.len()];
    let lightness = LIGHTNESSES[(job - 1) % LIGHTNESSES.len()];
    format!(
        "<pattern id='job{job}' width='8' height='8' patternUnits='userSpaceOnUse'>\
         <rect width='8' height='8' fill='hsl({}, 55%, {lightness}%)'/>\
         <path d='{pattern}' fill='none' stroke='black' stroke-opacity='0.4'/></pattern>",
        svg::hue(job)
    )
}

/// Returns where the key ends.
fn draw_key(picture: &mut Picture, jobs: &[Vec<Step>], top: f64) -> f64 {
    /// The width of the sample of a job's fill, in pixels.
    const SAMPLE: f64 = 34.0;
    let mut entries = Vec::new();
    for (job, steps) in (1..).zip(jobs) {
        entries.push(match (steps.first(), steps.last()) {
            (Some(first), Some(last)) => format!("Job {job}: {} to {}", first.start, last.end()),
            _ => format!("Job {job}: no steps"),
        });
    }
    let widest = entries.iter().map(|entry| svg::width_of(entry)).fold(0.0, f64::max);
    let pitch = SAMPLE + 14.0 + widest;
    let columns = ((LEFT + WIDTH) / pitch) as usize;

    let mut y = top;
    for (index, entry) in entries.iter().enumerate() {
        let x = pitch * (index % columns) as f64;
        y = top + (BAR + 6.0) * (index / columns) as f64;
        draw_bar(picture, index + 1, [x, y], SAMPLE);
        picture.text([x + SAMPLE + 6.0, y + BAR / 2.0], entry);
    }
    y + BAR
}

/// Panics unless each job's steps are in order, and no two share a machine. Returns when the
/// last step ends.
#[cfg(test)]
pub(crate) fn checked_finish(jobs: &[Vec<Step>]) -> Option<i64> {
    let mut busy = std::collections::BTreeSet::new();
    for steps in jobs {
        assert!(steps.is_sorted_by(|earlier, later| earlier.end() <= later.start));
        for step in steps {
            assert!(step.start >= 0);
            for hour in step.start..step.end() {
                assert!(busy.insert((step.machine, hour)));
            }
        }
    }
    jobs.iter().flatten().map(Step::end).max()
}

#[test]
fn a_chart_has_a_title_a_time_axis_and_a_key() {
    let step = |machine, start, duration| Step { machine, start, duration };
    let svg = chart("A <shop>", &[vec![step(7, 0, 10), step(3, 10, 30)]]);
    for text in ["A &lt;shop&gt;", "Time", "15", "End: 40", "Machine 7", "Job 1: 0 to 40"] {
        assert!(svg.contains(&format!(">{text}</text>")), "{text}");
    }
    assert!(svg.contains("<rect x='100.0' y='94.0' width='250.0'"));
    assert!(svg.contains("<rect x='350.0' y='64.0' width='750.0'"));
}

#[test]
fn every_bar_of_a_hundred_jobs_has_its_number_however_short() {
    let mut jobs = Vec::new();
    let mut start = 0;
    for duration in [0, 1, 999].into_iter().cycle().take(100) {
        jobs.push(vec![Step { machine: 0, start, duration }]);
        start += duration;
    }
    let svg = chart("", &jobs);
    assert_eq!(svg.matches(">Time</text>").count(), 3);
    for job in 1..=100 {
        assert_eq!(svg.matches(&format!(">{job}</text>")).count(), 1, "{job}");
    }
    assert_eq!(spread(&[100.0, 100.0, 100.0, 300.0], &[20.0; 4]), [80.0, 100.0, 120.0, 300.0]);
}

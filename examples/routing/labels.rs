//! Finds room on a map for labels, so that none hides another.

use std::f64::consts::TAU;

use crate::svg::{self, Spot};

const HEIGHT: f64 = 15.0;
/// Labels are tried on rings around their subject, which are so many pixels apart.
const RING: f64 = 7.0;
/// Where even these rings are full, labels may overlap.
const RINGS: u32 = 40;

#[derive(Clone, Copy, Debug)]
struct Area {
    centre: Spot,
    width: f64,
    height: f64,
}

impl Area {
    fn of_label(centre: Spot, words: &str) -> Self {
        Self { centre, width: svg::width_of(words) + 3.0, height: HEIGHT }
    }

    fn overlaps(&self, other: &Self) -> bool {
        2.0 * (self.centre[0] - other.centre[0]).abs() < self.width + other.width
            && 2.0 * (self.centre[1] - other.centre[1]).abs() < self.height + other.height
    }
}

#[derive(Debug)]
pub(crate) struct Room {
    top_left: Spot,
    bottom_right: Spot,
    taken: Vec<Area>,
}

impl Room {
    pub(crate) fn between(top_left: Spot, bottom_right: Spot) -> Self {
        Self { top_left, bottom_right, taken: Vec::new() }
    }

    pub(crate) fn reserve(&mut self, centre: Spot, width: f64, height: f64) {
        self.taken.push(Area { centre, width, height });
    }

    pub(crate) fn fits(&self, centre: Spot, words: &str) -> bool {
        let is_inside =
            |axis: usize| (self.top_left[axis]..self.bottom_right[axis]).contains(&centre[axis]);
        let label = Area::of_label(centre, words);
        is_inside(0) && is_inside(1) && !self.taken.iter().any(|area| area.overlaps(&label))
    }

    /// Takes the free spot that is nearest to the subject, turning from the angle that is best.
    pub(crate) fn take_near(&mut self, subject: Spot, best_angle: f64, words: &str) -> Spot {
        let ring = |ring: u32| {
            let radius = RING * f64::from(ring);
            (0..6 * ring).map(move |step| {
                let turn = TAU * f64::from(step.div_ceil(2)) / f64::from(6 * ring);
                let angle = if step % 2 == 0 { best_angle + turn } else { best_angle - turn };
                [subject[0] + radius * angle.cos(), subject[1] + radius * angle.sin()]
            })
        };
        let spot =
            (2..RINGS).flat_map(ring).find(|&spot| self.fits(spot, words)).unwrap_or(subject);
        self.taken.push(Area::of_label(spot, words));
        spot
    }
}

#[test]
fn the_labels_of_one_spot_keep_apart() {
    let mut room = Room::between([0.0, 0.0], [400.0, 400.0]);
    let spots = Vec::from_iter((0..50).map(|_| room.take_near([20.0, 200.0], 0.0, "123")));
    for (index, [x, y]) in spots.iter().enumerate() {
        let is_clear = |other: &Spot| (x - other[0]).abs() > 24.0 || (y - other[1]).abs() > 12.0;
        assert!(*x >= 0.0 && spots[..index].iter().all(is_clear));
    }
}

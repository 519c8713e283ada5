//! Finds room on a map for labels, so that none hides another.

use std::f64::consts::TAU;

use crate::svg::{self, Spot};

/// The height of a label, in pixels.
const HEIGHT: f64 = 15.0;
/// Labels are tried on rings around their subject, which are so many pixels apart.
const RING: f64 = 7.0;
/// A label on a nearer ring would hide its subject.
const FIRST_RING: u32 = 2;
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

/// The part of a picture that labels may use, and what of it is taken.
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
        let spot = self.free_spot_near(subject, best_angle, words).unwrap_or(subject);
        self.taken.push(Area::of_label(spot, words));
        spot
    }

    fn free_spot_near(&self, [x, y]: Spot, best_angle: f64, words: &str) -> Option<Spot> {
        for ring in FIRST_RING..RINGS {
            let radius = RING * f64::from(ring);
            // The spots on a ring are then about as far apart as the rings are.
            let spots = 6 * ring;
            for step in 0..spots {
                // The steps go to either side in turn.
                let turn = TAU * f64::from(step.div_ceil(2)) / f64::from(spots);
                let angle = if step % 2 == 0 { best_angle + turn } else { best_angle - turn };
                let spot = [x + radius * angle.cos(), y + radius * angle.sin()];
                if self.fits(spot, words) {
                    return Some(spot);
                }
            }
        }
        None
    }
}

#[test]
fn the_labels_of_one_spot_keep_apart() {
    let mut room = Room::between([0.0, 0.0], [400.0, 400.0]);
    let mut earlier = Vec::new();
    for _ in 0..50 {
        let [x, y] = room.take_near([20.0, 200.0], 0.0, "123");
        let is_clear = |other: &Spot| (x - other[0]).abs() > 24.0 || (y - other[1]).abs() > 12.0;
        assert!(x >= 0.0 && earlier.iter().all(is_clear));
        earlier.push([x, y]);
    }
}

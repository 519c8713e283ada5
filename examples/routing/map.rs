//! Draws routes, in SVG. Numbers, arrows and dashes say all that the colours do, for print.

use std::f64::consts::TAU;

use crate::labels::Room;
use crate::read::{Deliveries, Kind};
use crate::svg::{self, LINE, Picture, Spot};

/// The least side of the map, in pixels.
const SIDE: f64 = 800.0;
/// The room above the map, for its title and notes, in pixels.
const TOP: f64 = 66.0;
/// The room around the map, for labels, in pixels.
const BORDER: f64 = 36.0;
/// A large map gives each stop a square with this side, on average.
const ROOM_FOR_A_STOP: f64 = 90.0;
const DASHES: [&str; 5] = ["none", "9 4", "2 3", "10 3 2 3", "5 5"];
const NO_GEOGRAPHY: &str =
    "Not a map: the file has no coordinates, so the stops stand in a ring, in the order of visits.";

/// `headline` is the total length, with its verdict.
pub(crate) fn of(deliveries: &Deliveries, routes: &[Vec<usize>], headline: &str) -> String {
    let mut picture = Picture::default();
    let name = deliveries.name.as_ref().map_or(String::new(), |name| format!(" for {name}"));
    picture.title(&format!("Routes{name}: total length {headline}"));
    picture.text([0.0, 34.0], "A dot is a stop, #1 names a route, and arrows show its direction.");

    let side = SIDE.max(ROOM_FOR_A_STOP * (deliveries.demands.len() as f64).sqrt());
    let (spots, caveat) = match &deliveries.layout {
        Some(layout) => (fitted(&layout.points, side), layout.caveat),
        None => (fitted(&ring(routes), side), Some(NO_GEOGRAPHY)),
    };
    if let Some(caveat) = caveat {
        picture.text([0.0, 34.0 + LINE], caveat);
    }
    let width = side + 2.0 * BORDER;
    let bottom = spots.iter().map(|spot| spot[1]).fold(TOP, f64::max) + BORDER;

    let room = Room::between([0.0, TOP], [width, bottom]);
    let mut map = Map { picture, room, spots, deliveries };
    map.draw(routes);
    let height = map.draw_key(routes, bottom + LINE, width);
    map.picture.finish(width, height)
}

/// The depot in the middle, and the stops around it in the order of their visits.
fn ring(routes: &[Vec<usize>]) -> Vec<[f64; 2]> {
    let stops = routes.concat();
    let mut points = vec![[0.0; 2]; stops.len() + 1];
    for (turn, &stop) in stops.iter().enumerate() {
        let angle = TAU * turn as f64 / stops.len() as f64;
        points[stop] = [angle.sin(), angle.cos()];
    }
    points
}

/// The points in pixels, with north up and one scale for both axes.
fn fitted(points: &[[f64; 2]], side: f64) -> Vec<Spot> {
    let along = |axis: usize| points.iter().map(move |point| point[axis]);
    let west = along(0).fold(f64::MAX, f64::min);
    let north = along(1).fold(f64::MIN, f64::max);
    let offsets = Vec::from_iter(points.iter().map(|[x, y]| [x - west, north - y]));
    let scale = side / offsets.iter().flatten().copied().fold(f64::EPSILON, f64::max);
    offsets.iter().map(|[x, y]| [BORDER + x * scale, TOP + BORDER + y * scale]).collect()
}

fn colour(route: usize) -> String {
    format!("hsl({}, 75%, 33%)", svg::hue(route))
}

fn stroke(route: usize, width: f64) -> String {
    let dashes = DASHES[route % DASHES.len()];
    format!("stroke='{}' stroke-width='{width}' stroke-dasharray='{dashes}'", colour(route))
}

#[derive(Clone, Copy)]
struct Leg {
    from: Spot,
    to: Spot,
}

impl Leg {
    fn length(self) -> f64 {
        (self.to[0] - self.from[0]).hypot(self.to[1] - self.from[1])
    }

    fn angle(self) -> f64 {
        (self.to[1] - self.from[1]).atan2(self.to[0] - self.from[0])
    }

    /// `part` is from 0 to 1.
    fn along(self, part: f64) -> Spot {
        [0, 1].map(|axis| self.from[axis] + part * (self.to[axis] - self.from[axis]))
    }
}

struct Map<'a> {
    picture: Picture,
    room: Room,
    /// Where each node is drawn.
    spots: Vec<Spot>,
    deliveries: &'a Deliveries,
}

impl Map<'_> {
    /// What is drawn later lies on top, and what is placed earlier gets the better room.
    fn draw(&mut self, routes: &[Vec<usize>]) {
        for (route, stops) in routes.iter().enumerate() {
            self.draw_legs(route, stops);
        }
        for (route, stops) in routes.iter().enumerate() {
            for &stop in stops {
                let [x, y] = self.spots[stop];
                let fill = colour(route);
                self.picture.add(&format!("<circle cx='{x:.1}' cy='{y:.1}' r='4' fill='{fill}'/>"));
                self.room.reserve([x, y], 8.0, 8.0);
            }
        }
        let [x, y] = self.spots[self.deliveries.depot];
        self.picture.rectangle([x - 7.0, y - 7.0], [14.0, 14.0], "stroke='white'");
        self.room.reserve([x, y], 20.0, 20.0);
        self.label([x, y], 0.0, self.depot_name());

        for stops in routes {
            self.number_stops(stops);
        }
        for (route, stops) in routes.iter().enumerate() {
            self.name_route(route, stops);
        }
    }

    fn depot_name(&self) -> &'static str {
        if self.deliveries.kind == Kind::Tour { "start" } else { "depot" }
    }

    fn legs(&self, stops: &[usize]) -> Vec<Leg> {
        let leg = |pair: &[usize]| Leg { from: self.spots[pair[0]], to: self.spots[pair[1]] };
        self.deliveries.path(stops).windows(2).map(leg).collect()
    }

    fn draw_legs(&mut self, route: usize, stops: &[usize]) {
        const SHORTEST_WITH_AN_ARROW: f64 = 20.0;
        for (index, leg) in self.legs(stops).into_iter().enumerate() {
            // The legs at the depot are thin, since all routes crowd there.
            let is_at_the_depot = index == 0 || index == stops.len();
            let width =
                if is_at_the_depot && self.deliveries.kind != Kind::Tour { 0.8 } else { 2.0 };
            self.picture.line(&[leg.from, leg.to], &stroke(route, width));
            if leg.length() >= SHORTEST_WITH_AN_ARROW {
                // Past the middle, so that the arrows there and back do not meet.
                let [x, y] = leg.along(0.58);
                let turned =
                    format!("translate({x:.1} {y:.1}) rotate({:.0})", leg.angle().to_degrees());
                let fill = colour(route);
                self.picture
                    .add(&format!("<path d='M5 0L-5 4V-4Z' fill='{fill}' transform='{turned}'/>"));
                self.room.reserve([x, y], 7.0, 7.0);
            }
        }
    }

    /// Each number is on the outside of its bend, where the route does not cross it.
    fn number_stops(&mut self, stops: &[usize]) {
        let legs = self.legs(stops);
        for (index, &stop) in stops.iter().enumerate() {
            let arriving = legs[index].angle();
            let leaving = legs.get(index + 1).map_or(arriving + TAU / 2.0, |leg| leg.angle());
            let outward = (arriving.sin() - leaving.sin()).atan2(arriving.cos() - leaving.cos());
            self.label(self.spots[stop], outward, &stop.to_string());
        }
    }

    /// A hairline joins a label to its subject, if it found no room beside that.
    fn label(&mut self, subject: Spot, best_angle: f64, words: &str) {
        let spot = self.room.take_near(subject, best_angle, words);
        let gap = Leg { from: subject, to: spot };
        if gap.length() > 12.0 + svg::width_of(words) / 2.0 {
            self.picture.line(&[subject, spot], "stroke='#777' stroke-width='0.6'");
        }
        self.picture.label(spot, words);
    }

    /// The name sits on a leg between stops, since those at the depot run close to other routes.
    /// If none has room, it points to the first stop.
    fn name_route(&mut self, route: usize, stops: &[usize]) {
        let mut legs = self.legs(stops)[1..stops.len()].to_vec();
        legs.sort_by(|one, other| other.length().total_cmp(&one.length()));
        // The places to try along each leg keep off its arrow.
        let parts = [0.35, 0.8, 0.2, 0.7, 0.45];
        let mut spots = legs.iter().flat_map(|leg| parts.map(|part| leg.along(part)));

        let name = format!("#{}", route + 1);
        let padded = format!(" {name} ");
        let spot = match spots.find(|&spot| self.room.fits(spot, &padded)) {
            Some(spot) => spot,
            None => {
                let first_stop = self.spots[stops[0]];
                let spot = self.room.take_near(first_stop, 0.0, &padded);
                self.picture.line(&[first_stop, spot], &format!("stroke='{}'", colour(route)));
                spot
            }
        };

        let width = svg::width_of(&padded);
        let frame = format!("rx='8' fill='white' stroke='{}' stroke-width='1.5'", colour(route));
        self.picture.rectangle([spot[0] - width / 2.0, spot[1] - 8.0], [width, 16.0], &frame);
        self.picture.label(spot, &name);
        self.room.reserve(spot, width, 18.0);
    }

    /// As in `#1: length 30, load 2 of 10`.
    fn summary(&self, route: usize, stops: &[usize]) -> String {
        let deliveries = self.deliveries;
        let path = deliveries.path(stops);
        let length = path.windows(2).map(|pair| deliveries.leg(pair[0], pair[1])).sum();
        let mut summary =
            format!("#{}: length {}", route + 1, deliveries.distances.written(length));
        if deliveries.kind != Kind::Tour {
            let load: i64 = stops.iter().map(|&stop| deliveries.demands[stop]).sum();
            summary += &format!(", load {load} of {}", deliveries.capacity);
        }
        summary
    }

    /// Lists each route beside a sample of its line. Returns where the list ends.
    fn draw_key(&mut self, routes: &[Vec<usize>], top: f64, width: f64) -> f64 {
        const INDENT: f64 = 56.0;
        let deliveries = self.deliveries;
        let mut y = top;
        for (route, stops) in routes.iter().enumerate() {
            let path = deliveries.path(stops);
            let mut line = format!("{}; {}", self.summary(route, stops), self.depot_name());
            self.picture.line(&[[0.0, y], [INDENT - 10.0, y]], &stroke(route, 2.0));
            for &node in &path[1..] {
                let step = if node == deliveries.depot {
                    format!(" → {}", self.depot_name())
                } else {
                    format!(" → {node}")
                };
                if INDENT + svg::width_of(&line) + svg::width_of(&step) > width {
                    self.picture.text([INDENT, y], &line);
                    line.clear();
                    y += LINE;
                }
                line += &step;
            }
            self.picture.text([INDENT, y], &line);
            y += LINE;
        }
        y
    }
}

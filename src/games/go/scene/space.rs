//! A lattice in three dimensions, turned and seen in perspective.

use super::super::graph::{Graph, Point};
use super::layout::{DOT, STONE, Site, distance, spacing};
use crate::scene::{Outline, Shape, Spot, Viewpoint};

/// The default view angles: few of a diamond's points hide others, and three faces of a cube show.
const LATTICE_ANGLES: [i16; 2] = [6, 24];
const SURFACE_ANGLES: [i16; 2] = [-27, 21];
/// Links are this much longer than on a flat board, so that one sees between the stones.
const LINK_STRETCH: f32 = 1.6;
/// The camera's distance from the centre of the lattice, in lattice radii.
const EYE_DISTANCE: f32 = 5.0;
const HIDDEN_OPACITY: f32 = 0.6;
/// The click radius of an empty point, in stone radii.
const REACH: f32 = 1.5;

type Vector = [f32; 3];

pub struct Space {
    pub angles: [i16; 2],
    /// The faces of a surface that look at the viewer.
    pub faces: Vec<Shape>,
    /// How many of the sites lie behind them.
    pub hidden: usize,
}

fn middle_of(places: &[Vector]) -> Vector {
    [0, 1, 2].map(|axis| places.iter().map(|at| at[axis]).sum::<f32>() / places.len() as f32)
}

/// The points around the origin, with x to the right, y up and z towards the viewer.
fn turned(places: &[Vector], angles: [i16; 2]) -> Vec<Vector> {
    let cell = spacing(places) / LINK_STRETCH;
    let middle = middle_of(places);
    let [sideways, forwards] = angles.map(|degrees| f32::from(degrees).to_radians().sin_cos());
    let turn = |a: f32, b: f32, (sine, cosine)| (a * cosine - b * sine, b * cosine + a * sine);
    let place = |place: &Vector| {
        let [x, y, z] = [0, 1, 2].map(|axis| (place[axis] - middle[axis]) / cell);
        let (z, x) = turn(z, x, sideways);
        let (y, z) = turn(y, z, forwards);
        [x, y, z]
    };
    places.iter().map(place).collect()
}

fn magnification(place: Vector, eye: f32) -> f32 {
    eye / (eye - place[2])
}

fn seen(place: Vector, eye: f32) -> Spot {
    [place[0], -place[1]].map(|length| length * magnification(place, eye))
}

/// A face, unless it looks away. Its points run row by row.
fn face(places: &[Vector], eye: f32) -> Option<Shape> {
    let first = places[0];
    let last = places[places.len() - 1];
    let middle = middle_of(places);
    let off_diagonal = |&at: &Vector| distance(at, first) + distance(at, last);
    let corner = *places
        .iter()
        .max_by(|one, other| off_diagonal(one).total_cmp(&off_diagonal(other)))?;
    let opposite = [0, 1, 2].map(|axis| 2.0 * middle[axis] - corner[axis]);
    let reach = distance(middle, [0.0; 3]);
    let outline = Outline::polygon([first, corner, last, opposite].map(|at| seen(at, eye)));
    // The light comes from above.
    let brightness = 0.72 + 0.2 * middle[1] / reach - 0.1 * middle[0] / reach;
    (middle[2] * eye > reach * reach).then(|| Shape::path("face", outline).faded(brightness))
}

/// The part of a convex polygon that is nearer to `own` than to `other`.
fn nearer(corners: &[Spot], own: Spot, other: Spot) -> Vec<Spot> {
    let excess = |at: Spot| distance(at, own).powi(2) - distance(at, other).powi(2);
    let mut kept = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let before = excess(from);
        let after = excess(to);
        kept.extend((before <= 0.0).then_some(from));
        if before * after < 0.0 {
            let share = before / (before - after);
            kept.push([0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis])));
        }
    }
    kept
}

/// The Voronoi cell of `sites[index]` among the visible sites, so that an empty point takes no
/// click that is meant for one behind it.
pub fn voronoi_cell(sites: &[Site], index: usize) -> Outline {
    let Site { at, radius, .. } = sites[index];
    let corner = |number: u8| {
        let (sine, cosine) = (30.0 * f32::from(number)).to_radians().sin_cos();
        [
            at[0] + REACH * radius * cosine,
            at[1] + REACH * radius * sine,
        ]
    };
    let mut corners = Vec::from_iter((0..12).map(corner));
    for (order, other) in sites.iter().enumerate() {
        let gap = distance(at, other.at);
        let is_covered = order <= index && gap < DOT * radius;
        if !is_covered && gap < 2.0 * REACH * radius {
            corners = nearer(&corners, at, other.at);
        }
    }
    Outline::polygon(corners)
}

impl Space {
    /// Also gives the sites, from back to front. Nearer ones are larger and bolder.
    pub fn of(graph: &Graph, viewpoint: &Viewpoint) -> Option<(Self, Vec<Site>)> {
        let usual = if graph.faces.is_empty() {
            LATTICE_ANGLES
        } else {
            SURFACE_ANGLES
        };
        let angles = viewpoint.angles.unwrap_or(usual);
        let places = turned(
            Some(&graph.space).filter(|space| !space.is_empty())?,
            angles,
        );
        let place = |point: Point| places[usize::from(point) - 1];
        let radius = (places.iter()).fold(1.0, |most, &at| distance(at, [0.0; 3]).max(most));
        let eye = EYE_DISTANCE * radius;

        let mut faces = Vec::new();
        let mut is_shown = vec![graph.faces.is_empty(); places.len() + 1];
        for points in &graph.faces {
            if let Some(shape) = face(&Vec::from_iter(points.iter().map(|&at| place(at))), eye) {
                faces.push(shape);
                points
                    .iter()
                    .for_each(|&at| is_shown[usize::from(at)] = true);
            }
        }
        let order = |point: Point| (is_shown[usize::from(point)], place(point)[2]);
        let mut points = Vec::from_iter(graph.points());
        points.sort_by(|&one, &other| {
            (order(one).0.cmp(&order(other).0)).then(order(one).1.total_cmp(&order(other).1))
        });
        let site = |point: Point| Site {
            point,
            at: seen(place(point), eye),
            radius: STONE * magnification(place(point), eye),
            opacity: match order(point) {
                (false, _) => HIDDEN_OPACITY,
                (true, _) if !faces.is_empty() => 1.0,
                (true, depth) => (0.92 + 0.6 * depth / radius).clamp(0.55, 1.0),
            },
            is_echo: false,
        };
        let sites = points.iter().map(|&point| site(point)).collect();
        let hidden = points.iter().filter(|&&point| !order(point).0).count();
        Some((
            Self {
                angles,
                faces,
                hidden,
            },
            sites,
        ))
    }
}

//! The joined edges of a grid: matching arrows, and a row that repeats what lies beyond.

use super::super::graph::{Graph, Point, Seam};
use super::layout::{STONE, Site};
use crate::scene::{Outline, Scene, Shape, Spot};

const ECHO_OPACITY: f32 = 0.45;
/// How far the first band of arrows lies from its edge, and each further band from the last.
const BAND: [f32; 2] = [1.72, 0.36];
const BAND_STYLES: usize = 3;

/// One of the two edges of a seam.
struct Edge<'a> {
    number: usize,
    seam: &'a Seam,
    end: usize,
    /// How many seams before this one use the same side.
    depth: usize,
}

fn edges(graph: &Graph) -> Vec<Edge<'_>> {
    let mut edges: Vec<Edge<'_>> = Vec::new();
    for (number, seam) in graph.seams.iter().enumerate() {
        for end in 0..2 {
            let earlier = |edge: &&Edge<'_>| edge.number < number && edge.side() == seam.sides[end];
            let depth = edges
                .iter()
                .filter(earlier)
                .map(|edge| edge.depth + 1)
                .max();
            edges.push(Edge {
                number,
                seam,
                end,
                depth: depth.unwrap_or(0),
            });
        }
    }
    edges
}

impl Edge<'_> {
    fn side(&self) -> char {
        self.seam.sides[self.end]
    }

    fn beyond(&self, graph: &Graph, point: Point, distance: f32) -> Spot {
        let [x, y] = graph.place(point);
        match self.side() {
            'N' => [x, -y - distance],
            'S' => [x, -y + distance],
            'W' => [x - distance, -y],
            _ => [x + distance, -y],
        }
    }

    /// Each point of this edge with the one that it is linked to, if this edge repeats them.
    fn crossings(&self) -> impl Iterator<Item = (Point, Point)> {
        let is_second_half = self.end == 1 && self.seam.sides[0] == self.seam.sides[1];
        let is_shown = self.depth == 0 && !is_second_half;
        let pairs = self
            .seam
            .pairs
            .iter()
            .map(|pair| (pair[self.end], pair[1 - self.end]));
        pairs.filter(move |(near, far)| is_shown && near != far)
    }

    /// A line with as many arrowheads as the seam's number, pointing the way its points are paired.
    fn band(&self, graph: &Graph) -> Outline {
        let pairs = &self.seam.pairs;
        let distance = BAND[0] + BAND[1] * self.depth as f32;
        let ends = [pairs[0], pairs[pairs.len() - 1]];
        let [from, mut to] = ends.map(|pair| self.beyond(graph, pair[self.end], distance));
        let middle = |to: Spot| [0, 1].map(|axis| f32::midpoint(from[axis], to[axis]));
        if self.seam.sides[0] == self.seam.sides[1] {
            to = middle(to);
        }
        let way = match self.side() {
            'N' | 'S' => [(to[0] - from[0]).signum(), 0.0],
            _ => [0.0, (to[1] - from[1]).signum()],
        };
        let heads = (0..=self.number).map(|head| {
            let shift = 0.24 * (head as f32 - self.number as f32 / 2.0);
            let at = [0, 1].map(|axis| middle(to)[axis] + shift * way[axis]);
            Outline::chevron(at, way, 0.17)
        });
        heads.chain([Outline::line([from, to])]).collect()
    }
}

/// The room that seams take beyond a side of the grid.
pub fn room(graph: &Graph, side: char) -> f32 {
    let depths = edges(graph).into_iter().filter(|edge| edge.side() == side);
    let deepest = depths.map(|edge| edge.depth).max();
    deepest.map_or(0.0, |depth| BAND[0] + BAND[1] * depth as f32 - 0.3)
}

pub fn echoes(graph: &Graph) -> Vec<Site> {
    let mut sites = Vec::new();
    for edge in edges(graph) {
        sites.extend(edge.crossings().map(|(near, far)| Site {
            point: far,
            at: edge.beyond(graph, near, 1.0),
            radius: STONE,
            opacity: ECHO_OPACITY,
            is_echo: true,
        }));
    }
    sites
}

pub fn draw(scene: &mut Scene, graph: &Graph) {
    for edge in edges(graph) {
        let spots = |near, distances: [f32; 2]| distances.map(|far| edge.beyond(graph, near, far));
        let stubs = edge
            .crossings()
            .map(|(near, _)| Outline::line(spots(near, [0.0, 1.4])));
        let row = Outline::line(
            edge.crossings()
                .map(|(near, _)| edge.beyond(graph, near, 1.0)),
        );
        scene.add(Shape::path("links", stubs.chain([row]).collect()).faded(0.3));
        scene.draw(
            format!("seam seam-{}", edge.number % BAND_STYLES),
            [edge.band(graph)],
        );
    }
}

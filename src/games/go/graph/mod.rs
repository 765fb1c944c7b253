//! Boards as data: named points and the links between them. Nothing here knows the rules.

mod edges;
mod foreign;
mod graphml;
mod grid;
mod lattice;
mod layout;
mod source;
mod surroundings;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use anyhow::{Result, ensure};

use crate::io::input::quoted;
use crate::learn::graph::Topology;

pub use grid::{Seam, column_letter};
pub use surroundings::Ring;

/// Points count from 1.
pub type Point = u16;

/// What lies beyond an edge, and where a pass is played.
pub const NOWHERE: Point = 0;

pub const MAX_POINTS: usize = 2048;

pub const BOARDS: &[&str] = &[
    "grid",
    "cylinder",
    "mobius",
    "torus",
    "klein",
    "projective",
    "honeycomb",
    "triangular",
    "diamond",
    "cube",
];

/// Words that may stand where a move does in the protocols.
const RESERVED: &str = "pass resign 0000 position startpos fen moves searchmoves ponder infinite \
    solve perft depth nodes movetime movestogo mate wtime btime winc binc p1time p2time p1inc p2inc \
    bestmove info pv score string";

/// Four links of a point, padded with `NOWHERE`.
#[derive(Clone, Copy)]
pub struct Quad {
    pub links: [Point; 4],
    /// The quad with the point's further links, or 0.
    pub next: u32,
}

pub struct Graph {
    names: Vec<String>,
    by_name: HashMap<String, Point>,
    links: Vec<Vec<Point>>,
    /// `links` in groups of four, for hot loops. A point's first quad is at its own index.
    quads: Vec<Quad>,
    /// `links` as one bit set for each point.
    link_sets: Vec<u128>,
    rings: Vec<Option<Ring>>,
    heights: Vec<u16>,
    layout: OnceLock<Vec<[f32; 2]>>,
    topology: OnceLock<Topology>,
    /// The width and height of a grid, whose points run row by row from the top left.
    pub grid: Option<(usize, usize)>,
    pub seams: Vec<Seam>,
    /// Where the points of a lattice in three dimensions are, from point 1 on.
    pub space: Vec<[f32; 3]>,
    /// If the lattice is only a surface, the points on each of its faces.
    pub faces: Vec<Vec<Point>>,
    /// Whether the points have a user's names, and no coordinates.
    pub is_edge_list: bool,
}

impl Graph {
    pub fn size(&self) -> usize {
        self.names.len() - 1
    }

    pub fn points(&self) -> Range<Point> {
        1..self.names.len() as Point
    }

    pub fn name(&self, point: Point) -> &str {
        &self.names[usize::from(point)]
    }

    /// The point of that name, in either case.
    pub fn find(&self, name: &str) -> Option<Point> {
        self.by_name.get(&folded(name)).copied()
    }

    #[inline(always)]
    pub fn links(&self, point: Point) -> &[Point] {
        &self.links[usize::from(point)]
    }

    #[inline(always)]
    pub fn quad(&self, number: u32) -> Quad {
        self.quads[number as usize]
    }

    /// Visits the links of `point`, and perhaps `NOWHERE`, in an unrolled loop.
    #[inline(always)]
    pub fn each_link(&self, point: Point, mut visit: impl FnMut(Point)) {
        let mut number = u32::from(point);
        loop {
            let Quad { links, next } = self.quad(number);
            visit(links[0]);
            visit(links[1]);
            visit(links[2]);
            visit(links[3]);
            if next == 0 {
                break;
            }
            number = next;
        }
    }

    /// The number of `u128` words in a bit set of points.
    #[inline(always)]
    pub fn set_words(&self) -> usize {
        self.names.len().div_ceil(128)
    }

    #[inline(always)]
    pub fn link_set(&self, point: Point) -> &[u128] {
        &self.link_sets[usize::from(point) * self.set_words()..][..self.set_words()]
    }

    /// The eight points around one whose surroundings are a grid.
    #[inline(always)]
    pub fn ring(&self, point: Point) -> Option<&Ring> {
        self.rings[usize::from(point)].as_ref()
    }

    /// The steps to the rim of the board; `u16::MAX` if there is none.
    pub fn height(&self, point: Point) -> u16 {
        self.heights[usize::from(point)]
    }

    /// Where to draw `point`, with y upwards and links about 1 long.
    pub fn place(&self, point: Point) -> [f32; 2] {
        self.layout.get_or_init(|| layout::compute(self))[usize::from(point)]
    }

    /// The graph in the form that the neural network takes, with points numbered from 0.
    pub fn topology(&self) -> &Topology {
        let from_zero = |links: &Vec<Point>| links.iter().map(|link| link - 1).collect();
        (self.topology)
            .get_or_init(|| Topology::new(&Vec::from_iter(self.links[1..].iter().map(from_zero))))
    }

    /// Each point's steps from the nearest of `sources`; `u16::MAX` where there is no way.
    pub fn distances(&self, sources: impl Iterator<Item = Point>) -> Vec<u16> {
        let mut distances = vec![u16::MAX; self.names.len()];
        let mut queue: Vec<Point> = sources.collect();
        for &source in &queue {
            distances[usize::from(source)] = 0;
        }
        let mut next = 0;
        while next < queue.len() && queue.len() < self.size() {
            let distance = distances[usize::from(queue[next])] + 1;
            for &link in self.links(queue[next]) {
                if distances[usize::from(link)] == u16::MAX {
                    distances[usize::from(link)] = distance;
                    queue.push(link);
                }
            }
            next += 1;
        }
        distances
    }
}

fn quads(links: &[Vec<Point>]) -> Vec<Quad> {
    let quad = |links: &[Point]| Quad {
        links: std::array::from_fn(|index| links.get(index).copied().unwrap_or(NOWHERE)),
        next: 0,
    };
    let mut quads: Vec<Quad> = links.iter().map(|links| quad(links)).collect();
    for (mut last, links) in links.iter().enumerate() {
        for further in links.chunks(4).skip(1) {
            (quads[last].next, last) = (quads.len() as u32, quads.len());
            quads.push(quad(further));
        }
    }
    quads
}

/// Case folding. Going through upper case first makes such pairs as ß and SS equal.
fn folded(name: &str) -> String {
    name.to_uppercase().to_lowercase()
}

/// A graph while it is being built.
struct Draft {
    names: Vec<String>,
    by_name: HashMap<String, Point>,
    links: Vec<Vec<Point>>,
    /// Empty for a graph without coordinates.
    places: Vec<[f32; 2]>,
    grid: Option<(usize, usize)>,
    seams: Vec<Seam>,
    space: Vec<[f32; 3]>,
    faces: Vec<Vec<Point>>,
}

impl Draft {
    fn new() -> Self {
        Self {
            names: vec!["pass".to_owned()],
            by_name: HashMap::new(),
            links: vec![Vec::new()],
            places: Vec::new(),
            grid: None,
            seams: Vec::new(),
            space: Vec::new(),
            faces: Vec::new(),
        }
    }

    /// The point of that name, which is added if it is new.
    fn point(&mut self, name: &str) -> Result<Point> {
        let key = folded(name);
        if let Some(&point) = self.by_name.get(&key) {
            let known = &self.names[usize::from(point)];
            ensure!(
                known == name,
                "the points {} and {} differ only in case",
                quoted(known),
                quoted(name)
            );
            return Ok(point);
        }
        ensure!(
            !RESERVED.split(' ').any(|word| word == key),
            "a point cannot be called {}: that is a protocol word",
            quoted(name)
        );
        ensure!(
            !name.contains(|letter: char| letter.is_whitespace()
                || letter.is_control()
                || ",#".contains(letter)),
            "a point cannot be called {}: a name has no spaces, commas, # or control characters",
            quoted(name)
        );
        ensure!(
            self.names.len() <= MAX_POINTS,
            "the board has more than {MAX_POINTS} points"
        );
        let point = self.names.len() as Point;
        self.names.push(name.to_owned());
        self.by_name.insert(key, point);
        self.links.push(Vec::new());
        Ok(point)
    }

    fn point_at(&mut self, name: &str, place: [f32; 2]) -> Result<Point> {
        let point = self.point(name)?;
        self.places.resize(self.names.len(), place);
        Ok(point)
    }

    /// Self-links and repeated links are dropped.
    fn link(&mut self, one: Point, other: Point) {
        for (from, to) in [(one, other), (other, one)] {
            let links = &mut self.links[usize::from(from)];
            if let (Err(index), true) = (links.binary_search(&to), from != to) {
                links.insert(index, to);
            }
        }
    }

    fn finish(self) -> Result<Graph> {
        ensure!(self.names.len() > 1, "the board has no points");
        let words = self.names.len().div_ceil(128);
        let mut link_sets = vec![0; self.names.len() * words];
        for (set, links) in link_sets.chunks_mut(words).zip(&self.links) {
            for &link in links {
                set[usize::from(link / 128)] |= 1 << (link % 128);
            }
        }
        let mut graph = Graph {
            names: self.names,
            by_name: self.by_name,
            quads: quads(&self.links),
            links: self.links,
            link_sets,
            rings: Vec::new(),
            heights: Vec::new(),
            topology: OnceLock::new(),
            is_edge_list: self.places.is_empty(),
            layout: match self.places {
                places if places.is_empty() => OnceLock::new(),
                places => places.into(),
            },
            grid: self.grid,
            seams: self.seams,
            space: self.space,
            faces: self.faces,
        };
        graph.rings = surroundings::rings(&graph);
        graph.heights = surroundings::heights(&graph);
        Ok(graph)
    }
}

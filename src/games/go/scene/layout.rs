//! Where each point is drawn, and the empty board: a grid, a flat graph or a lattice in space.

use super::super::board::{Board, Stone};
use super::super::graph::{Graph, Point, column_letter};
use super::super::handicap;
use super::seams;
use super::space::{self, Space};
use crate::scene::{Outline, Scene, Shape, Spot, Viewpoint};

pub const STONE: f32 = 0.475;
/// An empty point in space, as a share of a stone's radius.
pub const DOT: f32 = 0.28;
const MOST_LABELLED_POINTS: usize = 200;
const LONGEST_LABEL: usize = 12;

/// A place at which a point is drawn.
pub struct Site {
    pub point: Point,
    pub at: Spot,
    pub radius: f32,
    pub opacity: f32,
    /// Whether this is a faint copy of the point, drawn beyond a joined edge.
    pub is_echo: bool,
}

pub struct BoardLayout {
    /// From back to front.
    pub sites: Vec<Site>,
    /// For each point its sites' indices, its own first.
    indices: Vec<Vec<usize>>,
    space: Option<Space>,
}

pub fn distance<const N: usize>(one: [f32; N], other: [f32; N]) -> f32 {
    let squares = (0..N).map(|axis| (one[axis] - other[axis]).powi(2));
    squares.sum::<f32>().sqrt()
}

/// The length to draw as one cell: the smallest gap between points, but at least half the median gap.
pub fn spacing<const N: usize>(places: &[[f32; N]]) -> f32 {
    let nearest = |(index, &place): (usize, &[f32; N])| {
        let others = places.iter().enumerate().filter(|other| other.0 != index);
        others
            .map(|(_, &other)| distance(place, other))
            .reduce(f32::min)
    };
    let mut gaps: Vec<f32> = places.iter().enumerate().filter_map(nearest).collect();
    gaps.retain(|&gap| gap > 1e-4);
    gaps.sort_by(f32::total_cmp);
    gaps.first()
        .map_or(1.0, |least| least.max(0.5 * gaps[gaps.len() / 2]))
}

fn flat_sites(graph: &Graph) -> Vec<Site> {
    let places: Vec<Spot> = graph.points().map(|point| graph.place(point)).collect();
    let cell = match (graph.grid, graph.is_edge_list) {
        (Some(_), _) => 1.0,
        (None, true) => spacing(&places) / 1.5,
        (None, false) => spacing(&places),
    };
    let site = |(point, [x, y]): (Point, Spot)| Site {
        point,
        at: [x / cell, -y / cell],
        radius: STONE,
        opacity: 1.0,
        is_echo: false,
    };
    graph.points().zip(places).map(site).collect()
}

fn short_name(name: &str) -> String {
    match name.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.to_owned(),
    }
}

impl BoardLayout {
    pub fn new(graph: &Graph, viewpoint: &Viewpoint) -> Self {
        let (space, sites) = Space::of(graph, viewpoint).unzip();
        let mut sites = sites.unwrap_or_else(|| flat_sites(graph));
        sites.extend(seams::echoes(graph));
        let mut indices = vec![Vec::new(); graph.size() + 1];
        for (index, site) in sites.iter().enumerate() {
            indices[usize::from(site.point)].push(index);
        }
        Self {
            sites,
            indices,
            space,
        }
    }

    pub fn sites_of(&self, point: Point) -> impl Iterator<Item = &Site> {
        (self.indices[usize::from(point)].iter()).map(|&index| &self.sites[index])
    }

    fn order(&self, point: Point) -> usize {
        self.indices[usize::from(point)][0]
    }

    fn spot(&self, point: Point) -> Spot {
        self.sites[self.order(point)].at
    }

    /// The clickable area of a site. Sites on the far side of a surface have none.
    pub fn area(&self, board: &Board, site: &Site) -> Outline {
        let order = self.order(site.point);
        let is_empty = board.stone(site.point) == Stone::Empty;
        match &self.space {
            _ if board.graph.grid.is_some() => Outline::slab(site.at, [1.0; 2], 0.0),
            Some(space) if order < space.hidden => Outline::default(),
            Some(space) if is_empty => {
                space::voronoi_cell(&self.sites[space.hidden..], order - space.hidden)
            }
            _ => Outline::circle(site.at, site.radius),
        }
    }

    /// The top left and the bottom right of the sites.
    fn corners(&self) -> [Spot; 2] {
        [f32::min, f32::max].map(|further| {
            let along = |axis: usize| self.sites.iter().map(|site| site.at[axis]).reduce(further);
            [0, 1].map(|axis| along(axis).unwrap_or_default())
        })
    }

    pub fn empty_board(&self, graph: &Graph) -> Scene {
        let [first, last] = self.corners();
        if let Some(size) = graph.grid {
            return self.empty_grid(graph, size);
        }
        if let Some(space) = &self.space {
            // A square keeps its size on the screen as the lattice turns.
            let reach = (last[0] - first[0]).max(last[1] - first[1]) / 2.0;
            let middle = [0, 1].map(|axis| f32::midpoint(first[axis], last[axis]));
            let mut scene = Scene::spanning(middle, middle, reach + 1.1);
            scene.lay_board("wood", 0.06 * (reach + 1.1));
            scene.angles = Some(space.angles);
            return scene;
        }
        let mut scene = Scene::spanning(first, last, if graph.is_edge_list { 1.2 } else { 0.85 });
        scene.lay_board("wood", 0.3);
        scene.draw(
            "links",
            graph.points().map(|point| self.links_from(graph, point)),
        );
        let (class, radius) = if graph.is_edge_list {
            ("nodes", 0.24)
        } else {
            ("stars", 0.09)
        };
        scene.draw(
            class,
            self.sites
                .iter()
                .map(|site| Outline::circle(site.at, radius)),
        );
        if graph.is_edge_list && graph.size() <= MOST_LABELLED_POINTS {
            for &Site { point, at, .. } in &self.sites {
                let name = short_name(graph.name(point));
                scene.add(Shape::text(
                    "label haloed",
                    [at[0], at[1] + 0.66],
                    name,
                    0.28,
                ));
            }
        }
        scene
    }

    /// The links to the points that are drawn later.
    fn links_from(&self, graph: &Graph, point: Point) -> Outline {
        let links = graph
            .links(point)
            .iter()
            .filter(|&&link| self.order(link) > self.order(point));
        (links.map(|&link| Outline::line([self.spot(point), self.spot(link)]))).collect()
    }

    /// Draws what lies just behind a site in 3D: its links and, before the first site on the near
    /// side of a surface, the faces. Of the far side only the stones show through.
    pub fn draw_depth(&self, scene: &mut Scene, graph: &Graph, site: &Site) {
        let Some(space) = &self.space else { return };
        match self.order(site.point).checked_sub(space.hidden) {
            None => return,
            Some(0) => scene.shapes.extend(space.faces.iter().cloned()),
            Some(_) => {}
        }
        let opacity = site.opacity.powi(2);
        scene.add(Shape::path("links rods", self.links_from(graph, site.point)).faded(opacity));
        scene.add(Shape::circle("stars", site.at, DOT * site.radius).faded(opacity));
    }

    fn empty_grid(&self, graph: &Graph, (width, height): (usize, usize)) -> Scene {
        let [right, top] = [width as f32 - 1.0, 1.0 - height as f32];
        let [west, north, east, south] =
            ['W', 'N', 'E', 'S'].map(|side| seams::room(graph, side) + 0.76);
        let mut scene = Scene::spanning([-west, top - north], [right + east, south], 0.34);
        scene.lay_board("wood", 0.3);
        let (columns, rows) = (
            (0..width).map(|x| x as f32),
            (0..height).map(|y| -(y as f32)),
        );
        let upright = columns.clone().map(|x| Outline::line([[x, top], [x, 0.0]]));
        let level = rows.clone().map(|y| Outline::line([[0.0, y], [right, y]]));
        scene.draw("links", upright.chain(level));
        seams::draw(&mut scene, graph);
        let stars = [9, 4].into_iter().find_map(|count| {
            let count = if count == 9 && width < 15 { 5 } else { count };
            handicap::star_points(graph, count).filter(|_| graph.seams.is_empty())
        });
        let stars = stars.unwrap_or_else(|| Vec::from_iter((graph.size() == 1).then_some(1)));
        scene.draw(
            "stars",
            stars
                .iter()
                .map(|&point| Outline::circle(self.spot(point), 0.09)),
        );
        let size = 0.24 + 0.008 * width.max(height) as f32;
        for (column, x) in columns.enumerate() {
            scene.add(Shape::text(
                "label",
                [x, south],
                column_letter(column),
                size,
            ));
        }
        for (rank, y) in (1..).zip(rows) {
            scene.add(Shape::text("label", [-west, y], rank, size));
        }
        scene
    }
}

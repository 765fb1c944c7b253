//! Where a graph looks like a grid, and where its rim is, found from the links alone.

use super::{Graph, NOWHERE, Point};

/// Once around a point: a neighbour, the diagonal after it, the next neighbour, and so on.
pub type Ring = [Point; 8];

pub fn rings(graph: &Graph) -> Vec<Option<Ring>> {
    (0..graph.points().end)
        .map(|point| ring(graph, point))
        .collect()
}

/// Tries each cyclic order of the two to four neighbours of `centre`, with the missing ones last.
fn ring(graph: &Graph, centre: Point) -> Option<Ring> {
    const ORDERS: [[usize; 4]; 4] = [[0, 1, 2, 3], [0, 2, 1, 3], [1, 0, 2, 3], [0, 1, 3, 2]];
    let links = graph.links(centre);
    if !(2..=4).contains(&links.len()) || links.iter().any(|&link| graph.links(link).len() > 4) {
        return None;
    }
    ORDERS.into_iter().find_map(|order| {
        let sides = order.map(|index| links.get(index).copied().unwrap_or(NOWHERE));
        if sides[..links.len()].contains(&NOWHERE) {
            return None;
        }
        let mut ring = [NOWHERE; 8];
        for (index, &side) in sides.iter().enumerate() {
            let next = sides[(index + 1) % 4];
            ring[2 * index] = side;
            if side != NOWHERE && next != NOWHERE {
                ring[2 * index + 1] = diagonal(graph, centre, side, next)?;
            }
        }
        Some(ring)
    })
}

/// The one point that completes a square with `centre` and two of its neighbours.
fn diagonal(graph: &Graph, centre: Point, one: Point, other: Point) -> Option<Point> {
    let mut corners = graph.links(one).iter().filter(|corner| {
        **corner != centre
            && graph.links(other).contains(corner)
            && !graph.links(centre).contains(corner)
    });
    corners.next().filter(|_| corners.next().is_none()).copied()
}

/// Each point's distance to the rim: a grid's edge, or elsewhere the points of below-median degree.
pub fn heights(graph: &Graph) -> Vec<u16> {
    let mut degrees: Vec<usize> = graph.points().map(|at| graph.links(at).len()).collect();
    degrees.sort_unstable();
    let usual = degrees[degrees.len() / 2];
    graph.distances(graph.points().filter(|&point| match graph.ring(point) {
        Some(ring) => ring.contains(&NOWHERE),
        None => graph.links(point).len() < usual,
    }))
}

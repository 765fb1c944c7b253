//! Where handicap stones go.

use anyhow::{Result, ensure};

use super::graph::{Graph, Point};

/// The star points in GTP's order, if the board is a square grid that has that many.
pub fn star_points(graph: &Graph, stones: usize) -> Option<Vec<Point>> {
    let (size, _) = graph
        .grid
        .filter(|&(width, height)| width == height && width >= 7)?;
    let most = if size % 2 == 1 && size > 7 { 9 } else { 4 };
    if !(2..=most).contains(&stones) {
        return None;
    }
    let near = if size < 13 { 2 } else { 3 };
    let middle = size / 2;
    let far = size - 1 - near;
    let mut stars = vec![(near, far), (far, near), (near, near), (far, far)];
    stars.extend([(near, middle), (far, middle), (middle, far), (middle, near)]);
    stars.truncate(stones);
    if stones >= 5 && stones % 2 == 1 {
        stars.truncate(stones - 1);
        stars.push((middle, middle));
    }
    let point = |&(column, row): &(usize, usize)| (1 + row * size + column) as Point;
    Some(stars.iter().map(point).collect())
}

/// The star points as far as they go, and then points far from the rim and from each other.
pub fn spread(graph: &Graph, stones: usize) -> Result<Vec<Point>> {
    let linked = || graph.points().filter(|&at| !graph.links(at).is_empty());
    let most = linked().count() / 2;
    ensure!(
        stones <= most,
        "this board takes at most {most} handicap stones"
    );
    let stars = (2..=stones.min(9))
        .rev()
        .find_map(|n| star_points(graph, n));
    let mut points = stars.unwrap_or_default();
    while points.len() < stones {
        let distances = graph.distances(points.iter().copied());
        let room = |&at: &Point| {
            let distance = distances[usize::from(at)];
            (distance.min(graph.height(at).saturating_add(1)), distance)
        };
        points.extend(linked().max_by_key(room));
    }
    Ok(points)
}

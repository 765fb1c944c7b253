//! Each point's views: small shapes of nearby points, found from the links alone. They take the
//! place of a convolution's window.

/// The kinds of view. Blocks take them in turn.
pub const PATTERNS: usize = 2;
/// Two neighbours, and the point beyond them that both link to: on a grid, a square.
const CORNERS: usize = 0;
/// A neighbour, and a point beyond it that has no other route: on a grid, a one-point jump.
const LINES: usize = 1;

/// A point has at most this many views of one kind, which bounds the cost of a dense graph.
const MOST_VIEWS: usize = 16;

/// Two near points and a far one. The number after the last point stands for none.
pub type View = [u16; 3];

/// Scales a sum over a group of `count` points, so that it stays within four times its largest term.
pub fn group_scale(count: usize) -> f32 {
    let count = count.max(4) as f32;
    count.sqrt().recip().min(4.0 / count)
}

/// One point's views of one kind.
pub struct Views {
    pub list: Box<[View]>,
    /// Scales their sum. It is the same for up to four views, so a grid's edge shows as a smaller sum.
    pub scale: f32,
    /// `scale` in Q15 fixed point.
    pub scale_q15: i16,
}

pub struct Topology {
    /// By pattern, and then by point.
    pub views: [Vec<Views>; PATTERNS],
}

impl Topology {
    /// Takes each point's links, in order. Points count from 0.
    pub fn new(links: &[Vec<u16>]) -> Self {
        let mut views = [Vec::new(), Vec::new()];
        for point in 0..links.len() as u16 {
            for (all, list) in views.iter_mut().zip(views_from(links, point)) {
                let scale = 2.0 / list.len().max(4) as f32;
                all.push(Views {
                    list: list.into(),
                    scale,
                    scale_q15: (scale * 32_768.0) as i16,
                });
            }
        }
        Self { views }
    }

    pub fn points(&self) -> usize {
        self.views[0].len()
    }
}

fn pairs(points: &[u16]) -> impl Iterator<Item = (u16, u16)> {
    let from = |(at, &one)| points[at + 1..].iter().map(move |&other| (one, other));
    points.iter().enumerate().flat_map(from)
}

fn views_from(links: &[Vec<u16>], point: u16) -> [Vec<View>; PATTERNS] {
    let none = links.len() as u16;
    // Each point starts at the links above its own number. Otherwise, in a dense graph, all points
    // would look at the same few low-numbered ones.
    let nearest = |from: u16| {
        let all = &links[usize::from(from)];
        let (before, after) = all.split_at(all.partition_point(|&link| link < from));
        after.iter().chain(before).copied().take(MOST_VIEWS)
    };
    let is_far = |far: &u16| *far != point && links[usize::from(point)].binary_search(far).is_err();
    let routes = |near: u16| nearest(near).filter(is_far).map(move |far| (far, near));
    let mut routes = Vec::from_iter(nearest(point).flat_map(routes));
    routes.sort_unstable();

    let mut views = [Vec::new(), Vec::new()];
    for routes in routes.chunk_by(|one, other| one.0 == other.0) {
        let far = routes[0].0;
        let near = Vec::from_iter(routes.iter().map(|route| route.1));
        match near[..] {
            [only] => views[LINES].push([only, none, far]),
            _ => views[CORNERS].extend(pairs(&near).map(|(one, other)| [one, other, far])),
        }
    }
    let alone = |near: u16| [near, none, none];
    for (pattern, views) in views.iter_mut().enumerate() {
        let is_unseen = |near: &u16| !views.iter().any(|view| view[..2].contains(near));
        let unseen = Vec::from_iter(nearest(point).filter(is_unseen));
        match (pattern, unseen.len()) {
            (CORNERS, 2..=4) => views.extend(pairs(&unseen).map(|(one, other)| [one, other, none])),
            _ => views.extend(unseen.into_iter().map(alone)),
        }
        // Keeping only some of the views would favour a direction, so bare neighbours replace them all.
        if views.len() > MOST_VIEWS {
            *views = nearest(point).map(alone).collect();
        }
        if views.is_empty() {
            views.push(alone(none));
        }
    }
    views
}

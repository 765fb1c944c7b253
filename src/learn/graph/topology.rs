//! Which points hear each other, found from the links alone.

/// Neighbours; points two links away by several routes, such as a grid's diagonals; and those two
/// links away by one route, such as its one-point jumps.
pub const RELATIONS: usize = 3;

/// A point hears no more points than this in one relation, which bounds the cost of a dense graph.
const MOST_HEARD: usize = 16;

/// The factor of a sum over `count` points. Up to a grid's four it is fixed, so that an edge shows
/// as a smaller sum. No scaled sum passes four times its largest term.
pub fn scale(count: usize) -> f32 {
    let count = count.max(4) as f32;
    count.sqrt().recip().min(4.0 / count)
}

/// One relation of one point.
#[derive(Clone, Copy)]
pub struct Heard {
    start: u32,
    end: u32,
    pub scale: f32,
    /// The same, in 65,536ths.
    pub fixed_scale: u16,
}

pub struct Topology {
    pub heard: Vec<[Heard; RELATIONS]>,
    /// Points in fours, padded with the number after the last point.
    quads: Vec<[u16; 4]>,
}

impl Topology {
    /// Takes each point's links. Points count from 0.
    pub fn new(links: &[Vec<u16>]) -> Self {
        let mut quads = Vec::new();
        let mut list = |points: &[u16]| {
            let (start, points) = (quads.len() as u32, &points[..points.len().min(MOST_HEARD)]);
            quads.extend(points.chunks(4).map(|quad| {
                std::array::from_fn(|at| quad.get(at).copied().unwrap_or(links.len() as u16))
            }));
            Heard {
                start,
                end: quads.len() as u32,
                scale: scale(points.len()),
                fixed_scale: (scale(points.len()) * 65_536.0) as u16,
            }
        };
        let heard = (0..links.len() as u16)
            .map(|point| relations(links, point).map(|points| list(&points)))
            .collect();
        Self { heard, quads }
    }

    #[inline(always)]
    pub fn quads(&self, heard: Heard) -> &[[u16; 4]] {
        &self.quads[heard.start as usize..heard.end as usize]
    }
}

fn relations(links: &[Vec<u16>], point: u16) -> [Vec<u16>; RELATIONS] {
    // Taking links from the point's own number on spreads those of a dense graph evenly.
    let nearest = |from: u16| {
        let all = &links[usize::from(from)];
        let (before, after) = all.split_at(all.partition_point(|&link| link < from));
        after.iter().chain(before).copied().take(MOST_HEARD)
    };
    let is_far = |far: &u16| *far != point && links[usize::from(point)].binary_search(far).is_err();
    let mut ends = Vec::from_iter(nearest(point).flat_map(nearest).filter(is_far));
    ends.sort_unstable();
    let mut relations = [nearest(point).collect(), Vec::new(), Vec::new()];
    for routes in ends.chunk_by(u16::eq) {
        relations[if routes.len() > 1 { 1 } else { 2 }].push(routes[0]);
    }
    relations
}

//! Where on the board a problem lies, and the smaller board on which it is read.

use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::games::go::board::Stone;
use crate::games::go::graph::{Graph, NOWHERE, Point};
use crate::games::go::life::set::{BoardSet, Links};
use crate::games::go::ownership::Ownership;
use crate::games::go::rules::{Ban, Go, RuleSet};

/// Moves are tried up to this many steps from a stone.
const REACH: u16 = 2;
/// The smaller board goes this many steps beyond the stones.
const MARGIN: u16 = 3;
/// Empty points out of reach belong to the problem too, if no more than this many are connected.
const POCKET: u32 = 10;
/// Stones that spread over more points than this are a game, in which one fight must be chosen.
const WIDEST: u32 = 200;
/// That fight is taken to lie within this many steps of its chain.
const FIGHT_REACH: u16 = 4;

pub struct Setting {
    /// The points of the real board on which the problem is played.
    pub region: BoardSet,
    /// The position on the smaller board, which is counted by area and has no past but the ko.
    pub game: Go,
    /// For each point of the smaller board, that of the real one.
    pub origins: Vec<Point>,
    /// The number of points on the real board.
    pub real_size: usize,
}

impl Setting {
    /// An empty `region` stands for the one that the stones suggest.
    pub fn of(game: &Go, region: BoardSet) -> Result<Self> {
        let stones = (game.graph().points()).filter(|&at| game.board.stone(at) != Stone::Empty);
        let stones = BoardSet::from_iter(stones);
        ensure!(
            !stones.is_empty(),
            "there is no problem of life and death on an empty board"
        );
        let region = match region.is_empty() {
            true => find_region(game, stones),
            false => region,
        };
        ensure!(region.meets(stones), "the region holds no stone");
        let (graph, origins) = crop(game, stones, region)?;
        let mut empty = Go::new(graph, RuleSet::PLAIN);
        empty.learned = game.learned.clone();
        let placed =
            (empty.graph().points()).map(|at| (at, game.board.stone(origins[usize::from(at)])));
        let mut small = empty.set_up(&Vec::from_iter(placed), game.side)?;
        if let Some(ko) = origins
            .iter()
            .position(|&at| at == game.board.ko)
            .filter(|&ko| ko > 0)
        {
            small.forbid_ko(ko as Point);
        }
        // A move that the game's past forbids must not be the answer.
        let is_banned = |&at: &Point| {
            !stones.has(at)
                && at != game.board.ko
                && matches!(game.ban(at), Some(Ban::Repetition(_)))
        };
        Ok(Self {
            region: region.points().filter(|at| !is_banned(at)).collect(),
            game: small,
            origins,
            real_size: game.graph().size(),
        })
    }
}

fn within(graph: &Graph, sources: BoardSet, steps: u16) -> BoardSet {
    let distances = graph.distances(sources.points());
    (graph
        .points()
        .filter(|&at| distances[usize::from(at)] <= steps))
    .collect()
}

fn find_region(game: &Go, stones: BoardSet) -> BoardSet {
    let graph = game.graph();
    let near = within(graph, stones, REACH);
    if near.len() > WIDEST {
        return within(graph, most_doubtful_chain(game), FIGHT_REACH);
    }
    let far = BoardSet::from_iter(graph.points()) - near;
    let links = Links::of_graph(graph);
    let pockets = links
        .components(links.around(near), far)
        .map(|part| part.points);
    near | pockets.filter(|pocket| pocket.len() <= POCKET).collect()
}

/// The chain with the most stones in doubt, by the network's first impression.
fn most_doubtful_chain(game: &Go) -> BoardSet {
    let board = &game.board;
    let owners = Ownership::of_stones(board);
    let doubt = |&head: &Point| {
        let share = 1.0 - owners.share_kept(board, head).abs();
        (1000.0 * share * share * board.chain_size(head) as f32) as i32
    };
    let head = board.chains().max_by_key(doubt);
    head.iter().flat_map(|&head| board.chain(head)).collect()
}

/// A plain grid is cut down to the stones and a margin. The network then runs faster, and is not
/// drawn to the empty corners. Any other board stays whole.
fn crop(game: &Go, stones: BoardSet, region: BoardSet) -> Result<(Arc<Graph>, Vec<Point>)> {
    let graph = game.graph();
    let Some((width, height)) = graph.grid.filter(|_| graph.seams.is_empty()) else {
        return Ok((
            game.board.graph.clone(),
            Vec::from_iter(0..graph.points().end),
        ));
    };
    let kept = within(graph, stones, MARGIN) | region;
    let span = |coordinate: &dyn Fn(usize) -> usize, length: usize| {
        let all = || kept.points().map(|at| coordinate(usize::from(at - 1)));
        let (first, end) = (all().min().unwrap_or(0), all().max().unwrap_or(0) + 1);
        // A real edge that is this near matters to the fight.
        (if first <= 1 { 0 } else { first })..(if end + 1 >= length { length } else { end })
    };
    let columns = span(&|index| index % width, width);
    let rows = span(&|index| index / width, height);
    let small = Graph::plain_grid((columns.len(), rows.len()))?;
    let points = rows.flat_map(|row| {
        columns
            .clone()
            .map(move |column| (1 + row * width + column) as Point)
    });
    Ok((
        Arc::new(small),
        std::iter::once(NOWHERE).chain(points).collect(),
    ))
}

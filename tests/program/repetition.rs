//! Proofs in the games with a draw by repetition, against a plain retrograde analysis.

use std::collections::HashMap;

use anyply::Engine;
use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::{best_move, reply, run};

fn race(blocks: u32, maze: &str) -> String {
    let data = URL_SAFE_NO_PAD.encode(maze);
    format!("mazerace:blocks={blocks},data={data}")
}

/// Every position of a game, the start first, as its moves and the positions that they lead to.
struct Graph(Vec<Vec<(String, usize)>>);

impl Graph {
    fn of(spec: &str) -> Self {
        let mut engine = Engine::open(spec).unwrap();
        let mut fens = vec![engine.fen()];
        let (mut numbers, mut moves) = (HashMap::from([(engine.fen(), 0)]), Vec::new());
        while let Some(fen) = fens.get(moves.len()) {
            engine.set_position(&format!("fen {fen}")).unwrap();
            let names = engine.legal_moves().into_iter();
            moves.push(Vec::from_iter(names.map(|name| {
                engine.play(&name).unwrap();
                let number = *numbers.entry(engine.fen()).or_insert_with(|| {
                    fens.push(engine.fen());
                    fens.len() - 1
                });
                engine.undo().unwrap();
                (name, number)
            })));
        }
        Self(moves)
    }

    /// The plies to the end of each position that is no draw, odd for a win of the side to move.
    /// Going to a position that has been `seen` twice draws.
    fn plies(&self, seen: &[u32]) -> Vec<Option<u32>> {
        let mut plies = vec![None; self.0.len()];
        for round in 0.. {
            let parity = |(_, next): &(String, usize)| plies[*next].map(|plies: u32| plies % 2);
            let decided = Vec::from_iter((0..plies.len()).filter(|&at| {
                let mut parities = self.0[at].iter().map(parity);
                plies[at].is_none()
                    && seen[at] < 2
                    && match round % 2 {
                        0 => parities.all(|parity| parity == Some(1)),
                        _ => parities.any(|parity| parity == Some(0)),
                    }
            }));
            if decided.is_empty() {
                break;
            }
            decided.iter().for_each(|&at| plies[at] = Some(round));
        }
        plies
    }

    /// The positions along `line`.
    fn path(&self, line: &[usize]) -> Vec<usize> {
        let step = |at: &mut usize, &choice: &usize| {
            *at = self.0[*at][choice].1;
            Some(*at)
        };
        Vec::from_iter([0].into_iter().chain(line.iter().scan(0, step)))
    }

    /// Takes back some of `line`, and goes on with moves that like to return, but end no game.
    fn wander(&self, line: &mut Vec<usize>, random: &mut Xoshiro256PlusPlus) {
        let most = if random.random_bool(0.1) {
            line.len()
        } else {
            line.len().min(6)
        };
        line.truncate(line.len() - random.random_range(0..=most));
        for _ in 0..random.random_range(0..8) {
            let path = self.path(line);
            let moves = &self.0[path[line.len()]];
            let visits = |at: usize| path.iter().filter(|&&earlier| earlier == at).count();
            let weight = |&choice: &usize| {
                let next = moves[choice].1;
                let leads_back = self.0[next].iter().any(|&(_, after)| visits(after) > 0);
                match visits(next) {
                    _ if self.0[next].is_empty() => 0,
                    0 if leads_back => 15,
                    0 if moves[choice].0.len() <= 2 => 6,
                    0 => 1,
                    1 => 30,
                    _ => 0,
                }
            };
            let choices = Vec::from_iter(0..moves.len());
            line.extend(choices.choose_weighted(random, weight).ok());
        }
    }
}

/// For the mover of a move to a position that ends after so many `plies`.
fn value(plies: Option<u32>) -> i32 {
    plies.map_or(0, |plies| if plies % 2 == 0 { 1 } else { -1 })
}

/// One process answers `go` in many lines of play. Gives how many of those the past changed.
fn check(spec: &str, graph: &Graph, go: &str, seed: u64) -> usize {
    let (mut random, mut line) = (Xoshiro256PlusPlus::seed_from_u64(seed), Vec::new());
    let (mut script, mut cases) = ("ugi\n".to_owned(), Vec::new());
    for _ in 0..150 {
        graph.wander(&mut line, &mut random);
        let path = graph.path(&line);
        let names = (path.iter().zip(&line)).map(|(&at, &choice)| graph.0[at][choice].0.as_str());
        let position = format!(
            "position startpos moves {}",
            Vec::from_iter(names).join(" ")
        );
        script += &format!("{position}\n{go}\n");
        cases.push((position, path));
    }
    let answers = reply(spec, &script);
    let mut lines = answers.lines();
    let (timeless, mut changed) = (graph.plies(&vec![0; graph.0.len()]), 0);
    for (position, path) in cases {
        let mut seen = vec![0; graph.0.len()];
        path.iter().for_each(|&at| seen[at] += 1);
        let (plies, moves) = (graph.plies(&seen), &graph.0[path[path.len() - 1]]);
        let after = |name: &str| plies[moves.iter().find(|(known, _)| known == name).unwrap().1];
        let best = moves.iter().map(|(name, _)| value(after(name))).max();
        changed += usize::from(
            moves
                .iter()
                .any(|&(_, at)| value(plies[at]) != value(timeless[at])),
        );
        let mut proofs = 0;
        for line in lines.by_ref() {
            let context = format!("{spec}: {position}: {go}: {line}");
            match Vec::from_iter(line.split(' '))[..] {
                [
                    "info",
                    "depth",
                    _,
                    _,
                    _,
                    _,
                    _,
                    "score",
                    "mate",
                    claimed,
                    ref rest @ ..,
                ] => {
                    let (claimed, name) = (claimed.parse::<i32>().unwrap(), rest[9]);
                    assert_eq!(claimed.signum(), value(after(name)), "{context}");
                    assert!(after(name) < Some(claimed.unsigned_abs()), "{context}");
                }
                ["info", "string", "solved", name, score] => {
                    assert_eq!(score.parse(), Ok(value(after(name))), "{context}");
                    proofs += 1;
                }
                ["bestmove", name] => {
                    assert_eq!(Some(value(after(name))), best, "{context}");
                    assert!(proofs > 0 || !go.contains("solve"), "{context}");
                    break;
                }
                _ => {}
            }
        }
    }
    changed
}

#[test]
fn every_proof_is_true_and_a_deep_search_keeps_the_value_whatever_came_before() {
    let specs = [
        "quoridor:size=3x5,walls=0".to_owned(),
        "quoridor:size=5,walls=0".to_owned(),
        "quoridor:size=3x4,walls=1".to_owned(),
        "quoridor:size=4,walls=0,jumps=false".to_owned(),
        race(3, ".ABC."),
        race(1, "B..\n.A.\n..C"),
        race(0, "A...\n.XX.\nC..B"),
        race(2, "A..X\n.X..\n.C.B"),
    ];
    let searches = [
        "go depth 40",
        "go solve",
        "go nodes 30000",
        "setoption name MultiPV value 3\ngo depth 30",
        "setoption name MultiPV value 3\ngo solve",
    ];
    let (mut changed, mut seed) = (0, 0);
    for spec in specs {
        let graph = Graph::of(&spec);
        for go in searches {
            seed += 1;
            changed += check(&spec, &graph, go, seed);
        }
    }
    assert!(changed > 100, "{changed}");
}

#[test]
fn a_position_seen_once_is_no_draw() {
    let script = "position startpos moves c2 d5 c3 d4 d3 e4 d2 e5\ngo depth 20\n";
    let best = best_move("quoridor:size=5,walls=0", script);
    assert!(["d3", "c2"].contains(&best.as_str()), "{best}");
    let script = "position startpos moves e w\ngo nodes 20000\n";
    assert_eq!(best_move(&race(1, "B..\n.A.\n..C"), script), "w");
}

#[test]
fn a_proof_from_another_line_is_not_trusted_where_it_would_now_draw() {
    let script = "position startpos moves c1 b4 c2 b3 c3 c4 c2\ngo nodes 5000\nisready\nfen\n\
        position startpos moves c1 b4 c2 b3 c3 c4 b3 c3 b4 c4 b3 c3 a3 c4 a4 c3 a3 b3 c3 c4 c2\n\
        go nodes 200000\n";
    let reply = reply("quoridor:size=3x5,walls=0", script);
    let (before, after) = reply.split_once("\nfen ").unwrap();
    assert!(before.contains("score mate -"), "{before}");
    assert!(
        !after.contains("mate") && after.contains(" 0\nbestmove"),
        "{after}"
    );
}

#[test]
fn tiny_races_are_solved() {
    let solved = |game: &str, line| run(&["solve", "--game", game], line).stdout;
    assert_eq!(solved(&race(3, ".ABC."), "w e"), "w e 1\n");
    let graph = Graph::of("mazerace:blocks=0");
    let (mut at, mut seen) = (0, vec![0; graph.0.len()]);
    seen[at] += 1;
    for name in ["e", "w", "w", "e"] {
        at = graph.0[at]
            .iter()
            .find(|(known, _)| known == name)
            .unwrap()
            .1;
        seen[at] += 1;
    }
    let plies = graph.plies(&seen);
    let best = graph.0[at]
        .iter()
        .map(|&(_, next)| value(plies[next]))
        .max();
    let expected = format!("e w w e {}\n", best.unwrap());
    assert_eq!(solved("mazerace:blocks=0", "e w w e"), expected);
}

//! Play below full strength, and in lost races.

use crate::support::{best_move, reply, run};

/// The moves of a game that engines of one level play alone.
fn game(spec: &str, level: u32, seed: u32) -> Vec<String> {
    let line =
        format!("play {spec} --first auto --skill {level} --seed {seed} --nodes 3000 --hash 1");
    let run = run(&Vec::from_iter(line.split(' ')), "");
    let last = run.stdout.lines().last().expect(&run.stderr);
    assert!(
        last.ends_with(" wins.") || last == "The goal is reached.",
        "{line}: {last}"
    );
    let moves = run
        .stdout
        .lines()
        .filter_map(|line| line.split_once(" plays "));
    moves.map(|(_, name)| name.replace('.', "")).collect()
}

#[test]
fn weak_levels_walk_forward_and_finish() {
    for (level, seed) in [0, 5, 11].into_iter().zip(1..) {
        let race = game("quoridor:walls=0", level, seed);
        assert!(race.len() <= 16, "{race:?}");
        let walls = game("quoridor", level, seed);
        assert!(walls.iter().any(|name| name.len() == 3), "{walls:?}");
        game("mazerace", level, seed);
    }
}

#[test]
fn a_weak_explorer_strays_but_never_dithers() {
    let walks = Vec::from_iter((1..=6).map(|seed| game("maze", 5, seed).concat()));
    assert!(walks.iter().any(|walk| walk.len() > 23), "{walks:?}");
    for dithering in ["ewe", "wew", "nsn", "sns"] {
        assert!(!walks.join(" ").contains(dithering), "{walks:?}");
    }
}

#[test]
fn a_lost_game_is_played_towards_the_goal_at_every_level() {
    for level in [0, 5, 15, 20] {
        for (hands, limit) in [("0 0", "nodes 5000"), ("0 3", "depth 4")] {
            let script = format!(
                "setoption name Skill Level value {level}\n\
                 position fen - / - / a4 i3 / {hands} / 1\ngo {limit}"
            );
            assert_eq!(best_move("quoridor", &script), "a5", "{script}");
        }
    }
}

#[test]
fn uci_elo_chooses_a_level_only_with_limit_strength() {
    let nodes = |options: &[(&str, &str)]| {
        let set = |(name, value): &(&str, &str)| format!("setoption name {name} value {value}\n");
        let script = String::from_iter(options.iter().map(set)) + "go nodes 5000";
        let reply = reply("hexreversi", &script);
        let last = reply.rsplit_once(" nodes ").unwrap().1;
        last.split(' ').next().unwrap().to_owned()
    };
    let (full, weakest) = (nodes(&[]), nodes(&[("Skill Level", "0")]));
    let limited = ("UCI_LimitStrength", "true");
    assert_ne!(full, weakest);
    assert_eq!(nodes(&[("UCI_Elo", "800")]), full);
    assert_eq!(nodes(&[("UCI_Elo", "800"), limited]), weakest);
    assert_eq!(
        nodes(&[limited, ("UCI_Elo", "5000"), ("Skill Level", "0")]),
        full
    );
}

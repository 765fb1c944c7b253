use serde_json::{Value, json};

use crate::support::{best_move, reply, run};

const LAB: &str = include_str!("../../src/games/maze/lab.txt");
const MAP: &str = "type octile\nheight 3\nwidth 4\nmap\n....\n.T@.\n....\n";
const MOUSE: &str = "\
o---o---o---o
| G   G |   |
o---o   o   o
| S         |
o---o---o---o
";
/// Two ways round one wall, with the robots as far from the goal as each other.
const RING: &str = "A....\n.XXX.\n.XXX.\n..B..\nXX.XX\n....C\n";

fn tool(arguments: &str, input: impl AsRef<[u8]>) -> String {
    let run = run(
        &Vec::from_iter(["maze"].into_iter().chain(arguments.split(' '))),
        input,
    );
    assert_eq!(run.status, 0, "{arguments}: {}", run.stderr);
    run.stdout
}

fn report(arguments: &str, input: impl AsRef<[u8]>) -> Value {
    serde_json::from_str(&tool(&format!("{arguments} --json"), input)).unwrap()
}

fn assert_refused(arguments: &str, input: &str, complaint: &str) {
    let run = run(
        &Vec::from_iter(["maze"].into_iter().chain(arguments.split(' '))),
        input,
    );
    assert_eq!((run.status, run.stdout.as_str()), (1, ""), "{input}");
    assert!(run.stderr.contains(complaint), "{input}\n{}", run.stderr);
}

/// The spec of `game` on a maze; `game` ends in `:` or `,`.
fn on(game: &str, maze: &str) -> String {
    use base64::Engine;
    format!(
        "{game}data={}",
        base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(maze)
    )
}

#[test]
fn the_built_in_maze_is_shown_with_stars_and_dots() {
    let picture = LAB.replace('X', "*").replace([' ', 'A', 'B'], ".");
    let expected = format!("{picture}start(A) row 8 col 4\nend(B) row 1 col 16\n");
    assert_eq!(tool("show", ""), expected);
    assert_eq!(tool("show", LAB), expected);
}

#[test]
fn the_built_in_maze_takes_23_steps_by_route_by_go_and_by_remembering() {
    let drawing = tool("route", "");
    assert!(drawing.starts_with("length 23\n"));
    assert_eq!(drawing.matches('.').count(), 22);
    let routed = report("route", "");
    assert_eq!(
        [&routed["length"], &routed["route"][0], &routed["route"][23]],
        [&json!(23), &json!([8, 4]), &json!([1, 16])]
    );

    let answer = reply("maze", "go\n");
    let (head, rest) = answer.split_once(" pv ").unwrap();
    let (route, tail) = rest.split_once('\n').unwrap();
    assert!(head.contains("score mate 23 "), "{head}");
    assert_eq!(
        (route.split(' ').count(), tail),
        (23, "info string solved e 23\nbestmove e\n")
    );
    let script = format!("position startpos moves {route}\nquery result\ngo\n");
    assert_eq!(reply("maze", &script), "response p1win\nbestmove 0000\n");

    assert!(tool("explore --robot remembering", "").contains("shortest route of 23 steps"));
}

#[test]
fn other_ways_of_writing_a_picture_give_the_same_maze() {
    let utf16 = format!("\u{feff}{LAB}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        LAB.to_lowercase(),
        LAB.replace('X', "#").replace(' ', "."),
        LAB.replace('X', "*").replace('\n', "  \r\n"),
        format!("\n{LAB}\nAnything may follow an empty line."),
        format!("10\n20\n8\n4\n{LAB}"),
        format!("10\n20\n8\n4\n{}", LAB.replace('A', " ")),
    ];
    let expected = tool("show", LAB);
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(tool("show", bytes), expected);
    }
}

#[test]
fn short_rows_are_padded_with_wall_and_spaces_within_the_width_are_open() {
    assert_eq!(
        report("show", "AXB     \n  \n.\n")["rows"],
        json!([".*.", "..*", ".**"])
    );
    assert_eq!(
        report("route", "AXB\n  \n"),
        json!({ "length": null, "route": null })
    );
    assert_eq!(report("route", "AXB\n   \n")["length"], 4);
    assert_eq!(tool("route", "AXB"), "no route\nAXB\n");
}

#[test]
fn from_and_to_set_or_override_the_ends() {
    assert_eq!(report("route --to 0,2", "1\n3\n0\n0\n...\n")["length"], 2);
    assert_eq!(report("route --from r1c16 --to 1,16", LAB)["length"], 0);
    assert_eq!(report("route --from 0,0 --to 2,3", MAP)["length"], 5);
    assert_refused(
        "route --from 0,0",
        LAB,
        "--from: row 0 col 0 is inside a wall",
    );
    assert_refused("route --to 10,0", LAB, "outside the maze");
    assert_refused("route --from 0,0", MAP, "no goal (B); give one with --to");
}

#[test]
fn a_diagonal_costs_the_root_of_two_and_cuts_no_corner() {
    assert!(tool("route --diagonals", "A..\n..B").starts_with("length 2.41421356\n"));
    assert_eq!(
        report("route --game maze:diagonals=true", "A.\nXB")["length"],
        2
    );
    assert_eq!(
        reply(&on("maze:diagonals=true,", "..X\n.A.\nB.."), "legal\n"),
        "legal n e s w se sw nw\n"
    );
}

#[test]
fn micromouse_lengths_count_cells() {
    for text in [MOUSE.to_owned(), MOUSE.replace('o', "+")] {
        assert_eq!(
            report("route", text),
            json!({ "length": 2, "route": [[1, 0], [1, 1], [0, 1]] })
        );
    }
    let column = "0 0 0 1 1 1\n0 1 0 1 0 1\n0 2 0 1 0 1\n0 3 0 1 0 1\n0 4 1 1 0 1\n";
    assert_eq!(
        report("route", column)["route"],
        json!([[4, 0], [3, 0], [2, 0]])
    );
}

#[test]
fn faults_are_named_with_their_line_and_column() {
    for (text, complaint) in [
        ("XXX\nA?B", "line 2, column 2: stray character '?'"),
        (
            "A\u{200b}B",
            "line 1, column 2: stray character '\\u{200b}'",
        ),
        ("A.B\n..a", "line 2, column 3: a second A"),
        (
            "2\n3\n0\n0\nA.B",
            "line 1, column 1: the header gives the height as 2",
        ),
        (
            "1\n 4\n0\n0\nA.B",
            "line 2, column 2: the header gives the width as 4",
        ),
        (
            "1\n3\n0\n1\nA.B",
            "line 4, column 1: the header gives the start column as 1",
        ),
        (
            "1\n3\n0\n1\n.XB",
            "line 3, column 1: the start at row 0 col 1 is inside a wall",
        ),
        (
            &MAP.replace("height 3", "height 9"),
            "line 2, column 8: the header",
        ),
        (&MAP.replace(".T@.", ".T@"), "line 6, column 4: the header"),
        (&MAP.replace('@', "!"), "line 6, column 3: stray"),
        (&MOUSE.replacen('G', "S", 1), "line 4, column 3: a second S"),
        (
            &MOUSE.replace("G |", "  G"),
            "line 2, column 9: this end is inside a wall",
        ),
        (
            "0 0 1 0 1 1\n1 0 1 1 1 1",
            "line 2, column 11: the cell beyond disagrees",
        ),
        ("0 0 1 1 1 1\n1 1 1 1 1 1", "no line lists cell 0 1"),
        ("\n \n", "empty"),
    ] {
        assert_refused("show", text, complaint);
    }
}

#[test]
fn mazes_beyond_the_limit_are_refused() {
    let ragged = format!("{}{}", "X".repeat(20_000), "\nX".repeat(20_000));
    assert_refused("show", &ragged, "over the limit of 134217728 cells");
    assert_refused("generate --size 4000000000", "", "over the limit");
    let run = run(
        &["--game", &on("mazerace:", &format!("A{}B", ".".repeat(63)))],
        "",
    );
    assert!(run.status == 1 && run.stderr.contains("at most 64x64"));
}

#[test]
fn a_scenario_finds_its_map_and_goes_on_after_a_wrong_line() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my room.map"), MAP).unwrap();
    let problem = |rest: &str| format!("0\tmaps/my room.map\t4\t3\t{}\n", rest.replace(' ', "\t"));
    let problems = [
        "0 0 3 2 5",
        "0 0 3 0 3.41421",
        "1 1 0 0 2",
        "0 0 x 0 1",
        "0 0 0 2 2.00",
    ];
    let file = folder.path().join("room.scen");
    std::fs::write(
        &file,
        format!("version 1\n{}", problems.map(problem).concat()),
    )
    .unwrap();
    let run = run(&["maze", "scen", file.to_str().unwrap()], "");
    assert!(
        run.status == 1 && run.stdout.starts_with("2 of 5 lengths are right"),
        "{}",
        run.stdout
    );
    for complaint in [
        "line 3: found length 3,",
        "line 4: the start",
        "line 5, column 28",
    ] {
        assert!(run.stderr.contains(complaint), "{}", run.stderr);
    }
}

#[test]
fn generated_mazes_follow_their_seed_and_can_be_read() {
    let maze = tool("generate --size 31x15 --seed 7", "");
    assert_eq!(maze, tool("generate --size 31x15 --seed 7", ""));
    assert_ne!(maze, tool("generate --size 31x15 --seed 8", ""));
    assert_eq!(report("show", maze)["goals"], json!([[13, 29]]));
    assert_eq!(
        report("route", tool("generate --size 101 --loops 100", ""))["length"],
        196
    );
}

#[test]
fn the_svg_has_the_route_as_one_line() {
    let svg = tool("route --svg", "A.\nXB");
    assert!(svg.starts_with("<svg ") && svg.ends_with("</svg>\n"));
    assert!(
        svg.contains(r#"points="0,0 1,0 1,1 ""#) && svg.contains("M0 1h1v1h-1z"),
        "{svg}"
    );
}

#[test]
fn the_forgetful_robot_reports_its_rut() {
    assert_eq!(
        tool("explore --robot forgetful", "BA.."),
        "forgetful: 3 steps taken, 3 cells seen, stuck in a rut\n  rut of 2 steps from r0c2: e w\n"
    );
}

#[test]
fn a_run_that_the_limit_ended_claims_no_shortest_route() {
    let empty = tool("generate --size 31 --loops 100", "");
    let cut = report("explore --limit 5000", &empty);
    assert_eq!(
        [&cut["steps"], &cut["ending"], &cut["shortest"]],
        [&json!(5000), &json!("limit"), &json!(false)]
    );
    let text = tool("explore --limit 5000", &empty);
    assert!(
        text.contains("step limit") && !text.contains("shortest"),
        "{text}"
    );
    let whole = report("explore", &empty);
    assert_eq!(
        [&whole["length"], &whole["shortest"]],
        [&json!(56), &json!(true)]
    );
}

#[test]
fn robots_side_by_side_take_turns_in_the_stream_of_steps() {
    let stream = tool(
        "explore --robot remembering --robot flood-fill --steps",
        "A.B",
    );
    let lines = Vec::from_iter(
        stream
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap()),
    );
    assert_eq!(lines.len(), 4 + 2 + 2);
    assert_eq!(
        lines[2],
        json!({ "robot": "remembering", "move": "e", "to": [0, 2], "mark": 2 })
    );
    assert_eq!(
        lines[3],
        json!({ "robot": "flood-fill", "move": "e", "to": [0, 2], "mark": 0 })
    );
}

#[test]
fn the_explorer_scores_every_move_and_says_when_there_is_no_route() {
    let solved = |maze: &str, input| {
        run(
            &["solve", "--all-moves", "--game", &on("maze:", maze)],
            input,
        )
        .stdout
    };
    assert_eq!(
        solved(".A.B", "startpos\ne e\nr0c0"),
        "startpos 2 e:2 w:4\ne e 0\nr0c0 3 e:3\n"
    );
    assert_eq!(solved(".AXB", "startpos"), "startpos -1 w:-1\n");
    assert_eq!(solved("AXB", "startpos"), "startpos -1\n");
    assert!(reply(&on("maze:", ".AXB"), "go depth 1\n").ends_with("solved w -1\nbestmove 0000\n"));
    assert!(
        reply(&on("maze:", ".A.B"), "go perft 3\n").ends_with("e: 2\nw: 2\nNodes searched: 4\n")
    );
}

#[test]
fn an_explorer_that_runs_out_of_nodes_claims_nothing() {
    let game = on("maze:", &tool("generate --size 121", ""));
    let (hurried, whole) = (reply(&game, "go nodes 1\n"), reply(&game, "go solve\n"));
    assert!(
        hurried.contains("score cp -") && !hurried.contains("solved"),
        "{hurried}"
    );
    assert!(whole.contains("score mate "), "{whole}");
}

#[test]
fn a_block_must_leave_both_robots_a_route() {
    let game = on("mazerace:blocks=1,", "A.B.C\nX...X\n");
    let script = "legal\nposition startpos moves r1c2 w\nfen\nlegal\n";
    assert_eq!(
        reply(&game, script),
        "legal e r1c1 r1c2 r1c3\nfen r0c0/r0c3 r1c2 0/1 a\nlegal e\n"
    );
    for (block, reason) in [
        ("r0c3", "without a route"),
        ("r0c2", "goal"),
        ("r0c4", "taken"),
        ("pass", "no other move"),
    ] {
        let run = run(
            &["--game", &game],
            format!("position startpos moves {block}\n"),
        );
        assert!(
            run.status == 1 && run.stdout.contains(reason),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn a_robot_with_no_move_passes_and_the_third_occurrence_draws() {
    let game = on("mazerace:blocks=0,", "AC..B");
    assert_eq!(reply(&game, "legal\n"), "legal pass\n");
    let result = |moves: &str| {
        reply(
            &game,
            &format!("position startpos moves {moves}\nquery result\n"),
        )
    };
    assert_eq!(result("pass e e e w w e e w"), "response none\n");
    assert_eq!(result("pass e e e w w e e w w"), "response draw\n");
    assert_eq!(result("pass e e e e e"), "response p2win\n");
}

#[test]
fn the_second_robot_starts_as_far_from_the_goal_and_far_from_the_first() {
    assert_eq!(
        reply(&on("mazerace:", "A..B......"), "fen\n"),
        "fen r0c0/r0c6 - 3/3 a\n"
    );
}

#[test]
fn the_search_finds_the_block_that_wins_and_classic_only_runs() {
    let (game, position) = (on("mazerace:", RING), "position fen r2c0/r5c4 - 0/1 c\n");
    let block = best_move(&game, &format!("{position}go depth 4\n"));
    assert!(["r3c0", "r3c1"].contains(&block.as_str()), "{block}");
    let classic = format!("setoption name Strategy value classic\n{position}go depth 4\n");
    assert_eq!(best_move(&game, &classic), "w");
}

#[test]
fn auto_wins_a_lost_race_against_a_rival_that_only_runs() {
    let game = on(
        "mazerace:blocks=1,",
        &tool("generate --size 9 --loops 30 --goal middle --seed 8", ""),
    );
    let engines = "match --engine name=auto --engine name=classic option.Strategy=classic";
    let arguments =
        format!("{engines} --each nodes=5000 --rounds 1 --openings plies=0 --json --game {game}");
    let report: Value =
        serde_json::from_str(&run(&Vec::from_iter(arguments.split(' ')), "").stdout).unwrap();
    assert_eq!(
        [&report["engines"][0]["name"], &report["engines"][0]["wins"]],
        [&json!("auto"), &json!(2)]
    );
}

#[test]
fn the_stations_of_a_warehouse_are_open_cells() {
    let map = include_str!("../data/cases/map-stations.map");
    assert_eq!(report("route --from 0,0 --to 2,0", map)["length"], 10);
}

#[test]
fn non_breaking_and_other_spaces_are_spaces() {
    for maze in [LAB, MOUSE, MAP] {
        for space in ["\u{a0}", "\u{2007}", "\u{202f}", "\u{2002}"] {
            assert_eq!(tool("show", maze.replace(' ', space)), tool("show", maze));
        }
    }
    let race = |maze: &str| reply(&on("mazerace:", maze), "legal");
    assert_eq!(race(&LAB.replace(' ', "\u{a0}")), race(LAB));
}

#[test]
fn a_weak_level_blocks_a_way_round_and_never_a_dead_end() {
    // Below C's route, r1c2 and the room at r1c4 are dead ends, and a loop begins at r1c7.
    let maze = "C..........B\nXX.X.XX.X.X.\nXXXX..X...X.\nXXXX..XXXXX.\nXXXXXXXXXXXA\n";
    let script = |seed| format!("setoption name Seed value {seed}\ngo nodes 500\n");
    for level in [0, 5, 10, 12, 15] {
        let script = format!(
            "setoption name Skill Level value {level}\n{}",
            String::from_iter((0..150).map(script))
        );
        let answers = reply(&on("mazerace:", maze), &script);
        let played = |cell: &str| answers.contains(&format!("bestmove {cell}"));
        assert!(
            level > 10 || played("r1c7") || played("r1c9"),
            "level {level}"
        );
        let dead_ends = ["r1c2", "r1c4", "r2c4", "r2c5", "r3c4", "r3c5"];
        assert!(!dead_ends.into_iter().any(played), "level {level}");
    }
}

//! `anyply solve` on long lists, on records, and on problems of life and death.

use serde_json::{Value, json};

use crate::records::{output, run_in, scratch};
use crate::support::{Conversation, reply, run};

const STRAIGHT_THREE: &str =
    "(;GM[1]FF[4]SZ[19]PL[B]AB[ea][eb][ac][bc][cc][dc][ec]AW[da][ab][bb][cb][db])";
const BULKY_FIVE: &str =
    "(;GM[1]FF[4]SZ[19]PL[B]AB[ea][eb][dc][ec][ad][bd][cd][dd]AW[da][cb][db][ac][bc][cc])";
/// Black kills in the upper left corner at b9, and lives in the lower right one at h1.
const TWO_PROBLEMS: &str = "3ox4/oooox4/xxxxx4/9/9/9/4ooooo/4oxxxx/4ox3 x";

fn objects(text: &str) -> Vec<Value> {
    let parse = |line| serde_json::from_str(line).unwrap();
    text.lines().map(parse).collect()
}

fn solve_record(name: &str, text: &str, flags: &str) -> String {
    let (_folder, path) = scratch();
    std::fs::write(format!("{path}{name}"), text).unwrap();
    output(&path, &format!("solve @{name} {flags}"), "").replace(&path, "")
}

/// The move, the result and whether it is proven.
fn gist(answer: &Value) -> String {
    format!(
        "{} {} {}",
        answer["best"], answer["result"], answer["proven"]
    )
    .replace('"', "")
}

fn life(game: &str, fen: &str, words: &str) -> Value {
    let reply = reply(
        game,
        &format!("position fen {fen}\nlife nodes 2000 {words}"),
    );
    objects(reply.strip_prefix("life ").unwrap()).remove(0)
}

#[test]
fn a_limit_gives_a_guess_that_is_marked_as_unproven() {
    let lines = "startpos\n112233";
    let flags = "solve --no-book --movetime 300";
    let text = output("", flags, lines);
    let (guess, proof) = text.split_once('\n').unwrap();
    let guessed = guess.strip_prefix("startpos unproven ").unwrap();
    assert!(guessed.len() == 1 && "abcdefg".contains(guessed), "{text}");
    assert_eq!(proof, "112233 18\n");

    let flags = "solve --no-book --nodes 20000 --json";
    let [open, won] = &objects(&output("", flags, lines))[..] else {
        panic!()
    };
    assert_eq!(
        (&open["proven"], &open["score"]),
        (&json!(false), &Value::Null)
    );
    assert!(open["best"].is_string() && open["chances"].is_number());
    assert_eq!((&won["proven"], &won["best"]), (&json!(true), &json!("d")));

    let all = output("", "solve --no-book --nodes 20000 --all-moves", "112233");
    assert!(
        all.starts_with("112233 18 d:18 ") && all.contains(":?"),
        "{all}"
    );
    let checked = run_in("", "solve --no-book --nodes 100 --check", "4453 -2");
    assert!(checked.status == 1 && checked.stderr.contains("unproven"));
}

#[test]
fn json_has_one_line_for_each_position_even_a_bad_one() {
    let run = run(
        &["solve", "--json", "--check"],
        b"112233 18\n\n1111111 0\n112233 17\n4\x004 1\n4455 18",
    );
    let answers = objects(&run.stdout);
    let seen = answers.iter().map(|answer| {
        (
            answer["line"].as_u64().unwrap(),
            answer["score"].is_number(),
            answer["error"].is_string(),
        )
    });
    assert_eq!(
        Vec::from_iter(seen),
        [
            (1, true, false),
            (3, false, true),
            (4, true, true),
            (5, false, true),
            (6, true, false)
        ]
    );
    assert_eq!(run.status, 1);
}

#[test]
fn a_problem_is_solved_where_its_record_sets_it_up() {
    for problem in [STRAIGHT_THREE, BULKY_FIVE] {
        let with_solution = problem.replace(')', ";B[ba];W[aa])");
        for text in [problem, &with_solution] {
            let answer = objects(&solve_record("a.sgf", text, "--nodes 2000 --json")).remove(0);
            assert_eq!(gist(&answer), "b19 kill true", "{text}");
        }
    }
    let both = format!(
        "{STRAIGHT_THREE}{}",
        STRAIGHT_THREE.replace("PL[B]", "PL[W]")
    );
    let stones = "for white d19,a18,b18,c18,d18 if e19,e18,a17,b17,c17,d17,e17 live";
    assert_eq!(
        solve_record("nameless", &both, "--nodes 2000"),
        format!("nameless:1 b19 kill proven {stones}\nnameless:2 b19 live proven {stones}\n")
    );
    let spoiled = STRAIGHT_THREE.replace(')', ";B[ca])");
    let after = solve_record("a.sgf", &spoiled, "--nodes 2000 --move 1");
    assert!(after.starts_with("a.sgf b19 live proven"), "{after}");
}

#[test]
fn a_record_of_another_game_gets_its_exact_score() {
    let record = "[Game \"connect4\"]\n1. d d 2. e e *";
    assert_eq!(solve_record("a.pgn", record, "--cold"), "a.pgn 18\n");
    assert_eq!(solve_record("a.pgn", record, "--move 0"), "a.pgn 1\n");
}

#[test]
fn ko_and_seki_are_told_from_life_and_death() {
    let rest = "9/9/9/9";
    for (corner, mover, expected) in [
        // Neither side can fill a shared liberty.
        ("1xxx1ox2/oooooox2/xxxxxxx2/9/9", 'x', "seki true"),
        // With no outside liberty, an eye space of bent four in the corner is a ko.
        ("3ox4/1ooox4/ooxxx4/xxx6/9", 'x', "b9 ko true"),
        ("3ox4/1ooox4/ooxxx4/xxx6/9", 'o', "live true"),
        // Four in a row live whoever moves, and four in a square die.
        ("4ox3/ooooox3/xxxxxx3/9/9", 'x', "live true"),
        ("2ox5/2ox5/ooox5/xxxx5/9", 'o', "kill true"),
    ] {
        let answer = life("go:size=9", &format!("{corner}/{rest} {mover}"), "");
        assert!(gist(&answer).ends_with(expected), "{corner}: {answer}");
        assert_eq!(answer["owner"], "white", "{corner}");
    }
}

#[test]
fn an_open_fight_gets_a_move_but_no_proof() {
    let answer = life("go:size=9", "9/9/9/3xo4/3ox4/9/9/9/9 x", "");
    assert_eq!(
        (&answer["proven"], &answer["wall"]),
        (&json!(false), &json!([]))
    );
    assert!(
        answer["region"]
            .as_array()
            .unwrap()
            .contains(&answer["best"])
    );
}

#[test]
fn a_region_chooses_among_the_problems_of_a_board() {
    let in_region = |region| gist(&life("go:size=9", TWO_PROBLEMS, region));
    assert_eq!(in_region("region a9:e7"), "b9 kill true");
    assert_eq!(in_region("region f1,g1 H1 j1 f2:j2"), "h1 live true");
    let listed = output(
        "",
        "solve go:size=9 --region j1:e3 --nodes 2000",
        TWO_PROBLEMS,
    );
    assert!(listed.contains(" x h1 live proven for black "), "{listed}");
}

#[test]
fn stop_ends_the_search_of_a_problem() {
    let mut engine = Conversation::start(&["--game", "go:size=9"]);
    engine.send("position startpos moves e5 d5\nlife movetime 100000000\nstop");
    let lines = engine.read_until("life ");
    assert!(lines[0].contains("\"proven\":false"), "{lines:?}");
}

#[test]
fn a_problem_that_cannot_be_posed_is_refused_with_the_cause() {
    let (_folder, path) = scratch();
    std::fs::write(format!("{path}a.sgf"), STRAIGHT_THREE).unwrap();
    for (command, input, cause) in [
        (
            "solve @a.sgf --region k10:l11",
            "",
            "the region holds no stone",
        ),
        ("solve @a.sgf --region a1:z9", "", "no point 'z9'"),
        ("solve @a.sgf --region ,", "", "at least one point"),
        ("solve @a.sgf --move 1", "", "no move 1"),
        (
            "solve @a.sgf --all-moves",
            "",
            "do not go with life and death",
        ),
        ("solve @a.sgf --check", "", "not a record"),
        ("solve --life", "4453", "need a game of Go"),
        ("solve --move 2", "4453", "needs a game record"),
        ("solve go --life", "startpos", "empty board"),
        ("--game go", "life region", "at least one point"),
        ("--game go", "life depth 3", "life cannot take 'depth'"),
        (
            "--game go",
            "life nodes many",
            "life nodes needs a whole number",
        ),
        ("--game othello", "life", "unknown command"),
    ] {
        let run = run_in(&path, command, input);
        let said = run.stdout + &run.stderr;
        assert!(run.status == 1 && said.contains(cause), "{command}: {said}");
    }
}

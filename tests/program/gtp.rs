use crate::support::{Conversation, run};

/// The reply to each line of `script`, without the empty line that ends it.
fn replies(game: &str, script: &str) -> Vec<String> {
    let run = run(
        &[
            "gtp", "--game", game, "--nodes", "600", "--seed", "1", "--hash", "4",
        ],
        script,
    );
    assert_eq!(run.status, 0, "{}", run.stderr);
    let replies = run.stdout.split_terminator("\n\n");
    replies.map(|reply| reply.trim_end().to_owned()).collect()
}

/// The last reply to a script in which every command must succeed.
fn last(game: &str, script: &str) -> String {
    let mut replies = replies(game, script);
    assert!(
        replies.iter().all(|reply| reply.starts_with('=')),
        "{replies:?}"
    );
    replies.pop().unwrap()[1..].trim().to_owned()
}

fn ask(engine: &mut Conversation, command: &str) -> String {
    engine.send(command);
    let mut lines = vec![engine.read_until("").concat()];
    while lines.last().is_some_and(|line| !line.is_empty()) {
        lines.extend(engine.read_until(""));
    }
    let reply = lines.join("\n");
    reply
        .strip_prefix('=')
        .unwrap_or_else(|| panic!("{command}: {reply}"))
        .trim()
        .to_owned()
}

fn record(text: &str) -> (tempfile::NamedTempFile, String) {
    let file = tempfile::Builder::new()
        .prefix("a game ")
        .tempfile()
        .unwrap();
    std::fs::write(&file, text).unwrap();
    let path = file.path().display().to_string();
    (file, path)
}

#[test]
fn ids_comments_and_errors_follow_the_standard() {
    let script = "7 protocol_version # why\r\n\n8\tknown_command\tplay\n9 dance\nboardsize 26\nundo\nkomi nan\nquit\nname";
    let replies = replies("go", script);
    assert_eq!(
        replies[..5],
        [
            "=7 2",
            "=8 true",
            "?9 unknown command",
            "? unacceptable size",
            "? cannot undo"
        ]
    );
    assert!(replies[5].starts_with("? komi cannot be"));
    assert_eq!(replies[6..], ["="]);
}

#[test]
fn no_command_panics_on_odd_arguments() {
    let commands = last("go", "list_commands");
    for game in [
        "go:size=3",
        "go:edges=a-b",
        "othello:size=4",
        "connect4:size=3x3",
    ] {
        let mut script = String::new();
        for command in commands
            .lines()
            .filter(|name| !["quit", "printsgf"].contains(name))
        {
            for arguments in [
                "",
                "é",
                "b",
                "w é9",
                "-1 -1 -1",
                "b 1e99 1",
                "99999999999999999999",
                "0 0",
            ] {
                script += &format!("{command} {arguments}\n");
            }
        }
        assert_eq!(
            replies(game, &script).len(),
            script.lines().count(),
            "{game}"
        );
    }
}

#[test]
fn a_colour_may_move_twice_and_play_on_after_two_passes() {
    let script = "boardsize 3\nplay b a1\nplay b pass\nplay w pass\nplay w C3\nplay w b3\nundo\nkomi 1\ngogui-rules_board";
    assert_eq!(last("go", script), "..O\n...\nX..");
}

#[test]
fn play_accepts_suicide_and_superko_but_not_a_plain_ko() {
    let suicide = "gogui-setup b a3 w a2 w b2 w c3\n";
    assert_eq!(last("go:size=3", &format!("{suicide}is_legal b b3")), "0");
    assert_eq!(
        last(
            "go:size=3",
            &format!("{suicide}play b b3\ngogui-rules_board")
        ),
        "..O\nOO.\n..."
    );
    let ko = "gogui-setup b b3 b a2 b b1 b c2 w c3 w d2 w c1\nplay w b2\n";
    assert!(replies("go:size=4", &format!("{ko}play b c2"))[2].starts_with("? illegal move"));
    last(
        "go:size=4",
        &format!("{ko}play b pass\nplay w pass\nplay b c2"),
    );
}

#[test]
fn boardsize_keeps_the_topology() {
    let script =
        "set_game Go\nboardsize 4\nclear_board\ngogui-setup w a1 b a2 b b1\ngogui-rules_board";
    assert_eq!(last("go:board=torus", script), "....\n....\nX...\nOX..");
    assert!(replies("go", script)[3].contains("no liberty"));
    assert_eq!(last("go:board=torus", "gogui-rules_game_id"), "Go variant");
    assert_eq!(last("go:size=9", "gogui-rules_game_id"), "Go");
}

#[test]
fn handicaps_are_placed_as_the_standard_says() {
    assert_eq!(last("go", "fixed_handicap 7"), "D4 Q16 D16 Q4 D10 Q10 K10");
    assert_eq!(
        last("go:size=9", "place_free_handicap 12")
            .split(' ')
            .count(),
        12
    );
    assert_eq!(
        last("go", "set_free_handicap a1 T19\ngogui-rules_side_to_move"),
        "white"
    );
    let script = "fixed_handicap 5\nset_free_handicap a1 A1\nplay b a1\nfixed_handicap 2";
    assert_eq!(
        replies("go:size=8", script),
        [
            "? invalid number of stones",
            "? bad vertex list",
            "=",
            "? board not empty"
        ]
    );
}

/// A wall on the b file with one dead white stone behind it.
const LOST_FOR_WHITE: &str = "gogui-setup b b1 b b2 b b3 b b4 b b5 b a2 b a4 b d1 b d2 b d3 b d4 b d5 b e2 b e4\n\
    play w c3\nplay b pass\nplay w pass\nplay b pass\nplay w pass\nplay b pass\n";

#[test]
fn the_score_leaves_out_dead_stones() {
    assert_eq!(
        last(
            "go:size=5",
            &format!("{LOST_FOR_WHITE}final_status_list dead")
        ),
        "C3"
    );
    assert_eq!(
        last(
            "go:size=5",
            &format!("{LOST_FOR_WHITE}komi 0.5\nfinal_score")
        ),
        "B+24.5"
    );
}

#[test]
fn a_hopeless_game_is_resigned_unless_it_is_to_be_cleaned_up() {
    let opening = "play b pass\nplay w pass\n".repeat(6) + "play b b2\nplay w d4\n";
    assert_eq!(
        last("go:size=5,komi=30", &format!("{opening}genmove b")),
        "resign"
    );
    assert_ne!(
        last(
            "go:size=5,komi=30",
            &format!("{opening}kgs-genmove_cleanup b")
        ),
        "resign"
    );
}

#[test]
fn a_clock_that_has_run_out_still_gets_a_move() {
    let run = run(
        &["gtp"],
        "time_settings 600 0 0\ntime_left b -1 0\ngenmove b\nmove_history",
    );
    assert!(run.stdout.contains("= black "), "{}", run.stdout);
}

#[test]
fn analysis_runs_until_any_input() {
    let mut engine = Conversation::start(&["gtp", "--game", "go:size=5", "--hash", "4"]);
    engine.send("3 lz-analyze w interval 5");
    assert_eq!(engine.read_until("info move ")[0], "=3");
    engine.send("");
    while !engine.read_until("").concat().is_empty() {}
    assert_eq!(ask(&mut engine, "gogui-rules_side_to_move"), "black");
}

/// The moves of each variation in a line of analysis.
fn variations(line: &str) -> Vec<Vec<&str>> {
    let is_move = |word: &&str| *word == "pass" || word.starts_with(char::is_uppercase);
    let lines = line.split(" pv ").skip(1);
    (lines.map(|rest| rest.split(' ').take_while(is_move).collect())).collect()
}

fn numbers_after(line: &str, key: &str) -> Vec<f64> {
    let words = line.split(' ').skip_while(|&word| word != key).skip(1);
    words.map_while(|word| word.parse().ok()).collect()
}

fn analysis(engine: &mut Conversation, command: &str) -> String {
    engine.send(command);
    let line = engine.read_until("info move ").pop().unwrap();
    engine.send("");
    while !engine.read_until("").concat().is_empty() {}
    line
}

#[test]
fn kata_analysis_is_for_the_side_to_move_and_has_the_owners() {
    let mut engine = Conversation::start(&["gtp", "--game", "go:size=5,komi=0.5", "--nodes", "50"]);
    ask(&mut engine, "play b C3");
    let line = analysis(
        &mut engine,
        "kata-analyze ownership true maxmoves 2 w rootInfo true 10",
    );
    let after = |key| numbers_after(&line, key);
    assert!(
        after("winrate")[0] < 0.3 && after("scoreLead")[0] < -3.0,
        "{line}"
    );
    assert!(
        after("ownership").len() == 25 && after("ownership")[12] < -0.5,
        "{line}"
    );
    assert!(
        variations(&line).len() <= 2 && line.contains(" rootInfo visits "),
        "{line}"
    );
    let played = ask(&mut engine, "kata-genmove_analyze w ownership true");
    assert!(
        played.contains(" ownership ") && played.contains("\nplay "),
        "{played}"
    );
    engine.send("kata-analyze owner true");
    assert!(engine.read_until("?")[0].contains("not 'owner'"));
}

#[test]
fn analysis_keeps_to_allow_and_avoid_at_every_depth() {
    let mut engine = Conversation::start(&["gtp", "--game", "go:size=5", "--nodes", "300"]);
    for command in [
        "lz-analyze b 10 allow b A1,E5 1 allow w A5 2 avoid b C3 9",
        "lz-analyze avoid b C3 9 allow w A5 2 interval 10 allow b A1,E5 1",
    ] {
        let line = analysis(&mut engine, command);
        for moves in variations(&line) {
            assert!(["A1", "E5"].contains(&moves[0]), "{line}");
            assert!(moves.get(1).is_none_or(|&reply| reply == "A5"), "{line}");
            assert!(
                moves.iter().take(9).step_by(2).all(|&own| own != "C3"),
                "{line}"
            );
        }
    }
    assert!(ask(&mut engine, "lz-genmove_analyze b").ends_with("play C3"));
    assert!(ask(&mut engine, "lz-genmove_analyze w allow w E1 1").ends_with("play E1"));
    engine.send("lz-analyze avoid b Z9 1");
    assert!(engine.read_until("?")[0].contains("no point 'Z9'"));
}

#[test]
fn othello_is_played_without_passes_as_quarry_does() {
    let mut engine = Conversation::start(&["gtp", "--nodes", "50", "--seed", "0", "--hash", "1"]);
    assert_eq!(ask(&mut engine, "list_games"), "Go\nOthello");
    for command in ["set_game Othello", "boardsize 8", "clear_board"] {
        ask(&mut engine, command);
    }
    // After these eight moves Black has none, so White moves again.
    for (ply, square) in "D3 C3 B3 B2 F5 A3 A1 C1".split(' ').enumerate() {
        ask(
            &mut engine,
            &format!("play {} {square}", ["b", "w"][ply % 2]),
        );
    }
    assert_eq!(ask(&mut engine, "gogui-rules_legal_moves"), "pass");
    assert_ne!(ask(&mut engine, "genmove w"), "pass");
    while !ask(&mut engine, "gogui-rules_legal_moves").is_empty() {
        let side = ask(&mut engine, "gogui-rules_side_to_move");
        ask(&mut engine, &format!("genmove {side}"));
    }
    assert_eq!(ask(&mut engine, "genmove b"), "pass");
    assert!(ask(&mut engine, "final_score").starts_with(['B', 'W', '0']));
}

#[test]
fn connect_four_is_played_as_gogui_does() {
    let start = "gogui-rules_board_size\nboardsize 9\nclear_board\nkomi 6.5\n";
    let game = "connect4:size=9x4";
    assert_eq!(last(game, &format!("{start}gogui-rules_board_size")), "9");
    let moves = format!("{start}play B J1\nplay W A1\nplay B J2\nplay W A2\nplay B J3\n");
    assert_eq!(
        last(game, &format!("{moves}gogui-rules_legal_moves")),
        "A3 B1 C1 D1 E1 F1 G1 H1 J4"
    );
    let won = format!("{moves}play W A3\ngenmove b\n");
    assert_eq!(
        last(game, &format!("{won}gogui-rules_board")),
        "?????????\n".repeat(5) + "........X\nO.......X\nO.......X\nO.......X"
    );
    assert_eq!(last(game, &format!("{won}gogui-rules_legal_moves")), "");
    assert_eq!(
        last(game, &format!("{won}gogui-rules_final_result")),
        "Black wins."
    );
}

#[test]
fn a_record_is_loaded_by_move_game_and_branch() {
    let (_file, path) =
        record("(;SZ[3]B[aa])(;SZ[3:2]KM[1,5]AB[aa:ba];W[cb](;B[tt];W[];AE[aa])(;W[ab]))");
    let board = |rest: &str| last("go", &format!("loadsgf {path} {rest}\ngogui-rules_board"));
    assert_eq!(board(""), "X..\n...\n...");
    assert_eq!(board("1"), "...\n...\n...");
    assert_eq!(board("99 2"), "???\n.X.\n..O");
    assert_eq!(board("2 2\nanyply-branch 2"), "???\nXX.\nO.O");
    assert_eq!(last("go", &format!("loadsgf {path} 1 2")), "white");
    let written = last(
        "go",
        &format!("loadsgf {path} 2 2\nplay b a1\nundo\nplay b b1\nprintsgf"),
    );
    assert!(
        written.replace('\n', "").ends_with("(;W[ab])(;B[bb]))"),
        "{written}"
    );
}

#[test]
fn a_bad_record_is_refused_with_the_move_number_and_changes_nothing() {
    for (text, cause) in [
        (
            "(;;B[aa];W[bb];B[bb])",
            "move 3 (black 'b18') is illegal: the point is occupied",
        ),
        (
            "(;SZ[9];B[aa];W[kk])",
            "at move 2: 'kk' is not on the 9x9 board",
        ),
        ("(;GM[2])", "not of Go"),
        ("(;SZ[52])", "'52'"),
        ("(;XG[go:file=x])", "not file="),
    ] {
        let (_file, path) = record(text);
        let replies = replies("go", &format!("play b c3\nloadsgf {path}\nmove_history"));
        assert!(replies[1].contains(cause), "{}", replies[1]);
        assert_eq!(replies[2], "= black C3");
    }
}

#[test]
fn odd_boards_survive_a_round_trip() {
    let kagome = format!(
        "go:file={}/docs/examples/kagome.txt",
        env!("CARGO_MANIFEST_DIR")
    );
    for game in [
        "go:board=klein,size=5x4,komi=2,handicap=2",
        "go:board=diamond,size=2",
        "go:edges=tt-x]y-a\\b-C:D-e-tt",
        &kagome,
    ] {
        let (_file, path) = record("");
        let state = "gogui-rules_legal_moves\nshowboard\nprintsgf";
        let saved = replies(
            game,
            &format!("genmove w\ngenmove b\nplay w pass\nprintsgf {path}\n{state}"),
        );
        let loaded = replies("go", &format!("loadsgf {path}\n{state}"));
        assert_eq!(saved[4..6], loaded[1..3], "{game}");
        assert_eq!(
            saved[6].contains("XG["),
            loaded[3].contains("XG["),
            "{game}"
        );
    }
}

#[test]
fn analysis_has_priors_bounds_and_the_spread_of_the_score() {
    let mut engine = Conversation::start(&["gtp", "--game", "go:size=5", "--hash", "4"]);
    let line = analysis(&mut engine, "lz-analyze 5");
    let first = |line: &str, key: &str| numbers_after(line, key)[0];
    assert!(
        first(&line, "prior") > 1.0 && first(&line, "lcb") <= first(&line, "winrate"),
        "{line}"
    );
    ask(&mut engine, "kata-set-param analysisPVLen 1");
    let line = analysis(&mut engine, "kata-analyze 5");
    assert!(
        first(&line, "scoreStdev") > 0.0 && variations(&line)[0].len() <= 2,
        "{line}"
    );
}

#[test]
fn raw_outputs_are_for_white() {
    let raw = |command: &str| {
        last("go:size=5,komi=0.5", &format!("play b C3\n{command}")).replace('\n', " ")
    };
    for reply in [raw("kata-raw-nn 3"), raw("kata-raw-nn b 0 0.5")] {
        let after = |key| numbers_after(&reply, key);
        assert!(
            after("whiteWin")[0] < 0.3 && after("whiteLoss")[0] > 0.7,
            "{reply}"
        );
        assert!(
            after("whiteLead")[0] < -3.0 && after("whiteOwnership")[12] < -0.5,
            "{reply}"
        );
        let policy = [after("policy"), after("policyPass")].concat();
        let sum: f64 = policy.iter().filter(|prior| !prior.is_nan()).sum();
        assert!(
            policy.len() == 26 && policy[12].is_nan() && (sum - 1.0).abs() < 1e-3,
            "{reply}"
        );
    }
    assert_eq!(raw("kata-raw-nn all").matches("symmetry").count(), 8);
    assert_eq!(raw("kata-raw-nn b 0\ngogui-rules_side_to_move"), "white");
    assert!(replies("go", "kata-raw-nn 8")[0].contains("not '8'"));
}

#[test]
fn set_position_replaces_the_game_or_changes_nothing() {
    let script = "play b A1\nset_position b B2 w C3\nset_position b A1 w a1\n\
        set_position b A1 w A2 w B1\nclear_cache\nstop\nmove_history\ngogui-rules_board\nget_komi";
    let replies = replies("go:size=3,komi=7", script);
    assert!(
        replies[2].contains("twice") && replies[3].contains("no liberty"),
        "{replies:?}"
    );
    assert_eq!(replies[4..], ["=", "=", "=", "= ..O\n.X.\n...", "= 7.0"]);
}

#[test]
fn parameters_and_capped_clocks_limit_a_move() {
    let visits = |script: &str| {
        let script = format!("{script}\nkata-genmove_analyze b rootInfo true");
        let reply = run(&["gtp", "--game", "go:size=9"], script).stdout;
        assert!(!reply.contains('?'), "{reply}");
        numbers_after(reply.rsplit_once("rootInfo").unwrap().1, "visits")[0]
    };
    assert_eq!(visits("kata-set-param maxVisits 12"), 12.0);
    // Without the cap on a move, this would take hours.
    let capped = "kata-time_settings fischer-capped 1000000 1000 -1 0.1\ngenmove b";
    assert_eq!(run(&["gtp"], capped).stdout.matches('=').count(), 2);
    let script = "kata-set-param maxTime 1.5\nkata-get-param maxTime\nkata-set-param maxTime x\n\
        kata-set-param rules aga\nkata-list-params\nkata-list_time_settings";
    let replies = replies("go", script);
    assert!(
        replies[1] == "= 1.5" && replies[2].contains("cannot be 'x'"),
        "{replies:?}"
    );
    assert!(replies[3].contains("unknown parameter") && replies[4].contains(" maxTime "));
    assert!(replies[5].ends_with("fischer fischer-capped"));
}

#[test]
fn katagos_command_line_sets_the_game_and_resignation() {
    let file = record(
        "rules = japanese\nignoreGTPAndForceKomi = 40\ndefaultBoardSize = 3\nmaxVisits = 9\n\
        allowResignation = true\nresignConsecTurns = 2\nsearchFactorWhenWinning = 0.4\n",
    );
    let script = "name\nversion\nkomi 0\nget_komi\nkata-get-rules\nplay b A1\nplay w B2\nplay b C3\n\
        play w pass\ngenmove b\ngenmove b\n";
    let talk = |more: &[&str]| run(&[&["gtp", "-config", &file.1], more].concat(), script);
    let plain = talk(&[]);
    assert!(
        plain.stdout.starts_with("= KataGo") && plain.stdout.contains("= 40.0\n"),
        "{}",
        plain.stdout
    );
    assert!(
        plain.stdout.contains("TERRITORY") && plain.stdout.matches("resign").count() == 1,
        "{}",
        plain.stdout
    );
    assert!(plain.stderr.contains("searchFactorWhenWinning") && plain.stderr.contains("GTP ready"));
    let other = talk(&[
        "--name",
        "Leela Zero",
        "-override-version",
        "0.17",
        "--resign",
        "0",
    ])
    .stdout;
    assert!(
        other.starts_with("= Leela Zero\n\n= 0.17\n") && !other.contains("resign"),
        "{other}"
    );
}

#[test]
fn pondering_leaves_its_visits_to_the_next_search() {
    let settings = "ponderingEnabled=true,maxVisits=2";
    let mut engine =
        Conversation::start(&["gtp", "--game", "go:size=5", "-override-config", settings]);
    let pondered = (0..10).any(|attempt| {
        ask(&mut engine, "clear_board");
        ask(&mut engine, "genmove b");
        std::thread::sleep(std::time::Duration::from_millis(50 << attempt));
        let reply = ask(&mut engine, "kata-genmove_analyze w rootInfo true");
        numbers_after(reply.rsplit_once("rootInfo").unwrap().1, "visits")[0] > 20.0
    });
    assert!(pondered);
}

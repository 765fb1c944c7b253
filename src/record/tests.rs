use anyhow::Result;
use proptest::prelude::*;

use super::*;
use crate::game::{Outcome, Side, Spec};
use crate::games;

fn collection(text: impl AsRef<[u8]>) -> Collection {
    Collection::read(text.as_ref().to_vec(), None, &games::usual()).unwrap()
}

fn open(text: &str) -> Result<Opened> {
    Collection::read(text.into(), None, &games::usual())?.open(1, &games::usual())
}

fn game(text: &str) -> RecordedGame {
    open(text).unwrap().game
}

fn last_fen(game: &RecordedGame) -> String {
    game.engine_after(game.moves.len()).unwrap().fen()
}

/// The first game, written afresh, on one line.
fn rewritten(text: &str) -> String {
    open(text)
        .unwrap()
        .record
        .text()
        .trim_end()
        .replace("\n;", ";")
        .replace("\n(", "(")
        .replace('\n', " ")
}

#[test]
fn every_game_comes_back_from_its_record() {
    for spec in games::all().flat_map(|entry| entry.examples) {
        let spec: Spec = spec.parse().unwrap();
        for set_up in [0, 3] {
            let mut engine = games::open(&spec).unwrap();
            let mut start = None;
            for ply in 0..8 {
                if ply == set_up && ply > 0 {
                    start = Some(engine.fen());
                    engine.set_position(start.as_deref(), "").unwrap();
                }
                let mut legal = engine.legal_moves().into_iter().rev().cycle();
                legal.nth(1).map(|name| engine.play(&name).unwrap());
            }
            let played = RecordedGame {
                players: ["A ]\"b\\".to_owned(), "é".to_owned()],
                ..RecordedGame::of(&spec, start.as_deref(), engine.as_ref())
            };
            for format in [Format::Pgn, Format::usual_for(&spec)] {
                let text = Record::of_game(&played, format).unwrap().text();
                let back = game(&text);
                assert_eq!(last_fen(&back), engine.fen(), "{text}");
                assert_eq!(
                    (&back.moves, &back.players, back.result),
                    (&played.moves, &played.players, played.result),
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn a_go_record_may_move_out_of_turn_and_resume_after_passes() {
    for (moves, expected) in [
        (";B[aa];B[bb];W[cc]", "a5 pass b4 c3"),
        (";W[aa];W[];B[bb]", "a5 b4"),
        (";B[aa];W[];B[];W[bb]", "a5 b4"),
        (";B[aa];W[];B[];B[bb];W[];B[];W[]", "a5 pass b4 pass pass"),
        ("B[aa]W[bb]", "a5 b4"),
    ] {
        assert_eq!(
            game(&format!("(;SZ[5]{moves})")).moves.join(" "),
            expected,
            "{moves}"
        );
    }
}

#[test]
fn stones_that_are_set_up_make_the_start() {
    let late = game("(;SZ[3]RE[W+R];B[aa];W[bb];AB[cc];B[ac])");
    assert_eq!(late.start.as_deref(), Some("x2/1o1/2x x 0"));
    assert_eq!((late.moves_before_start, late.moves.len()), (2, 1));
    assert_eq!(late.result, Some(Outcome::Win(Side::Second)));
    assert_eq!(
        last_fen(&game("(;SZ[9]HA[2];W[aa])")),
        "o8/9/6x2/9/9/9/2x6/9/9 x 0"
    );
}

#[test]
fn a_bad_record_is_refused_with_the_cause() {
    for (text, cause) in [
        ("", "no game in the file"),
        ("[Game \"maze:file=secret\"] *", "not file="),
        ("(;XG[go:file=secret])", "not file="),
        ("1. d d 2. z", "as a game of connect4: line 1: move 3"),
        ("e2 e8 e3 e77 e3h", "as a game of quoridor: line 1: move 4"),
        ("(;SZ[5];B[aa];W[aa])", "move 2"),
        ("a\n{open", "line 2: expected a whole tag"),
        ("[Event \"x]\n", "line 1: expected a whole tag"),
        ("a\n\nb )", "line 3: a ) has no ("),
        ("a (b", "line 1: a ( has no )"),
        (
            "[RecordVersion \"3\"]",
            "line 1: the record has version '3'",
        ),
        ("(hello)", "no SGF game"),
        ("(;B[aa]\n;W[bb", "line 2"),
        ("(;B[aa]\n\n;W[bb]", "ends before"),
        ("(;B[aa]\n\n!)", "line 3"),
        (
            "(;B[aa]C[smile :]) ok];W[bb])",
            "moves follow the game's closing bracket",
        ),
        ("(;GM[Othello]TY[8a]B[f5];)", "variant"),
    ] {
        let error = format!("{:#}", open(text).err().expect(text));
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn all_that_a_record_says_is_written_again() {
    for text in [
        "(;SZ[9]XX[a][b]RU[Japanese]B[aa];AB[cc]W[](;C[a\\]b\\\\]LB[aa:x\\:y])(;N[soft\\ ]TR[bb:cc]))",
        "[Event \"a \\\"b\\\"\"] [Odd \"\"]  {hi} 1. d!? {one} {two} c $2 ( {rather} 1... e 2. a 0-1 ) ( 1... z ) 2. b 1-0",
    ] {
        assert_eq!(rewritten(text), text);
    }
    let remarked = rewritten("1. d ; a note\nc *");
    assert_eq!(remarked, "1. d ; a note  c *");
}

#[test]
fn a_bracket_without_its_backslash_stays_in_its_value() {
    for comment in [
        "ann [3k]: hi\nbob [2k]: hello",
        "see [1] and [2] here",
        "a (see [1]) follows",
        "[[a]]",
        "smile :] ok",
        "a [b]; c",
    ] {
        let opened = open(&format!("(;SZ[9];B[ee]C[{comment}];W[cc];B[gg])")).unwrap();
        assert_eq!(
            (opened.record.comment(1).as_str(), opened.game.moves.len()),
            (comment, 3)
        );
        assert_eq!(
            open(&opened.record.text()).unwrap().record.comment(1),
            comment
        );
    }
    let sad = open("(;SZ[9];B[ee]C[sad :[];W[cc]C[:[])bye").unwrap();
    assert_eq!(
        [1, 2].map(|node| sad.record.comment(node)),
        ["sad :[", ":["]
    );
}

#[test]
fn one_bad_game_leaves_the_others_and_is_kept() {
    for [good, bad] in [
        ["(;GM[1]SZ[9];B[aa])\n", "(;GM[1];B[aa]\n"],
        ["(;GM[1]SZ[9];B[aa])\n", "(;GM[1];B[aa];!;W[bb])\n"],
        [
            "[Event \"a\"]\n\n1. d {x} *\n\n",
            "[Event \"b\"]\n\n1. d {open\n\n",
        ],
        [
            "[Event \"a\"]\n\n1. d *\n\n",
            "[Event \"b]\n[Site \"c\"]\n\n1. d *\n\n",
        ],
        ["(;GM[Othello]B[f5];)\n", "(;GM[Othello]B[f5\n"],
    ] {
        let text = [good, bad, good, bad, good].concat();
        let file = collection(&text);
        let lengths = (1..=file.count())
            .map(|number| Some(file.open(number, &games::usual()).ok()?.game.moves.len()));
        assert_eq!(
            Vec::from_iter(lengths),
            [Some(1), None, Some(1), None, Some(1)],
            "{bad}"
        );
        let third = file.open(3, &games::usual()).unwrap();
        assert_eq!(
            third
                .text_with(&third.record)
                .matches(bad.trim_end())
                .count(),
            2,
            "{bad}"
        );
    }
}

#[test]
fn colours_are_true_but_in_version_1() {
    for (tags, first, winner) in [
        (
            "[Black \"b\"] [White \"w\"] [Result \"20-44\"]",
            "b",
            Side::Second,
        ),
        (
            "[Black \"b\"] [White \"w\"] [Result \"1-0\"]",
            "b",
            Side::First,
        ),
        (
            "[White \"w\"] [Black \"b\"] [Result \"1-0\"]",
            "b",
            Side::Second,
        ),
        (
            "[Black \"b\"] [White \"w\"] [Result \"1-0\"] [RecordVersion \"2\"]",
            "b",
            Side::Second,
        ),
        (
            "[White \"w\"] [Black \"b\"] [Result \"1-0\"] [RecordVersion \"1\"]",
            "w",
            Side::First,
        ),
    ] {
        let read = game(&format!("{tags} [Game \"othello\"] f5"));
        assert_eq!(
            (read.players[0].as_str(), read.result),
            (first, Some(Outcome::Win(winner))),
            "{tags}"
        );
        let written = Record::of_game(&read, Format::Pgn).unwrap().text();
        assert!(
            written.contains(&format!("[Black \"{first}\"]")),
            "{written}"
        );
        assert_eq!(game(&written).result, read.result);
    }
    assert_eq!(
        game("[White \"w\"] [Black \"b\"] e2 e8").players,
        ["w", "b"]
    );
}

#[test]
fn rule_sets_and_komi_are_read_as_their_writers_meant_them() {
    for (root, spec, has_note) in [
        (
            "RU[Korean]KM[6,5]",
            "rules=japanese,size=9x9,komi=6.5",
            false,
        ),
        ("RU[NZ]", "suicide=true,superko=situational,size=9x9", false),
        ("RU[Chinese]AP[anyply:0.1.0]", "size=9x9", false),
        (
            "RU[Chinese]AP[anyply:0.1.0]XV[2]",
            "rules=chinese,size=9x9",
            false,
        ),
        ("RU[Tromp-Taylor]XV[2]", "size=9x9", false),
        ("RU[GOE]", "size=9x9", true),
        ("AP[foxwq]KM[50]", "size=9x9,komi=0.5", true),
        ("AP[foxwq]KM[0]HA[1]", "size=9x9,komi=0", false),
        (
            "AP[foxwq]KM[0]RU[Chinese]",
            "rules=chinese,size=9x9,komi=7.5",
            true,
        ),
        ("KM[2.75]", "size=9x9,komi=5.5", true),
        ("KM[650]", "size=9x9,komi=6.5", true),
        ("KM[50]", "size=9x9,komi=50", false),
        (
            "KM[3.5]RU[Chinese]",
            "rules=chinese,size=9x9,komi=3.5",
            false,
        ),
        (
            "KM[3.5]RU[Chinese]US[GoGoD95]",
            "rules=chinese,size=9x9,komi=7",
            true,
        ),
        (";B[aa]", "size=9x9", true),
        (";B[aa];B[bb];W[cc]", "size=9x9,komi=0.5", true),
        ("AP[anyply:0.1.0]KM[375]", "size=9x9,komi=375", false),
    ] {
        let read = game(&format!("(;SZ[9]{root})"));
        assert_eq!(
            (read.spec.to_string(), !read.notes.is_empty()),
            (format!("go:{spec}"), has_note),
            "{root}"
        );
    }
}

#[test]
fn a_line_that_leaves_the_main_line_is_a_variation() {
    let opened = open("[Game \"othello\"] [Result \"0-1\"] f5d6c3 {good} 0-1").unwrap();
    let saved = |moves: &str| {
        let played = RecordedGame {
            moves: moves.split(' ').map(str::to_owned).collect(),
            ..opened.game.clone()
        };
        opened.text_with(&opened.with_line(&played).unwrap())
    };
    assert!(saved("f5 d6").ends_with(" f5d6c3 {good} 0-1"));
    assert!(saved("f5 f6").ends_with("1. f5 d6 ( 1... f6 ) 2. c3 {good} 0-1"));
}

#[test]
fn deep_nesting_needs_no_stack() {
    const DEPTH: usize = 100_000;
    let tree = collection("(;C[]".repeat(DEPTH) + &"(;))".repeat(DEPTH))
        .tree(1)
        .unwrap();
    assert_eq!(tree.main_line().count(), DEPTH + 1);
    assert_eq!(collection(sgf::text(&tree)).tree(1).unwrap(), tree);
}

#[test]
fn legacy_encodings_are_decoded_before_parsing() {
    // In Shift JIS the second byte of the last letter is a backslash.
    let comment = "これは白の勝ちです。黒の手は不可能";
    for charset in ["CA[Shift_JIS]", "", "CA[no such thing]"] {
        let text = format!("(;C[{comment}]{charset};B[aa])").repeat(2);
        let file = collection(encoding_rs::SHIFT_JIS.encode(&text).0);
        assert_eq!(
            file.tree(2).unwrap().info("C").unwrap(),
            comment,
            "{charset}"
        );
        assert_eq!(file.text_with(1, None).matches("CA[UTF-8]").count(), 2);
    }
    let utf16 = Vec::from_iter("\u{feff}(;C[é])".encode_utf16().flat_map(u16::to_be_bytes));
    assert_eq!(collection(utf16).tree(1).unwrap().info("C").unwrap(), "é");
}

#[test]
fn a_soft_line_break_stays_soft_with_any_line_end() {
    for end in ["\n", "\r", "\r\n", "\n\r"] {
        let opened = open(&format!("(;SZ[9];B[aa]C[one\\{end}line{end}{end}two])")).unwrap();
        assert_eq!(opened.record.comment(1), "oneline\n\ntwo", "{end:?}");
        assert!(
            opened.record.text().contains("C[one\\\nline\n\ntwo]"),
            "{end:?}"
        );
    }
}

#[test]
fn wthor_takes_its_names_from_the_files_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let players = [
        &[0; 16][..],
        &[0; 20],
        b"Ren\xe9e\0..............",
        b"Bob\0................",
    ];
    std::fs::write(folder.path().join("wthor.jou"), players.concat()).unwrap();
    let bytes = include_bytes!("../../tests/data/cases/othello.wtb");
    let file = Collection::read(
        [&bytes[..], &[1, 2]].concat(),
        Some(&folder.path().join("a.wtb")),
        &games::usual(),
    )
    .unwrap();
    assert_eq!(
        file.open(1, &games::usual()).unwrap().game.players,
        ["Renée", "Bob"]
    );
    assert!(format!("{:#}", file.open(2, &games::usual()).err().unwrap()).contains("breaks off"));
}

#[cfg(feature = "gui")]
#[test]
fn an_outline_shows_every_position_and_gives_back_what_it_hides() {
    let text = "(;SZ[5]KM[7]LB[aa:A];B[aa](;W[bb]C[good])(;W[aa]C[bad])(;B[cc])(;AB[dd];W[ee]))";
    let record = open(text).unwrap().record;
    let outline::Outline {
        mut nodes, notes, ..
    } = record.outline().unwrap();
    let shown = nodes
        .iter()
        .map(|node| (node.name.as_str(), node.fen.is_some(), node.turn));
    assert_eq!(
        Vec::from_iter(shown),
        [
            ("", false, 0),
            ("a5", false, 1),
            ("b4", false, 0),
            ("c3", true, 1),
            ("", true, 1),
            ("e1", false, 0)
        ]
    );
    assert_eq!((nodes[0].marks.len(), notes.len()), (1, 1));
    assert_eq!(record.with_outline(&nodes).unwrap().0.tree, record.tree);

    let added = |parent, name: &str| OutlineNode {
        parent,
        name: name.to_owned(),
        ..OutlineNode::default()
    };
    nodes[3] = added(2, "d2");
    let changed = record
        .with_outline(&nodes)
        .unwrap()
        .0
        .text()
        .replace('\n', "");
    assert!(
        changed.ends_with("(;W[bb]C[good];B[dd])(;W[aa]C[bad])(;AB[dd];W[ee]))"),
        "{changed}"
    );
    for wrong in [
        added(1, "a5"),
        added(1, "z9"),
        added(9, "c3"),
        nodes[1].clone(),
    ] {
        assert!(
            record
                .with_outline(&[&nodes[..], &[wrong]].concat())
                .is_err()
        );
    }
}

#[cfg(feature = "gui")]
#[test]
fn a_pass_that_the_record_leaves_out_is_shown_and_stays_out() {
    let record = open("[Game \"othello:size=4\"] a2 a1 b1 c1 d1 a3 a4 c4 d2 d3 *")
        .unwrap()
        .record;
    let nodes = record.outline().unwrap().nodes;
    assert_eq!(
        (nodes[9].name.as_str(), nodes[9].id, nodes.len()),
        ("pass", None, 12)
    );
    assert_eq!(record.with_outline(&nodes).unwrap().0.tree, record.tree);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_survives_as_a_value(text in "[\\]\\[\\\\:;() aB\né]*") {
        let mut tree = GameTree::new(Node::default());
        tree.nodes[0].set("C", [&text]);
        tree.nodes[0].set("CA", ["UTF-8"]);
        prop_assert_eq!(collection(sgf::text(&tree)).tree(1).unwrap(), tree);
    }

    #[test]
    fn any_names_come_back(tag in r"\PC+", names in prop::collection::vec(r"[!-~é]{1,4}|1-0", 0..30)) {
        let moves = Vec::from_iter(names.iter().map(|name| (name.clone(), "+0.10/2 0.001s".to_owned())));
        let text = pgn::converted([("White", tag.clone())], &moves, Side::Second).repeat(2);
        let tree = Collection::new(Format::Pgn, text).tree(2).unwrap();
        prop_assert_eq!(tree.root().values("White").next(), Some(tag));
        prop_assert_eq!(Vec::from_iter(tree.main_line().flat_map(|node| node.values(pgn::MOVE))), names);
    }

    #[test]
    fn whatever_is_read_can_be_written_and_read_again(text in "\\(;([();]|B\\[a?\\]|[\\]\\[\\\\ é])*\\)") {
        if let Ok(tree) = collection(&text).tree(1) {
            let written = sgf::text(&tree);
            prop_assert_eq!(sgf::text(&collection(&written).tree(1).unwrap()), written);
        }
    }

    #[test]
    fn no_text_panics(text in r#"[\[\]{}()"\\;$%a1. \né*-]{0,40}"#) {
        let _ = open(&text);
    }
}

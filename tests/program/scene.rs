//! `scene` and `anyply render`: what each game draws.

use serde_json::{Value, json};

use crate::support::{reply, run};

fn scene(game: &str, moves: &str, words: &str) -> Value {
    let line = reply(
        game,
        &format!("position startpos moves {moves}\nscene {words}"),
    );
    assert_eq!(line.lines().count(), 1);
    serde_json::from_str(&line).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn shapes<'a>(shapes: &'a Value, class: &str) -> Vec<&'a Value> {
    Vec::from_iter(list(shapes).iter().filter(|shape| shape["class"] == class))
}

fn targets<'a>(scene: &'a Value, name: &str) -> Vec<&'a Value> {
    Vec::from_iter(
        list(&scene["targets"])
            .iter()
            .filter(|at| at["move"] == name),
    )
}

#[test]
fn connect_four_shows_the_winning_line_and_flips_only_sideways() {
    let won = scene("connect4", "a a b b c c d", "");
    assert_eq!(
        shapes(&won["shapes"], "winning line")[0]["path"],
        "M0 500L300 500"
    );
    assert_eq!(
        won["result"],
        json!({ "winner": 0, "text": "Red wins with 4 in a row" })
    );
    assert_eq!(won["targets"], json!([]));
    assert_eq!(
        targets(&scene("connect4", "c", ""), "c")[0]["at"],
        json!([200, 400])
    );
    assert_eq!(
        targets(&scene("connect4", "c", "flip"), "c")[0]["at"],
        json!([-200, 400])
    );
}

#[test]
fn a_quoridor_wall_extends_right_or_up_from_the_click_on_either_view() {
    for words in ["", "flip"] {
        let scene = scene("quoridor", "", words);
        for (name, way) in [("d4h", [50, 0]), ("d4v", [0, -50])] {
            let target = targets(&scene, name)[0];
            let shift = |axis: usize| {
                target["preview"][0]["at"][axis].as_i64().unwrap()
                    - target["at"][axis].as_i64().unwrap()
            };
            assert_eq!([shift(0), shift(1)], way, "{name} {words}");
        }
    }
    let walled = scene("quoridor", "e3h", "");
    assert_eq!(
        walled["sides"][0]["counters"],
        json!(["9 walls", "9 steps"])
    );
    assert_eq!(targets(&walled, "e3v")[0]["legal"], false);
}

#[test]
fn a_reversi_preview_has_the_new_disc_and_the_flips() {
    let scene = scene("othello", "", "");
    let spots = list(&targets(&scene, "d3")[0]["preview"])
        .iter()
        .map(|shape| shape["at"].clone());
    assert_eq!(Value::from_iter(spots), json!([[-50, -150], [-50, -50]]));
}

#[test]
fn go_repeats_a_point_beyond_the_edge_that_it_is_joined_to() {
    let spots = |board: &str| {
        let scene = scene(&format!("go:size=5,board={board}"), "", "");
        Value::from_iter(
            targets(&scene, "a2")
                .iter()
                .map(|target| target["at"].clone()),
        )
    };
    assert_eq!(spots("grid"), json!([[0, -100]]));
    assert_eq!(spots("cylinder"), json!([[0, -100], [500, -100]]));
    assert_eq!(spots("mobius"), json!([[0, -100], [500, -300]]));
    let star = scene("go:edges=hub-a+hub-b+hub-c", "", "show=neighbours");
    assert_eq!(
        shapes(&targets(&star, "hub")[0]["preview"], "note").len(),
        3
    );
}

#[test]
fn marking_dead_stones_changes_the_count() {
    let moves = "c1 d1 c2 d2 c3 d3 c4 d4 c5 d5 pass a3 pass pass";
    let text = |words| scene("go:size=5,komi=0.5", moves, words)["result"]["text"].clone();
    assert_eq!(text(""), "White wins by 6.5 points");
    assert_eq!(text("marked=a3"), "Black wins by 4.5 points");
    assert_eq!(text("marked=a3,d4"), "Black wins by 24.5 points");
}

#[test]
fn a_lattice_in_space_turns() {
    for game in [
        "go:board=diamond,size=2",
        "go:board=cube,size=3",
        "go:board=cube,size=1",
    ] {
        assert_eq!(scene(game, "", "angles=90,-10")["angles"], json!([90, -10]));
    }
    let targets = |words| scene("go:board=cube,size=3", "", words)["targets"].clone();
    assert_ne!(targets(""), targets("angles=0,0"));
    assert_eq!(scene("go:board=honeycomb", "", "")["angles"], Value::Null);
}

#[test]
fn a_robot_tours_a_generated_maze() {
    let picture = reply("maze", "generate 11 1");
    assert_eq!(picture.lines().count(), 11);
    assert_ne!(picture, reply("maze", "generate 11 2"));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, picture).unwrap();
    let game = format!("maze:file={}", file.path().display());
    let tour = &scene(&game, "", "tour=flood-fill")["tour"];
    let stops = list(&tour["stops"]);
    assert_eq!(
        [&stops[0]["at"], &stops[stops.len() - 1]["at"]],
        [&json!([100, 100]), &json!([900, 900])]
    );
    assert_eq!(shapes(&tour["finale"], "found-route").len(), 1);
}

#[test]
fn bad_requests_name_their_cause() {
    for (game, command, cause) in [
        ("connect4", "scene sideways", "scene cannot take 'sideways'"),
        (
            "quoridor",
            "scene show=route",
            "no layer 'route'; this board has paths",
        ),
        ("maze", "scene tour=bus", "no tour 'bus'"),
        ("go", "scene angles=1", "two angles"),
        ("go", "scene marked=i1", "no point 'i1'"),
        ("mazerace", "generate 99999 1", "a size from 5 to 201"),
    ] {
        let run = run(&["--game", game], command);
        assert!(
            run.status == 1 && run.stdout.contains(cause),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn render_draws_a_position_or_a_record_and_keeps_names_as_text() {
    let drawn = run(&["render", "4453"], "").stdout;
    assert!(drawn.starts_with("<svg xmlns=") && drawn.ends_with("</svg>\n"));
    assert_eq!(drawn.matches(r#"class="body red""#).count(), 2);
    assert_eq!(
        run(
            &["render", "--record", "-", "--ply", "4"],
            "1. d d 2. e c 3. a *"
        )
        .stdout,
        drawn
    );

    let named = run(&["render", "--game", "go:edges=<b>-a&b"], "").stdout;
    assert!(named.contains(">&lt;b&gt;</text>") && named.contains(">a&amp;b</text>"));

    for (arguments, cause) in [
        (&["render", "d", "z"][..], "cannot play 'z'"),
        (
            &["render", "--record", "-", "--ply", "3"],
            "this record has 0 to 1",
        ),
    ] {
        let run = run(arguments, "1. d *");
        assert!(
            run.status == 1 && run.stderr.contains(cause),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn an_editor_changes_a_copy_and_refuses_what_cannot_be() {
    for (game, moves, words, fen) in [
        (
            "connect4:size=3x2,connect=3",
            "a",
            "put=0:b put=0:b put=2:a",
            "1x1/1x1 x",
        ),
        (
            "othello:size=4",
            "",
            "clear put=0:a1 put=1:B1 put=1:c1 put=1:c1 turn=1",
            "xo2/4/4/4 o",
        ),
        (
            "quoridor:size=5",
            "",
            "stock=0,1 put=2:a1h put=2:c2v put=2:a1h put=0:e3",
            "- / c2 / e3 c5 / 0 1 / 1",
        ),
        (
            "quoridor",
            "",
            "put=2:a1h put=2:c3h put=2:e5v put=2:a1h put=2:e5v",
            "c3 / - / e1 e9 / 9 10 / 1",
        ),
        (
            "go:size=2,rules=japanese",
            "pass pass",
            "put=1:a1 stock=2,3",
            "2/o1 x 0 prisoners=2:3",
        ),
        (
            "mazerace",
            "",
            "put=2:r8c2 put=1:r1c3 stock=0,2 turn=1",
            "r8c4/r1c3 r8c2 0/2 c",
        ),
        ("maze", "e", "put=0:r1c1", "r1c1"),
    ] {
        let draft = scene(game, moves, &format!("edit=0 {words}"));
        assert_eq!(draft["fen"], fen);
        assert!(
            draft["result"].is_null() && draft["editor"].is_object(),
            "{game}"
        );
        let targets = list(&draft["targets"]);
        assert!(
            !targets.is_empty() && targets.iter().all(|at| at["legal"] == true),
            "{game}"
        );
    }
    for (game, words, cause) in [
        (
            "go:size=2",
            "edit=0 put=1:a1 put=0:a2 put=0:b1",
            "has no liberty",
        ),
        ("quoridor", "edit=2 put=2:a1h put=2:b1h", "overlaps"),
        ("quoridor", "edit=2 stock=65535,65535", "too many walls"),
        ("mazerace", "edit=2 stock=256,0", "at most 3 blocks"),
        ("othello", "edit=0 put=0:z9", "no place 'z9'"),
        ("othello", "edit=3", "cannot take 'edit=3'"),
        ("othello", "clear", "need edit=TOOL"),
        (
            "go:size=2",
            "show=territory owners=1",
            "each of the 4 points",
        ),
    ] {
        let reply = run(&["--game", game], format!("scene {words}")).stdout;
        assert!(reply.contains(cause), "{reply}");
    }
}

#[test]
fn territory_is_drawn_from_the_owners_that_are_given() {
    let scene = scene("go:size=2", "", "show=territory owners=90,-90,-50,5");
    let count = |class| shapes(&scene["shapes"], class).len();
    assert_eq!([count("territory black"), count("territory white")], [1, 2]);
}

#[test]
fn a_route_states_its_length() {
    let note = |game| scene(game, "", "show=route")["note"].clone();
    assert_eq!(note("maze:data=QS4KLkI"), "The shortest route has 2 steps.");
    assert_eq!(
        note("maze:diagonals=true,data=QS4KLkI"),
        "The shortest route has 1 step, and a length of 1.41."
    );
}

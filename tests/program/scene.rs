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
    assert_eq!(shapes(&tour["finale"], "route").len(), 1);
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

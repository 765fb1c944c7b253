//! What Go needs over GTP: the rules, the handicap, the clock and dead stones.

use serde_json::{Value, json};

use super::Bench;

/// Black holds the three left columns but for a white stone at a3, which has a2 and a4 to breathe.
/// With that stone Black loses by 3.5, and without it wins by 4.5.
const POSITION: &str = "c1 d1 c2 d2 c3 d3 c4 d4 c5 d5 b3 a3 b2 e2 b4 e4";

fn engine(name: &str, commands: &str, variables: &str) -> String {
    format!("--engine name={name} proto=gtp cmd=env \"args={variables} sh GTP {commands} 0 pass\"")
}

/// The game in which `black` has black and both pass at once.
fn ending(bench: &Bench, black: &str, white: &str) -> Value {
    bench.write("opening", POSITION);
    let arguments = "--game go:size=5,komi=0.5 --openings @/opening --rounds 1 --pgnout @/pgn";
    bench.write("pgn", "");
    let game = bench
        .play(&format!("{black} {white} {arguments}"))
        .remove(0);
    let recorded = &bench.report("results @/pgn --list")[0];
    assert_eq!(
        (&recorded["result"], &recorded["dead"]),
        (&game["result"], &game["dead"])
    );
    game
}

#[test]
fn dead_stones_are_agreed_on_played_out_or_reported() {
    let bench = Bench::new();
    let gist = |game: &Value| json!([game["result"], game["termination"], game["dead"]]);
    let (asks, cleans) = ("final_status_list", "final_status_list,kgs-genmove_cleanup");

    let agreed = ending(
        &bench,
        &engine("b", asks, "DEAD=A3"),
        &engine("w", asks, "DEAD=A3"),
    );
    assert_eq!(gist(&agreed), json!(["1-0", "dead stones", ["a3"]]));
    assert!(
        agreed["reason"]
            .as_str()
            .unwrap()
            .contains("Black wins by 4.5")
    );

    let captor = engine("b", cleans, "DEAD=A3 CLEANUP='a2 a4'");
    let played_out = ending(&bench, &captor, &engine("w", cleans, ""));
    assert_eq!(gist(&played_out), json!(["1-0", "normal", null]));
    let moves = &played_out["moves"].as_array().unwrap()[16..];
    assert_eq!(moves, ["a2", "pass", "a4", "pass", "pass"]);
    assert_eq!(played_out["notes"].as_array().unwrap().len(), 5);

    let disputed = ending(
        &bench,
        &engine("b", asks, "DEAD=A3"),
        &engine("w", asks, ""),
    );
    assert_eq!(gist(&disputed), json!(["1-0", "dispute", ["a3"]]));
    assert!(
        bench
            .run("results @/played")
            .stdout
            .contains("ended in a dispute")
    );

    let mute = ending(
        &bench,
        &engine("b", "name", ""),
        &engine("w", asks, "DEAD=Z99"),
    );
    assert_eq!(gist(&mute), json!(["1-0", "dead stones", ["a3"]]));
}

#[test]
fn the_referee_judges_for_an_engine_that_cannot_name_dead_stones() {
    let bench = Bench::new();
    bench.write("opening", POSITION);
    let white = engine("w", "final_status_list", "DEAD=A3");
    let games = bench.play(&format!(
        "--engine name=b nodes=100 {white} --game go:size=5,komi=0.5,rules=japanese \
         --openings @/opening --rounds 1"
    ));
    let game = &games[0];
    assert_eq!(
        json!([game["result"], game["termination"], game["dead"]]),
        json!(["1-0", "normal", ["a3"]])
    );
}

#[test]
fn an_engine_is_told_the_handicap_the_rules_and_the_increment() {
    let bench = Bench::new();
    let kata = "set_free_handicap,kata-set-rules,kata-list_time_settings,time_settings,time_left";
    let run = bench.run(&format!(
        "match --game go:size=9,handicap=2,suicide=true {} {} --each tc=60+2 --rounds 1 \
         --openings plies=0 --log @/log",
        engine("kata", kata, ""),
        engine("plain", "time_settings,time_left", "")
    ));
    let [kata, plain] = ["kata", "plain"].map(|name| bench.sent_to(name).join(";"));
    for part in [
        r#""suicide":true"#,
        "clear_board;set_free_handicap g7 c3;kata-time_settings fischer 60 2;",
        "time_left white 60.000 0;genmove white",
    ] {
        assert!(kata.contains(part), "{kata}");
    }
    let told = "clear_board;play black g7;play black c3;time_settings 60 2 1;time_left white 60 0;";
    assert!(plain.contains(told), "{plain}");
    let notes = Vec::from_iter(run.stderr.lines().filter(|line| line.starts_with("note: ")));
    assert!(
        matches!(notes[..], [rules, clock] if rules.contains("plain cannot be told the rules")
            && rules.contains("suicide allowed") && clock.contains("no increment")),
        "{notes:?}"
    );
}

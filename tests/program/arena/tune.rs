//! `anyply tune`.

use super::Bench;

const HILL: &str = "tune --game connect4:size=5x4 --engine cmd=sh 'args=HILL PROGRAM' depth=4 \
                    option.Hash=1 --openings plies=0";

#[test]
fn a_known_optimum_is_found() {
    let report = Bench::new().report(&format!("{HILL} --param Width --param height --rounds 400"));
    let value = |index: usize| report["options"][index]["estimate"].as_f64().unwrap();
    assert!(
        (value(0) - 70.0).abs() < 8.0 && (value(1) - 20.0).abs() < 8.0,
        "{report}"
    );
}

#[test]
fn our_search_constants_are_options_in_a_match_and_nowhere_else() {
    let bench = Bench::new();
    let game = "--game quoridor:size=5 --rounds 1 --maxplies 8 --each depth=4 option.Hash=1";
    let play = |option| bench.play(&format!("--engine {option} --engine {game}"));
    assert_eq!(
        play(""),
        play("option.QuoridorProbCutMargin=0"),
        "ProbCut starts deeper"
    );
    assert_ne!(play(""), play("option.QuoridorFutilityMargin=300"));
    assert!(!crate::support::reply("quoridor", "uci").contains("Futility"));

    let game = "--game go:size=5 --rounds 1 --maxplies 8 --each nodes=100 option.Hash=1";
    let play = |option| bench.play(&format!("--engine {option} --engine {game}"));
    assert_eq!(play(""), play("option.PuctExploration=600"));
    assert_ne!(play(""), play("option.PuctExploration=3000"));
}

#[test]
fn a_run_resumes_to_the_same_values() {
    let bench = Bench::new();
    let line = format!("{HILL} --param Width min=30 max=90 start=35 --rounds 20 --out @/out");
    let (report, text) = (bench.report(&line), bench.read("out"));
    assert_ne!(report["options"][0]["estimate"], 35.0);
    bench.write("out", &text[..text.len() - 300]);
    assert_eq!(bench.report(&line), report);
    assert_eq!(bench.read("out"), text);
    assert!(
        bench
            .run(&line)
            .stdout
            .lines()
            .last()
            .unwrap()
            .contains("option.Width=")
    );
    bench.refuses(
        &line.replace("=35", "=36"),
        1,
        "start is '35.0' there and '36.0' here",
    );
    for (parameter, message) in [
        ("", "Width, Height"),
        ("--param Depth", "no option 'Depth'"),
        ("--param Strategy", "holds no number"),
        ("--param Width max=101", "from 0 to 100"),
        ("--param Width min=50", "its start, 40,"),
    ] {
        bench.refuses(&format!("{HILL} {parameter}"), 1, message);
    }
}

#[test]
fn a_run_with_a_changed_program_is_refused() {
    let bench = Bench::new();
    let script = include_str!("../../engines/hill.sh");
    bench.write("hill.sh", script);
    let line = format!("{HILL} --param Width --rounds 4 --out @/out").replace("HILL", "@/hill.sh");
    bench.report(&line);
    let half = String::from_iter(bench.read("out").split_inclusive('\n').take(3));
    bench.write("out", &half);
    bench.write("hill.sh", script.replace("- 70", "- 60"));
    bench.refuses(&line, 1, "the file hill.sh changed; begin a new run");
    assert_eq!(bench.read("out"), half);
    assert_eq!(
        bench.report(&format!("{line} --allow-changes"))["rounds"],
        4
    );
    assert_eq!(bench.report(&line)["rounds"], 4);
}

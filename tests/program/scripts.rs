//! The shell scripts that show the engine in a pipeline.

use crate::support::{PROGRAM, Run, reply, run_program};

fn script(name: &str, arguments: &[&str], input: &str) -> Run {
    let (program, script) = (format!("ANYPLY={PROGRAM}"), format!("scripts/{name}"));
    run_program(
        "env",
        &[&[&*program, "bash", &script], arguments].concat(),
        input,
    )
}

#[test]
fn each_line_gets_its_best_move() {
    let lines = "\u{feff}# wins at once\r\na b a b a b\r\n\n7/7/7/6x/o5x/oo4x x # wins\nstartpos moves 1212121";
    let run = script("best-moves", &["connect4", "depth 4"], lines);
    assert_eq!(
        (run.status, &*run.stdout),
        (0, "a\ng\n0000\n"),
        "{}",
        run.stderr
    );

    let run = script("best-moves", &["connect4", "depth 4"], "h\n121212\n");
    assert_eq!((run.status, &*run.stdout), (1, "0000\na\n"));
    assert!(
        run.stderr
            .starts_with("position 1: move 1: cannot play 'h'"),
        "{}",
        run.stderr
    );
}

#[test]
fn two_processes_play_a_whole_game() {
    for game in ["connect4", "othello:size=6", "quoridor:size=5", "maze"] {
        let run = script("play-game", &[game, "nodes 2000", "nodes 50"], "");
        assert_eq!(run.status, 0, "{game}: {}", run.stderr);
        let moves = Vec::from_iter(
            run.stdout
                .lines()
                .take_while(|line| !line.contains(' ') && !line.starts_with('X')),
        );
        let result = reply(
            game,
            &format!("position startpos moves {}\nquery result", moves.join(" ")),
        );
        assert_ne!(result, "response none\n");
        assert!(
            run.stdout.ends_with(&result["response".len() + 1..]),
            "{}",
            run.stdout
        );
    }
    let run = script("play-game", &["connect4", "depth x"], "");
    assert_eq!(run.status, 1);
    assert!(
        run.stderr.contains("needs a whole number"),
        "{}",
        run.stderr
    );
}

/// What `slurm-match 16` gives to a stand-in for `sbatch`, a line for each job.
#[cfg(unix)]
fn submitted(max_array_size: u32, options: &str) -> (Run, Vec<String>) {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let place = folder.path().display();
    for (name, body) in [
        (
            "scontrol",
            format!("echo 'MaxArraySize = {max_array_size}'"),
        ),
        (
            "sbatch",
            format!("echo \"$*\" >>'{place}/jobs'; grep -c . '{place}/jobs'"),
        ),
    ] {
        let path = folder.path().join(name);
        std::fs::write(&path, format!("#!/bin/sh\n{body}\n")).unwrap();
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
    }
    let command = format!(
        "PATH='{place}':$PATH ANYPLY='{PROGRAM}' bash scripts/slurm-match 16 '{place}/run' {options} -- --rounds 9"
    );
    let run = run_program("sh", &["-c", &command], "");
    let jobs = std::fs::read_to_string(folder.path().join("jobs")).unwrap_or_default();
    let telling = |job: &str| {
        let is_telling = |word: &&str| {
            ["-a", "--array", "--dep", "--time"]
                .iter()
                .any(|start| word.starts_with(start))
        };
        Vec::from_iter(job.split(' ').filter(is_telling)).join(" ")
    };
    (run, jobs.lines().map(telling).collect())
}

#[cfg(unix)]
#[test]
fn slurm_keeps_a_limit_on_tasks_and_merges_in_one_job() {
    for options in ["--array=1-16%4", "--array 0-15%4", "-a 1-16%4", "-a%4"] {
        assert_eq!(
            submitted(1001, &format!("{options} --time=5")).1,
            [
                "--time=5 --array=1-16%4",
                "--time=5 --dependency=afterany:1"
            ]
        );
    }
    assert_eq!(
        submitted(11, "--array=1-16%4").1,
        [
            "--array=1-10%4",
            "--dependency=afterany:1 --array=1-6%4",
            "--dependency=afterany:1:2"
        ]
    );
    assert_eq!(
        submitted(11, "").1,
        ["--array=1-10", "--array=1-6", "--dependency=afterany:1:2"]
    );
    let (refused, jobs) = submitted(1001, "--array=3,5");
    assert!(refused.stderr.contains("all 16 shards") && jobs.is_empty());
}

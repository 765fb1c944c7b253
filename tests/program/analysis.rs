//! KataGo's JSON analysis protocol, and its command line.

use serde_json::{Value, json};

use crate::support::{Conversation, run};

/// A query about a 5x5 board, with the fields of `more`.
fn query(id: &str, more: Value) -> Value {
    let mut query = json!({
        "id": id, "rules": "chinese", "komi": 0.5, "boardXSize": 5, "boardYSize": 5,
        "moves": [], "maxVisits": 30,
    });
    (query.as_object_mut().unwrap()).extend(more.as_object().unwrap().clone());
    query
}

fn parsed<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<Value> {
    lines
        .into_iter()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn replies_with(flags: &[&str], requests: &[Value]) -> Vec<Value> {
    let input = String::from_iter(requests.iter().map(|request| format!("{request}\n")));
    let run = run(&[&["analysis", "--hash", "8"], flags].concat(), input);
    assert!(
        run.status == 0 && run.stderr.contains("ready to begin handling"),
        "{}",
        run.stderr
    );
    parsed(run.stdout.lines())
}

/// The one reply to a query.
fn answer(more: Value) -> Value {
    let mut replies = replies_with(&[], &[query("q", more)]);
    assert_eq!(replies.len(), 1, "{replies:?}");
    replies.remove(0)
}

fn number(value: &Value) -> f64 {
    value
        .as_f64()
        .unwrap_or_else(|| panic!("{value} is no number"))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// A query that only `terminate` ends.
fn endless(id: &str) -> Value {
    query(
        id,
        json!({ "maxVisits": 1_u64 << 40, "reportDuringSearchEvery": 0.01 }),
    )
}

#[test]
fn a_report_has_the_moves_the_policy_and_the_owners() {
    let reply = answer(json!({
        "moves": [["B", "C3"]], "includePolicy": true, "includeOwnership": true, "analysisPVLen": 1,
    }));
    assert_eq!(
        (&reply["turnNumber"], &reply["isDuringSearch"]),
        (&json!(1), &json!(false))
    );
    let root = &reply["rootInfo"];
    assert_eq!(
        (&root["currentPlayer"], &root["visits"]),
        (&json!("W"), &json!(30))
    );
    assert!(
        number(&root["winrate"]) < 0.3 && number(&root["scoreLead"]) < -3.0,
        "{root}"
    );
    assert!(
        number(&root["rawWinrate"]) < 0.3 && number(&root["scoreStdev"]) > 0.0,
        "{root}"
    );
    let moves = list(&reply["moveInfos"]);
    assert_eq!(
        moves.iter().map(|mv| number(&mv["visits"])).sum::<f64>(),
        29.0
    );
    for (order, mv) in moves.iter().enumerate() {
        assert!(mv["order"] == order && mv["pv"][0] == mv["move"] && list(&mv["pv"]).len() <= 2);
        assert!(number(&mv["lcb"]) <= number(&mv["winrate"]) && number(&mv["prior"]) > 0.0);
    }
    let policy = Vec::from_iter(list(&reply["policy"]).iter().map(number));
    assert!(policy.len() == 26 && policy[12] == -1.0 && policy.iter().sum::<f64>().abs() < 1e-3);
    assert!(list(&reply["ownership"]).len() == 25 && number(&reply["ownership"][12]) < -0.5);
}

#[test]
fn figures_can_be_for_one_colour() {
    let [white, black] = ["SIDETOMOVE", "BLACK"].map(|viewer| {
        answer(json!({
            "moves": [["B", "C3"]], "includeOwnership": true,
            "overrideSettings": { "reportAnalysisWinratesAs": viewer },
        }))
    });
    for (pointer, sum) in [
        ("/rootInfo/winrate", 1.0),
        ("/rootInfo/rawLead", 0.0),
        ("/moveInfos/0/scoreLead", 0.0),
        ("/moveInfos/0/lcb", 1.0),
        ("/ownership/12", 0.0),
    ] {
        let both = [&white, &black].map(|reply| number(reply.pointer(pointer).unwrap()));
        assert!(
            (both[0] + both[1] - sum).abs() < 1e-4,
            "{pointer}: {both:?}"
        );
    }
}

#[test]
fn stones_set_the_first_player_and_the_handicap_bonus() {
    let root = |mut more: Value| {
        more["initialStones"] = json!([["B", "B2"], ["b", "(3,1)"]]);
        more["includePolicy"] = json!(true);
        let reply = answer(more);
        assert!(reply["policy"][8] == -1.0 && reply["policy"][16] == -1.0);
        reply["rootInfo"].clone()
    };
    let chinese = root(json!({}));
    assert_eq!(chinese["currentPlayer"], "W");
    assert_eq!(root(json!({ "initialPlayer": "B" }))["currentPlayer"], "B");
    let as_komi = root(json!({ "whiteHandicapBonus": 0, "komi": 2.5 }));
    assert_eq!(as_komi["rawLead"], chinese["rawLead"]);
    assert_ne!(
        root(json!({ "whiteHandicapBonus": "0" }))["rawLead"],
        chinese["rawLead"]
    );
}

#[test]
fn a_game_is_analysed_past_its_end() {
    let moves = json!([["B", "C3"], ["W", "pass"], ["B", "pass"], ["W", "B2"]]);
    let request = query(
        "q",
        json!({ "moves": moves, "analyzeTurns": [3, 4], "rules": "japanese" }),
    );
    let replies = replies_with(&[], &[request]);
    assert_eq!(replies.len(), 2);
    assert!(
        number(&replies[0]["rootInfo"]["winrate"]) < 0.3,
        "{}",
        replies[0]
    );
    assert!(
        replies
            .iter()
            .all(|reply| !list(&reply["moveInfos"]).is_empty())
    );
}

#[test]
fn the_search_keeps_to_allowed_moves() {
    let rule = |moves: &[&str]| json!([{ "player": "B", "moves": moves, "untilDepth": 1 }]);
    let reply = answer(json!({ "allowMoves": rule(&["A1", "C3"]), "avoidMoves": rule(&["C3"]) }));
    assert!(list(&reply["moveInfos"]).len() == 1 && reply["moveInfos"][0]["move"] == "A1");
    let none = replies_with(&[], &[query("q", json!({ "allowMoves": rule(&[]) }))]);
    assert!(
        none[0]["error"].is_string() && none[1]["noResults"] == true,
        "{none:?}"
    );
}

#[test]
fn waiting_turns_go_by_priority_and_can_be_terminated() {
    let mut engine = Conversation::start(&["analysis", "--hash", "8"]);
    engine.send(&endless("long").to_string());
    assert!(engine.read_until("{")[0].contains(r#""isDuringSearch":true"#));
    let turns = json!({
        "moves": [["B", "C3"], ["W", "B2"], ["B", "B3"]],
        "analyzeTurns": [0, 1, 2, 3], "priorities": [-1, 7, 3, 9],
    });
    let stops = [
        json!({ "id": "s", "action": "terminate", "terminateId": "game", "turnNumbers": [3] }),
        json!({ "id": "t", "action": "terminate", "terminateId": "long" }),
    ];
    for request in [
        query("game", turns),
        query("late", json!({ "priority": 3 })),
    ]
    .iter()
    .chain(&stops)
    {
        engine.send(&request.to_string());
    }
    let (lines, status) = engine.finish();
    let replies = parsed(lines.iter().map(String::as_str));
    assert!(status == 0 && stops.iter().all(|stop| replies.contains(stop)));
    let finals = Vec::from_iter(
        replies
            .iter()
            .filter(|reply| reply["isDuringSearch"] == false),
    );
    let order = finals
        .iter()
        .map(|reply| format!("{} {}", reply["id"].as_str().unwrap(), reply["turnNumber"]));
    assert_eq!(
        Vec::from_iter(order),
        ["game 3", "long 0", "game 1", "game 2", "late 0", "game 0"]
    );
    assert!(finals[0]["noResults"] == true && number(&finals[1]["rootInfo"]["visits"]) > 1.0);
}

#[test]
fn searches_end_by_time_by_terminate_all_and_with_the_input() {
    let timed =
        answer(json!({ "maxVisits": 1_u64 << 40, "overrideSettings": { "maxTime": 0.05 } }));
    assert_eq!(timed["isDuringSearch"], false);
    let many = [
        "-override-config",
        "numAnalysisThreads=64,numSearchThreadsPerAnalysisThread=64",
    ];
    let stop = json!({ "id": "s", "action": "terminate_all" });
    let replies = replies_with(&many, &[endless("a"), endless("b"), endless("c"), stop]);
    assert_eq!(
        replies
            .iter()
            .filter(|reply| reply["isDuringSearch"] == false)
            .count(),
        3
    );
    replies_with(&["-quit-without-waiting"], &[endless("a"), endless("b")]);
}

#[test]
fn actions_are_echoed_with_their_answers() {
    let actions = ["query_version", "query_models", "clear_cache"];
    let requests = actions.map(|action| json!({ "id": "a", "action": action, "own": 1 }));
    let replies = replies_with(&[], &requests);
    assert!(replies[0]["version"] == "1.16.4" && replies[0]["own"] == 1);
    assert_eq!(replies[1]["models"][0]["name"], "built-in");
    assert_eq!(replies[2], requests[2]);
    assert!(run(&["version"], "").stdout.contains("KataGo v1.16.4"));
}

#[test]
fn a_fault_names_its_field_and_the_session_goes_on() {
    let faults = [
        (
            "moves",
            json!([["B", "C3"], ["W", "C3"]]),
            "Illegal move 1: C3",
        ),
        ("moves", json!([["B", "F1"]]), "'F1'"),
        ("moves", json!([["red", "A1"]]), "'red'"),
        ("moves", json!(null), "required"),
        (
            "initialStones",
            json!([["B", "A1"], ["W", "(0,4)"]]),
            "two stones",
        ),
        (
            "initialStones",
            json!([["B", "A1"], ["W", "A2"], ["W", "B1"]]),
            "no liberty",
        ),
        ("boardXSize", json!(29), "from 1 to 25"),
        ("rules", json!("ing"), "unknown rules"),
        ("rules", json!({ "tax": "SOME" }), "tax"),
        ("komi", json!(7.25), "half"),
        ("maxVisits", json!(0), "from 1"),
        ("analyzeTurns", json!([1]), "from 0 to 0"),
        ("priorities", json!([1, 2]), "one for each"),
        ("reportDuringSearchEvery", json!(-1), "at least"),
        ("overrideSettings", json!({ "maxTime": "soon" }), "maxTime"),
        ("action", json!("dance"), "'dance'"),
    ];
    let requests = faults
        .each_ref()
        .map(|(field, value, _)| query("q", json!({ *field: value })));
    let replies = replies_with(&[], &requests);
    assert_eq!(replies.len(), faults.len());
    for ((field, _, cause), reply) in faults.iter().zip(replies) {
        let names_cause = reply["error"]
            .as_str()
            .is_some_and(|text| text.contains(cause));
        assert!(
            reply["id"] == "q" && reply["field"] == *field && names_cause,
            "{reply}"
        );
    }
    let general = parsed(
        run(&["analysis"], b"[1]\n{\"id\":1}\n{\n\xff\n")
            .stdout
            .lines(),
    );
    assert!(general.len() == 4 && general.iter().all(|reply| reply["error"].is_string()));
}

#[test]
fn other_rules_always_get_a_warning_and_unused_fields_get_one_once() {
    let more =
        json!({ "rules": "stone_scoring", "typo": 1, "overrideSettings": { "antiMirror": true } });
    let replies = replies_with(&[], &[query("a", more.clone()), query("b", more)]);
    let (warnings, results): (Vec<_>, Vec<_>) = replies
        .iter()
        .partition(|reply| reply["warning"].is_string());
    let fields = Vec::from_iter(warnings.iter().map(|warning| &warning["field"]));
    assert_eq!(fields, ["rules", "overrideSettings", "typo", "rules"]);
    assert!(results.len() == 2 && results.iter().all(|reply| reply["rootInfo"].is_object()));
}

#[test]
fn configs_are_read_as_people_save_them() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    write(
        "inner.cfg",
        "maxVisits = 9\nnnMaxBatchSize = 8\nlogErrorsAndWarnings = true\n",
    );
    let outer = write(
        "outer.cfg",
        "\u{feff}maxVisits = 5\r\n@include inner.cfg # more\r\n",
    );
    let request = query("q", json!({ "maxVisits": null })).to_string();
    for (overrides, visits) in [("", 9), ("maxVisits=4", 4)] {
        let run = run(
            &["analysis", "-config", &outer, "-override-config", overrides],
            &request,
        );
        assert_eq!(parsed(run.stdout.lines())[0]["rootInfo"]["visits"], visits);
        assert!(
            run.stderr
                .contains("no effect in anyply: log*, nnMaxBatchSize\n"),
            "{}",
            run.stderr
        );
    }
    for (text, cause) in [
        ("maxVisits = many", "maxVisits cannot be 'many'"),
        ("\nmaxVisits", "line 2"),
        ("@include bad.cfg", "includes itself"),
        ("@include missing.cfg", "missing.cfg"),
    ] {
        let run = run(&["analysis", "-config", &write("bad.cfg", text)], "");
        assert!(
            run.status == 1 && run.stderr.contains(cause),
            "{}",
            run.stderr
        );
    }
    let run = run(&["analysis", "-model", "missing.bin.gz"], "");
    assert!(
        run.status == 1 && run.stderr.contains("missing.bin.gz"),
        "{}",
        run.stderr
    );
}

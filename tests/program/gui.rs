//! The server behind `anyply gui`, and its guards. `.ci/checks/gui.sh` drives the page.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use serde_json::{Value, json};
use tungstenite::WebSocket;
use tungstenite::client::IntoClientRequest;

use crate::support::{Conversation, run};

const PATIENCE: Duration = Duration::from_secs(120);

struct Server {
    _program: Conversation,
    address: String,
    query: String,
}

struct Socket(WebSocket<TcpStream>);

impl Server {
    fn start(arguments: &[&str]) -> Self {
        let mut program =
            Conversation::start(&[&["gui", "--port", "0", "--no-open"], arguments].concat());
        let link = program.read_until("http://").remove(0);
        let (address, query) = link["http://".len()..].split_once('/').unwrap();
        Self {
            _program: program,
            address: address.to_owned(),
            query: query.to_owned(),
        }
    }

    fn stream(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    fn exchange(&self, request: &str) -> String {
        let (mut stream, mut reply) = (self.stream(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    }

    fn get(&self, path: &str) -> String {
        self.exchange(&format!(
            "GET {path} HTTP/1.1\r\nHost: {}\r\n\r\n",
            self.address
        ))
    }

    fn socket_from(&self, origin: &str, path: &str) -> Option<Socket> {
        let mut request = format!("ws://{}{path}", self.address)
            .into_client_request()
            .unwrap();
        request
            .headers_mut()
            .insert("Origin", origin.parse().unwrap());
        Some(Socket(tungstenite::client(request, self.stream()).ok()?.0))
    }

    fn socket(&self, path: &str) -> Option<Socket> {
        self.socket_from(&format!("http://{}", self.address), path)
    }

    /// A socket, as soon as the server has room for one.
    fn await_room(&self) -> Socket {
        let started = Instant::now();
        loop {
            if let Some(socket) = self.socket("/engine") {
                return socket;
            }
            assert!(started.elapsed() < PATIENCE, "no socket was given back");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Socket {
    fn next(&mut self) -> String {
        self.0.read().unwrap().into_text().unwrap().to_string()
    }

    fn ask(&mut self, text: &str) -> String {
        self.0.send(text.into()).unwrap();
        self.next()
    }

    /// What a tournament tells next. After the standings it waits to be asked for another game.
    fn news_after(&mut self, last: &Value) -> Value {
        if last["standings"].is_object() {
            self.0.send("next".into()).unwrap();
        }
        self.next().parse().unwrap()
    }

    fn ask_json(&mut self, request: &Value) -> Value {
        serde_json::from_str(&self.ask(&request.to_string())).unwrap()
    }
}

fn status(reply: &str) -> &str {
    reply.split(' ').nth(1).unwrap()
}

fn tournament(game: &str, engines: usize, movetime: u32) -> Value {
    let engines = vec![json!({ "strategy": "mcts", "level": 20 }); engines];
    json!({ "game": game, "engines": engines, "rounds": 1, "movetime": movetime, "seed": 1 })
}

#[test]
fn it_serves_every_file_of_the_page_and_nothing_else() {
    let server = Server::start(&["--game", "go:size=5"]);
    assert!(server.address.starts_with("127.0.0.1:") && server.query.is_empty());
    assert!(
        server
            .get("/")
            .contains("content-security-policy: default-src 'self'")
    );
    assert!(
        server
            .get("/catalogue.json")
            .contains(r#""given":"go:size=5""#)
    );
    let folders =
        ["gui/page", "web"].map(|name| format!("{}/src/{name}", env!("CARGO_MANIFEST_DIR")));
    for entry in folders
        .iter()
        .flat_map(|folder| std::fs::read_dir(folder).unwrap())
    {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let is_served = [".js", ".css", "logo.svg"]
            .iter()
            .any(|end| name.ends_with(end));
        assert_eq!(
            status(&server.get(&format!("/{name}"))) == "200",
            is_served,
            "{name}"
        );
    }
    for path in ["/../Cargo.toml", "/Cargo.toml", "/%2e%2e/Cargo.toml"] {
        assert_eq!(status(&server.get(path)), "404");
    }
    for request in ["POST / HTTP/1.1\r\nHost: localhost\r\n\r\n", "\0\0\r\n\r\n"] {
        assert_eq!(status(&server.exchange(request)), "400");
    }
    let mut unused = server.stream();
    unused.shutdown(Shutdown::Write).unwrap();
    assert_eq!(unused.read(&mut [0]).unwrap(), 0);
    let taken = run(
        &[
            "gui",
            "--no-open",
            "--port",
            &server.address["127.0.0.1:".len()..],
        ],
        "",
    );
    assert!(taken.status == 1 && taken.stderr.contains("cannot listen on"));
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let server = Server::start(&[]);
    for (header, expected) in [
        ("Host: localhost:1", "200"),
        ("Host: [::1]", "200"),
        ("Host: rebound.example", "403"),
        ("Host: localhost.example", "403"),
        ("Host: 192.0.2.1", "403"),
        ("Accept: */*", "403"),
    ] {
        let reply = server.exchange(&format!("GET / HTTP/1.1\r\n{header}\r\n\r\n"));
        assert_eq!(status(&reply), expected, "{header}");
    }
    for path in ["/engine", "/records", "/tournament"] {
        assert!(server.socket(path).is_some());
        for origin in ["http://other.example", "http://127.0.0.1:1", "null"] {
            assert!(server.socket_from(origin, path).is_none(), "{origin}");
        }
    }
}

#[test]
fn with_a_host_the_link_carries_a_secret() {
    let [server, other] = [(); 2].map(|()| Server::start(&["--host", "127.0.0.1"]));
    assert!(server.query.starts_with("?key=") && server.query.len() == 37);
    for (query, is_right) in [
        (&*server.query, true),
        (&other.query, false),
        ("?key=", false),
        ("", false),
    ] {
        for path in ["/", "/catalogue.json", "/file.txt"] {
            assert_eq!(
                status(&server.get(&format!("{path}{query}"))) != "403",
                is_right
            );
        }
        assert_eq!(
            server.socket(&format!("/engine{query}")).is_some(),
            is_right
        );
    }
}

#[test]
fn a_page_gets_the_protocol_but_no_files_and_little_memory() {
    let (server, folder) = (Server::start(&[]), tempfile::tempdir().unwrap());
    let [maze, log] = ["maze.txt", "log.txt"].map(|name| folder.path().join(name));
    std::fs::write(&maze, "A.B").unwrap();
    let ragged = URL_SAFE_NO_PAD.encode("X".repeat(3000) + &"\nX".repeat(3000));
    let mut socket = server.socket("/engine").unwrap();
    for (option, cause) in [
        (
            format!("Debug Log File value {}", log.display()),
            "a page cannot set",
        ),
        (
            format!("evalfile value {}", maze.display()),
            "a page cannot set",
        ),
        (
            format!("BookFile value {}", maze.display()),
            "a page cannot set",
        ),
        ("Hash value 4096".to_owned(), "from 1 to 128"),
        ("Threads value 64".to_owned(), "from 1 to 4"),
        (format!("Game value maze:data={ragged}"), "too large"),
        (
            format!("Game value maze: FILE ={}", maze.display()),
            "cannot name a file",
        ),
        (
            format!("UCI_Variant value maze:file={}", maze.display()),
            "cannot name a file",
        ),
    ] {
        let reply = socket.ask(&format!("setoption name {option}"));
        assert!(reply.contains(cause), "{reply}");
    }
    assert!(!log.exists());
    assert!(socket.ask("fen").contains("the last Game was rejected"));
    let game = format!("maze:data={}", URL_SAFE_NO_PAD.encode("A.B"));
    assert_eq!(
        socket.ask(&format!("setoption name Game value {game}\n\nlegal")),
        "legal e"
    );

    let flood = format!("go infinite\n{}", "fen\n".repeat(2000));
    let mut reply = socket.ask(&flood);
    while reply.starts_with("info depth") {
        reply = socket.next();
    }
    assert!(reply.contains("too many commands"), "{reply}");
}

#[test]
fn sockets_are_limited_and_closing_one_ends_its_work() {
    let server = Server::start(&[]);
    let mut searching = server.socket("/engine").unwrap();
    searching.ask("setoption name Game value quoridor\ngo infinite\ngo depth 100");
    let mut playing = server.socket("/tournament").unwrap();
    let mut endless = tournament("go:size=5", 2, 10_000);
    endless["rounds"] = json!(500);
    playing.ask_json(&endless);
    playing.ask("next");
    let mut idle = Vec::from_iter(std::iter::from_fn(|| server.socket("/engine")).take(100));
    assert_eq!(idle.len(), 30);
    // A socket's place is given back only once its threads have ended.
    for busy in [searching, playing] {
        drop(busy);
        idle.push(server.await_room());
    }
}

/// The one game of `text`, as a request names it.
fn source(format: &str, text: &str) -> Value {
    json!({ "format": format, "text": text, "line": 1, "usual": "connect4", "fallback": "connect4" })
}

#[test]
fn records_come_back_and_cannot_name_a_file() {
    let server = Server::start(&[]);
    let mut socket = server.socket("/records").unwrap();
    let mut tree = json!([
        { "parent": 0, "move": "", "turn": 0 },
        { "parent": 0, "move": "e2", "turn": 1, "comment": "<b>]" },
        { "parent": 1, "move": "e8", "turn": 0 },
        { "parent": 1, "move": "d9", "turn": 0 },
    ]);
    let players = json!(["<i>]", "\""]);
    let game = |spec| json!({ "spec": spec, "tree": tree, "players": players, "ending": { "result": "0-1" } });
    let games = ["quoridor", "go:size=9x9,komi=7.5"].map(game);
    let named_file = game("maze:file=x");
    (0..4).for_each(|id| tree[id]["id"] = id.into());
    for (game, format) in games.into_iter().zip(["pgn", "sgf"]) {
        let saved = socket.ask_json(&json!({ "save": game }));
        assert_eq!(saved["format"], format);
        let text = saved["text"].as_str().unwrap();
        let opened = socket.ask_json(&json!({ "open": source(format, text) }));
        assert_eq!(
            ["spec", "tree", "players", "result"].map(|name| &opened[name]),
            [&game["spec"], &tree, &players, &json!("0-1")]
        );
    }
    let mut named_as_usual = source("pgn", "*");
    named_as_usual["usual"] = json!("maze:file=x");
    for request in [
        json!({ "open": source("pgn", "[Game \"maze:file=x\"] *") }),
        json!({ "open": named_as_usual }),
        json!({ "save": named_file }),
    ] {
        let reply = socket.ask_json(&request);
        assert!(
            reply["error"].as_str().unwrap().contains("data="),
            "{reply}"
        );
    }
}

#[test]
fn a_file_is_split_into_games_that_are_read_alone() {
    let text = "[White \"Zoë\"]\n\n1. d d 1-0\n\n[White \"Bob\"]\n\n1. d z 0-1\n";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let server = Server::start(&[file.path().to_str().unwrap()]);
    let mut socket = server.socket("/records").unwrap();
    let split = socket.ask_json(&json!({ "split": STANDARD.encode(text) }));
    let index = json!({ "format": "pgn", "games": [[0, 26, 1], [28, 53, 5]], "notes": [] });
    assert_eq!(split, json!({ "index": index, "text": text }));
    let body = |path| {
        server
            .get(path)
            .split_once("\r\n\r\n")
            .unwrap()
            .1
            .to_owned()
    };
    assert_eq!(body("/file.txt"), text);
    assert_eq!(body("/file.json").parse::<Value>().unwrap(), index);

    let mut faulty = source("pgn", &text[28..53]);
    faulty["line"] = json!(5);
    let list = socket.ask_json(&json!({ "list": [source("pgn", &text[..26]), faulty] }));
    assert_eq!(list[0], json!({ "players": ["Zoë", ""], "result": "1-0" }));
    let fault = list[1]["fault"].as_str().unwrap();
    assert!(fault.contains("line 7: move 2"), "{fault}");
}

#[test]
fn what_follows_the_end_of_a_game_is_saved_as_a_variation() {
    let server = Server::start(&[]);
    let mut socket = server.socket("/records").unwrap();
    for (format, text, tried, expected) in [
        ("pgn", "1. d d 1-0", "a", "1. d d ( 1... d 2. a ) 1-0"),
        (
            "sgf",
            "(;SZ[3]RE[B+R];B[aa])",
            "b2",
            "(;B[aa])(;B[aa];W[bb]))",
        ),
        ("sgf", "(;SZ[3]RE[B+F])", "b2", "RE[B+F](;)(;B[bb]))"),
        ("pgn", "[Result \"1-0\"] 1-0", "a", "make it the main line"),
    ] {
        let mut game = socket.ask_json(&json!({ "open": source(format, text) }));
        let tree = game["tree"].as_array_mut().unwrap();
        let end = tree.len() - 1;
        tree[end]["ends"] = json!(true);
        tree.push(json!({ "parent": end, "move": tried }));
        game["source"] = source(format, text);
        let saved = socket.ask_json(&json!({ "save": game })).to_string();
        assert!(saved.replace("\\n", "").contains(expected), "{saved}");
    }
}

#[test]
fn a_review_answers_each_move_and_cannot_name_a_file() {
    let server = Server::start(&[]);
    let mut socket = server.socket("/review").unwrap();
    let mut ask = |spec: &str, moves: &[&str]| {
        socket.ask_json(&json!({ "id": 7, "spec": spec, "moves": moves, "nodes": 2000 }))
    };
    for (spec, moves, refusal) in [
        ("maze:file=Cargo.toml", &["e"][..], "cannot name a file"),
        ("connect4", &["z"], "cannot play 'z'"),
        ("connect4", &[], "no move to judge"),
    ] {
        let reply = ask(spec, moves);
        assert!(
            reply["id"] == 7 && reply["error"].to_string().contains(refusal),
            "{reply}"
        );
    }
    let reply = ask("connect4", &["a", "b", "a", "b", "a", "b", "c"]);
    let judgement = &reply["judgement"];
    assert_eq!(
        json!([judgement["mark"], judgement["better"]]),
        json!(["blunder", ["a"]])
    );
}

#[test]
fn a_tournament_shows_the_end_of_a_game_of_go_with_the_dead_stones_off() {
    let server = Server::start(&[]);
    let mut request = tournament("go:size=5", 2, 1);
    request["engines"] = json!(vec![json!({ "strategy": "random", "level": 20 }); 2]);
    request["rounds"] = json!(500);
    let mut socket = server.socket("/tournament").unwrap();
    let mut news = socket.ask_json(&request);
    while news["scene"]["marking"]["marked"][0].is_null() {
        assert!(news["done"].is_null(), "no game had a dead stone");
        news = socket.news_after(&news);
    }
}

#[test]
fn a_tournament_is_played_by_built_in_engines_within_limits() {
    let server = Server::start(&[]);
    let mut socket = server.socket("/tournament").unwrap();
    let mut news = vec![socket.ask_json(&tournament("connect4:size=4x4,connect=3", 3, 1))];
    while news[news.len() - 1]["done"].is_null() {
        news.push(socket.news_after(&news[news.len() - 1]));
    }
    let finished = news
        .iter()
        .filter(|item| item["scene"]["result"].is_object());
    assert_eq!(finished.count(), 6);
    assert_eq!(news[news.len() - 2]["standings"]["games"], 6);

    let mut foreign = tournament("connect4", 2, 1);
    foreign["engines"][0]["strategy"] = json!("auto cmd=other");
    for (request, cause) in [
        (foreign, "Strategy cannot be"),
        (tournament("connect4", 9, 1), "from 2 to 8"),
        (tournament("connect4", 2, 99_999), "from 1 to 10000"),
        (tournament("maze", 2, 1), "no game for two"),
        (tournament("go:file=x", 2, 1), "cannot name a file"),
    ] {
        let reply = server.socket("/tournament").unwrap().ask_json(&request);
        assert!(reply["error"].as_str().unwrap().contains(cause), "{reply}");
    }
}

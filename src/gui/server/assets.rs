//! The page's files, which are part of the binary.

use super::http::Reply;
use crate::scene::svg;
use crate::web;

macro_rules! page_files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = page_files![
    "advice.js",
    "analysis.js",
    "catalogue.js",
    "chrome.js",
    "clock.js",
    "collection.js",
    "connection.js",
    "details.js",
    "dialogs.css",
    "earlier.js",
    "editor.js",
    "extras.js",
    "form.js",
    "game.js",
    "graph.js",
    "guard.js",
    "keeper.js",
    "keys.js",
    "layout.css",
    "leaving.js",
    "life.js",
    "lines.js",
    "link.js",
    "log.js",
    "main.js",
    "motion.js",
    "moves.js",
    "numbering.js",
    "opponent.js",
    "panels.css",
    "picker.js",
    "players.js",
    "pointer.js",
    "question.js",
    "recorder.js",
    "records.css",
    "records.js",
    "review.css",
    "review.js",
    "saving.js",
    "score.js",
    "seats.js",
    "server.js",
    "settings.js",
    "stage.css",
    "stage.js",
    "status.js",
    "storage.js",
    "strategies.js",
    "table.js",
    "targets.js",
    "timing.js",
    "toast.js",
    "tour.js",
    "tournament.js",
    "transport.js",
    "tree.js",
    "worst.js",
];

const SHARED_FILES: &[(&str, &str)] = &[
    ("board.css", svg::STYLES),
    ("controls.css", web::CONTROLS),
    ("dom.js", web::DOM),
    ("logo.svg", web::LOGO),
    ("shapes.js", web::SHAPES),
    ("theme.css", web::THEME),
];

pub fn find(path: &str) -> Option<Reply<'static>> {
    let name = path.strip_prefix('/')?;
    match name {
        "" => {
            let page = include_str!("../page/index.html")
                .replace("<!-- paints -->", svg::PAINTS)
                .replace("<!-- icons -->", web::ICONS);
            Some(Reply::file("index.html", page))
        }
        _ => (FILES
            .iter()
            .chain(SHARED_FILES)
            .find(|(known, _)| *known == name))
        .map(|&(_, text)| Reply::file(name, text)),
    }
}

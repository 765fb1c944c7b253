//! The little HTTP that a page needs: one GET a connection.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tungstenite::handshake::machine::TryParse;
use tungstenite::handshake::server::{Request, write_response};
use tungstenite::http::{Response, StatusCode};

const MAX_REQUEST_BYTES: usize = 32 << 10;
/// For a whole request to arrive, and for the other end to take what is written.
const PATIENCE: Duration = Duration::from_secs(20);
/// The page may load only from this server, and nobody may frame it.
const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// None if nothing comes. Browsers open connections ahead of need, and would take any reply on one
/// for the answer to their next request.
pub fn read_request(stream: &mut TcpStream) -> Result<Option<Request>> {
    let deadline = Instant::now() + PATIENCE;
    let mut bytes = Vec::new();
    let mut chunk = [0; 4096];
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(PATIENCE))?;
    while bytes.len() <= MAX_REQUEST_BYTES {
        let left = deadline.saturating_duration_since(Instant::now());
        let read = (stream.set_read_timeout(Some(left))).and_then(|()| stream.read(&mut chunk));
        let length = match read {
            // A read with a timeout fails so when the server is suspended and continued.
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            read => read.unwrap_or(0),
        };
        if length == 0 && bytes.is_empty() {
            return Ok(None);
        }
        ensure!(length > 0, "the request breaks off");
        bytes.extend(&chunk[..length]);
        if let Some((_, request)) = Request::try_parse(&bytes).context("expected a GET request")? {
            stream.set_read_timeout(None)?;
            return Ok(Some(request));
        }
    }
    bail!("the request is too long")
}

pub struct Reply<'a> {
    status: StatusCode,
    kind: &'static str,
    body: Cow<'a, str>,
}

impl<'a> Reply<'a> {
    pub fn file(name: &str, body: impl Into<Cow<'a, str>>) -> Self {
        let kind = match name.rsplit('.').next() {
            Some("html") => "text/html",
            Some("css") => "text/css",
            Some("js") => "text/javascript",
            Some("json") => "application/json",
            Some("svg") => "image/svg+xml",
            _ => "text/plain",
        };
        let status = StatusCode::OK;
        let body = body.into();
        Self { status, kind, body }
    }

    pub fn refusal(status: StatusCode, reason: &dyn Display) -> Self {
        Self {
            status,
            ..Self::file("", format!("{reason}\n"))
        }
    }

    pub fn send(&self, stream: &mut TcpStream) -> Result<()> {
        let head = Response::builder()
            .status(self.status)
            .header("Content-Type", format!("{}; charset=utf-8", self.kind))
            .header("Content-Length", self.body.len())
            .header("Content-Security-Policy", POLICY)
            .header("Cross-Origin-Resource-Policy", "same-origin")
            .header("X-Content-Type-Options", "nosniff")
            .header("Referrer-Policy", "same-origin")
            .header("Cache-Control", "no-cache")
            .header("Connection", "close");
        let mut bytes = Vec::new();
        write_response(&mut bytes, &head.body(())?)?;
        stream.write_all(&bytes)?;
        Ok(stream.write_all(self.body.as_bytes())?)
    }
}

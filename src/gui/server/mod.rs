//! The server of the browser's board: the page, and WebSockets for the protocol, records,
//! reviews and tournaments. Each connection has a thread.

mod access;
mod assets;
mod conversation;
mod http;
mod secret;
mod socket;

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use tungstenite::handshake::server::Request;
use tungstenite::http::StatusCode;

use super::review::{self, Reviews};
use super::tournament::Tournament;
use super::{GivenFile, catalogue, restrictions};
use crate::game::Spec;
use crate::games;
use crate::io::input::quoted;
use access::AccessCheck;
use conversation::in_background;
use http::Reply;
use socket::Socket;

const USUAL_PORT: u16 = 7878;
const MAX_CONNECTIONS: usize = 96;
/// A tab uses up to six.
const MAX_SOCKETS: usize = 32;
const MAX_COMMAND_BYTES: usize = 2 << 20;
/// A whole file in base64, or a game with its edits. `recorder.js` keeps to it.
const MAX_RECORD_BYTES: usize = 128 << 20;
/// After a failed `accept`, as when the process is out of file descriptors.
const RETRY_DELAY: Duration = Duration::from_millis(50);

/// A count of the things of one kind that may be in use at a time.
#[derive(Default)]
struct Quota(Arc<()>);

impl Quota {
    /// The share is given back when it is dropped.
    fn take(&self, most: usize) -> Option<Arc<()>> {
        Some(self.0.clone()).filter(|share| Arc::strong_count(share) <= most + 1)
    }
}

pub struct Server {
    listener: TcpListener,
    access: AccessCheck,
    /// The game that `--game` names.
    first_game: Option<Spec>,
    pub file: Option<GivenFile>,
    sockets: Quota,
}

impl Server {
    pub fn bind(host: Option<&str>, port: Option<u16>, game: Option<&Spec>) -> Result<Self> {
        let first_game = game.map(Spec::self_contained).transpose()?;
        if let Some(spec) = &first_game {
            restrictions::admit_game(spec)?;
            games::open(spec)?;
        }
        let address = host.unwrap_or("127.0.0.1").trim_matches(['[', ']']);
        let listener = match port {
            Some(port) => TcpListener::bind((address, port)),
            None => TcpListener::bind((address, USUAL_PORT))
                .or_else(|_| TcpListener::bind((address, 0))),
        };
        let port = port.map(|port| format!(" port {port}")).unwrap_or_default();
        let listener =
            listener.with_context(|| format!("cannot listen on {}{port}", quoted(address)))?;
        Ok(Self {
            access: AccessCheck::new(host, listener.local_addr()?.port()),
            listener,
            first_game,
            file: None,
            sockets: Quota::default(),
        })
    }

    /// Where the page is. The first link works on this machine.
    pub fn links(&self) -> Result<Vec<String>> {
        let bound = self.listener.local_addr()?;
        let mut addresses = vec![bound.ip()];
        if bound.ip().is_unspecified() {
            let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
            let others = interfaces
                .iter()
                .filter(|interface| !interface.is_loopback());
            addresses = vec![Ipv4Addr::LOCALHOST.into()];
            addresses.extend(others.map(if_addrs::Interface::ip).filter(IpAddr::is_ipv4));
        }
        let link = |ip| {
            format!(
                "http://{}/{}",
                SocketAddr::new(ip, bound.port()),
                self.access.query()
            )
        };
        Ok(addresses.into_iter().map(link).collect())
    }

    pub fn serve(&self) -> ! {
        let connections = Quota::default();
        thread::scope(|scope| {
            loop {
                let Ok((stream, _)) = self.listener.accept() else {
                    thread::sleep(RETRY_DELAY);
                    continue;
                };
                let Some(share) = connections.take(MAX_CONNECTIONS) else {
                    continue;
                };
                let attend = move || {
                    let _share = share;
                    if let Err(error) = self.attend(stream) {
                        log::debug!("a connection ended: {error:#}");
                    }
                };
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, attend) {
                    log::error!("cannot start a thread: {error}");
                }
            }
        })
    }

    fn attend(&self, mut stream: TcpStream) -> Result<()> {
        let request = match http::read_request(&mut stream) {
            Ok(Some(request)) => request,
            Ok(None) => return Ok(()),
            Err(error) => return Reply::refusal(StatusCode::BAD_REQUEST, &error).send(&mut stream),
        };
        let path = request.uri().path();
        let asset = assets::find(path);
        if let Err(error) = self.access.check(&request, asset.is_some() && path != "/") {
            return Reply::refusal(StatusCode::FORBIDDEN, &error).send(&mut stream);
        }
        let reply = match (path, &self.file) {
            ("/engine", _) => {
                return self.upgrade(stream, &request, MAX_COMMAND_BYTES, conversation::protocol);
            }
            ("/records", _) => {
                return self.upgrade(stream, &request, MAX_RECORD_BYTES, conversation::records);
            }
            ("/review", _) => {
                let serve = |socket| in_background(socket, &Reviews::default(), review::threads());
                return self.upgrade(stream, &request, MAX_COMMAND_BYTES, serve);
            }
            ("/tournament", _) => {
                let serve = |socket| in_background(socket, &Tournament::new()?, 1);
                return self.upgrade(stream, &request, MAX_COMMAND_BYTES, serve);
            }
            ("/catalogue.json", file) => {
                let mut catalogue = catalogue::json(self.first_game.as_ref())?;
                if let Some(GivenFile { name, number, .. }) = file {
                    catalogue["file"] = serde_json::json!({ "name": name, "number": number });
                }
                Reply::file(path, catalogue.to_string())
            }
            ("/file.json", Some(file)) => Reply::file(path, serde_json::to_string(&file.index)?),
            ("/file.txt", Some(file)) => Reply::file(path, &file.text),
            _ => asset
                .unwrap_or_else(|| Reply::refusal(StatusCode::NOT_FOUND, &"there is no such page")),
        };
        reply.send(&mut stream)
    }

    fn upgrade(
        &self,
        mut stream: TcpStream,
        request: &Request,
        max_message_bytes: usize,
        serve: impl FnOnce(Socket) -> Result<()>,
    ) -> Result<()> {
        let Some(_share) = self.sockets.take(MAX_SOCKETS) else {
            return Reply::refusal(StatusCode::SERVICE_UNAVAILABLE, &"too many tabs are open")
                .send(&mut stream);
        };
        match tungstenite::handshake::server::create_response(request) {
            Ok(response) => serve(Socket::accept(stream, &response, max_message_bytes)?),
            Err(error) => Reply::refusal(StatusCode::BAD_REQUEST, &error).send(&mut stream),
        }
    }
}

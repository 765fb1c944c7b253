//! Which requests are let in: the checks of Host, Origin and the secret.

use std::net::IpAddr;

use anyhow::{Result, ensure};
use subtle::ConstantTimeEq;
use tungstenite::handshake::server::Request;
use tungstenite::http::uri::Authority;

pub struct AccessCheck {
    /// The address that `--host` opened to other machines, and the secret that requests must then carry.
    remote: Option<(String, String)>,
}

impl AccessCheck {
    pub fn new(host: Option<&str>, port: u16) -> Self {
        Self {
            remote: host.map(|host| (host.to_owned(), super::secret::of_port(port))),
        }
    }

    /// What a link ends in.
    pub fn query(&self) -> String {
        (self.remote.as_ref()).map_or_else(String::new, |(_, secret)| format!("?key={secret}"))
    }

    /// Against DNS rebinding: another site can point a name of its own here, but not an address.
    fn knows(&self, name: &str) -> bool {
        let address: Option<IpAddr> = name.trim_matches(['[', ']']).parse().ok();
        name.eq_ignore_ascii_case("localhost")
            || match &self.remote {
                Some((host, _)) => address.is_some() || name.eq_ignore_ascii_case(host),
                None => address.is_some_and(|address| address.is_loopback()),
            }
    }

    /// A request that `is_public`, as for a style sheet, needs no secret.
    pub fn check(&self, request: &Request, is_public: bool) -> Result<()> {
        let header = |name| Some(request.headers().get(name)?.to_str().unwrap_or_default());
        let host = header("Host").unwrap_or_default();
        let authority: Option<Authority> = host.parse().ok();
        ensure!(
            authority.is_some_and(|authority| self.knows(authority.host())),
            "this server does not answer to that Host; use the link that anyply gui printed"
        );
        // Browsers name the origin of every WebSocket. A script on this machine may leave it out.
        ensure!(
            header("Origin")
                .is_none_or(|origin| origin.eq_ignore_ascii_case(&format!("http://{host}"))),
            "requests from another Origin are refused"
        );
        if let Some((_, secret)) = self.remote.as_ref().filter(|_| !is_public) {
            let mut pairs = request.uri().query().unwrap_or_default().split('&');
            ensure!(
                pairs
                    .find_map(|pair| pair.strip_prefix("key="))
                    .is_some_and(|key| key.as_bytes().ct_eq(secret.as_bytes()).into()),
                "the link lacks its key; use the whole link that anyply gui printed"
            );
        }
        Ok(())
    }
}

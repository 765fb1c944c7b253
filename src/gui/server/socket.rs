//! A WebSocket of text messages that one thread reads while others write.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use tungstenite::handshake::server::{Response, write_response};
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

/// The stream under both halves. The reading half writes too, to answer a ping or a close, so each
/// write is made whole under a lock.
struct Wire {
    stream: TcpStream,
    writing: Mutex<()>,
    /// No message may follow the answer to a close. This is held while one is sent.
    is_closing: Mutex<bool>,
}

struct Half(Arc<Wire>);

impl Read for Half {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&self.0.stream).read(buffer)
    }
}

impl Write for Half {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _turn = self.0.writing.lock();
        match (&self.0.stream).write_all(bytes) {
            Ok(()) => Ok(bytes.len()),
            // This ends the reading as well, and with it whatever the page has started.
            Err(error) => self.0.stream.shutdown(Shutdown::Both).and(Err(error)),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The messages that arrive, until the socket closes.
pub struct Socket(WebSocket<Half>);

pub struct Sender(Mutex<Option<WebSocket<Half>>>);

impl Socket {
    pub fn accept(
        stream: TcpStream,
        response: &Response,
        max_message_bytes: usize,
    ) -> Result<Self> {
        let (writing, is_closing) = Default::default();
        let mut half = Half(Arc::new(Wire {
            stream,
            writing,
            is_closing,
        }));
        let mut head = Vec::new();
        write_response(&mut head, response)?;
        half.write_all(&head)?;
        let config = WebSocketConfig::default()
            .max_message_size(Some(max_message_bytes))
            .max_frame_size(Some(max_message_bytes));
        Ok(Self(WebSocket::from_raw_socket(
            half,
            Role::Server,
            Some(config),
        )))
    }

    pub fn sender(&self) -> Sender {
        let half = Half(self.0.get_ref().0.clone());
        Sender(Mutex::new(Some(WebSocket::from_raw_socket(
            half,
            Role::Server,
            None,
        ))))
    }
}

impl Iterator for Socket {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        loop {
            match self.0.read().ok()? {
                Message::Text(text) => return Some(text.to_string()),
                Message::Close(_) => {
                    *self.0.get_ref().0.is_closing.lock().ok()? = true;
                    return self.0.flush().ok().and(None);
                }
                _ => {}
            }
        }
    }
}

impl Sender {
    /// Once a message has failed, the rest are dropped.
    pub fn send(&self, text: &str) {
        let mut half = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        half.take_if(|half| {
            let wire = half.get_ref().0.clone();
            let is_closing = wire
                .is_closing
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            *is_closing || half.send(text.into()).is_err()
        });
    }
}

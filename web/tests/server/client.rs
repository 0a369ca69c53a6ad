//! A server of the test's own, and a client that sends exactly the bytes that it is given.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::path::Path;

use serde_json::Value;
use tavola_env::Rules;
use tavola_models::Model;
use tavola_web::{Server, Settings};

#[derive(Clone, Copy)]
pub struct Client(pub SocketAddr);

#[derive(Debug)]
pub struct Reply {
    /// 0 if the server only hung up.
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("{self:?}"))
    }
}

impl Client {
    pub fn of(settings: Settings) -> Client {
        let server = Server::bind(SocketAddr::from(([127, 0, 0, 1], 0)), settings).unwrap();
        let client = Client(server.address());
        std::thread::spawn(|| server.run());
        client
    }

    pub fn plain() -> Client {
        Client::of(Settings::default())
    }

    pub fn send(self, request: &[u8]) -> Reply {
        let (mut stream, mut bytes) = (TcpStream::connect(self.0).unwrap(), Vec::new());
        // A server that refuses early hangs up on the rest.
        let _ = stream.write_all(request).and_then(|()| stream.shutdown(Shutdown::Write));
        let _ = stream.read_to_end(&mut bytes);
        let text = String::from_utf8(bytes).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap_or_default();
        Reply { status: head.get(9..12).map_or(0, |code| code.parse().unwrap()), head: head.into(), body: body.into() }
    }

    pub fn get(self, path: &str) -> Reply {
        self.send(format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes())
    }

    pub fn post(self, route: &str, body: &Value) -> Reply {
        self.send(&posting(route, body.to_string().as_bytes()))
    }

    /// The answer to a request that must succeed.
    pub fn ask(self, route: &str, body: Value) -> Value {
        let reply = self.post(route, &body);
        assert_eq!(reply.status, 200, "{body}: {}", reply.body);
        reply.json()
    }
}

pub fn posting(route: &str, body: &[u8]) -> Vec<u8> {
    let fields = format!("Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
    [format!("POST /api/{route} HTTP/1.1\r\n{fields}\r\n\r\n").as_bytes(), body].concat()
}

/// A run folder with one checkpoint.
pub fn make_run(folder: &Path, spec: &str) -> Model {
    let model = Model::untrained(&Rules::parse(spec).unwrap(), 1);
    std::fs::create_dir_all(folder.join("checkpoints")).unwrap();
    for name in ["model.safetensors", "checkpoints/000001.safetensors"] {
        std::fs::write(folder.join(name), model.to_bytes()).unwrap();
    }
    model
}

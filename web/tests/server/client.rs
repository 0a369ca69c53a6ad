//! A server of the test's own, and a client that sends exactly the bytes that it is given.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::path::Path;
use std::time::Duration;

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
    fn read(stream: TcpStream) -> Reply {
        let mut stream = BufReader::new(stream);
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") && stream.read_line(&mut head).is_ok_and(|bytes| bytes > 0) {}
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = String::new();
        stream.take(length.unwrap_or(0)).read_to_string(&mut body).unwrap();
        Reply { status: head.get(9..12).map_or(0, |code| code.parse().unwrap()), head, body }
    }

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
        Reply::read(self.start(request))
    }

    /// For bytes that may be only a part of a request, for whose rest the server would wait.
    pub fn send_and_give_up(self, request: &[u8]) -> Reply {
        let stream = self.start(request);
        stream.set_read_timeout(Some(Duration::from_millis(100))).unwrap();
        if stream.peek(&mut [0]).is_err() {
            let _ = stream.shutdown(Shutdown::Write);
        }
        stream.set_read_timeout(None).unwrap();
        Reply::read(stream)
    }

    /// Sends a request, and does not wait for the answer.
    pub fn start(self, request: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(self.0).unwrap();
        // A server that refuses early hangs up on the rest.
        let _ = stream.write_all(request);
        stream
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

//! What the server refuses, and its limits.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tavola_web::{Server, Settings, limits};

use crate::client::{Client, make_run, posting};

fn status_with(client: Client, fields: &str) -> u16 {
    client.send(format!("GET /api/runs HTTP/1.1\r\n{fields}\r\n").as_bytes()).status
}

#[test]
fn only_the_servers_own_names_are_answered() {
    let client = Client::of(Settings { hosts: vec!["club.test".into()], ..Settings::default() });
    for host in ["localhost", "LocalHost:80", &client.0.to_string(), "[::1]:8027", "club.test:8027"] {
        assert_eq!(status_with(client, &format!("Host: {host}\r\n")), 200, "{host}");
    }
    for host in
        ["other.test", "localhost.other.test", "127.0.0.1.other.test", "other.test@localhost", "a.club.test", ""]
    {
        assert_eq!(status_with(client, &format!("Host: {host}\r\n")), 403, "{host}");
    }
    assert_eq!(status_with(client, ""), 400);
    assert_eq!(status_with(client, "Host: localhost\r\nHost: other.test\r\n"), 400);
}

#[test]
fn only_the_servers_own_page_may_ask() {
    let client = Client::plain();
    let status = |origin| status_with(client, &format!("Host: localhost:8027\r\nOrigin: {origin}\r\n"));
    assert_eq!(status("http://localhost:8027"), 200);
    for origin in ["http://other.test", "null", "http://localhost:8028", "http://localhost:8027.other.test", ""] {
        assert_eq!(status(origin), 403, "{origin}");
    }
    let form = String::from_utf8(posting("open", br#"{"text": "hex"}"#)).unwrap();
    assert_eq!(client.send(form.as_bytes()).status, 200);
    assert_eq!(client.send(form.replace("application/json", "text/plain").as_bytes()).status, 415);
    assert!(client.get("/").head.contains("default-src 'self'"));
}

#[test]
fn a_request_can_name_only_agents_on_offer() {
    let folder = tempfile::tempdir().unwrap();
    let (runs, outside, trace) = ["runs", "outside", "trace"].map(|name| folder.path().join(name)).into();
    make_run(&runs.join("inside"), "hex:size=3");
    make_run(&outside, "hex:size=3");
    let client = Client::of(Settings { runs: runs.clone(), agents: vec!["perfect".into()], ..Settings::default() });
    let question = |agent: &str| json!({"spec": "hex:size=3", "agent": agent, "level": 4});

    let offers = client.ask("agents", json!({"spec": "hex:size=3"}));
    let ids: Vec<&str> =
        offers["agents"].as_array().unwrap().iter().map(|offer| offer["id"].as_str().unwrap()).collect();
    assert_eq!(ids, ["zoo", "mcts", "random", "guest:1", "run:inside"]);
    for agent in ids.into_iter().chain(["run:inside/000001"]) {
        assert!(client.ask("step", question(agent))["token"].is_string());
    }

    let paths = [&outside, &outside.join("model.safetensors"), &runs.join("inside")].map(|p| p.display().to_string());
    let made_up = [format!("run:{}", outside.display()), format!("gtp:touch {}", trace.display())];
    let others = [
        "run:../outside",
        "run:inside/../../outside",
        "run:inside/model",
        "run:outside/000002",
        "mcts:sims=999999999",
        "perfect",
        "guest:2",
        "",
    ];
    for agent in paths.iter().chain(&made_up).map(String::as_str).chain(others) {
        for route in ["step", "judge"] {
            let reply = client.post(route, &question(agent));
            assert!(reply.status == 400 && reply.body.contains("there is no agent"), "{agent}: {reply:?}");
        }
    }
    assert!(!trace.exists());
}

#[test]
fn a_guest_is_refused_at_the_start_only_if_it_can_play_no_game() {
    let folder = tempfile::tempdir().unwrap();
    let run = folder.path().join("run");
    make_run(&run, "hex:size=3");
    let is_accepted = |name: &str| {
        let settings = Settings { agents: vec![name.into()], ..Settings::default() };
        Server::bind(([127, 0, 0, 1], 0).into(), settings).is_ok()
    };
    for name in ["Zoo:sims=5", "perfect", "mcts:ms=5", "gtp:no-such-engine", run.to_str().unwrap()] {
        assert!(is_accepted(name), "{name}");
    }
    for name in ["mtcs", "mcts:sims=0", "random:sims=5", "zoo:sim=5", folder.path().to_str().unwrap()] {
        assert!(!is_accepted(name), "{name}");
    }
}

#[test]
fn only_the_pages_own_files_are_served() {
    let (client, page) = (Client::plain(), std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("page"));
    let (mut folders, mut served) = (vec![page.clone()], 0);
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|ending| ["html", "js", "css", "svg"].iter().any(|e| ending == *e)) {
                let address = format!("/{}", path.strip_prefix(&page).unwrap().display()).replace('\\', "/");
                assert!(client.get(&address).body == std::fs::read_to_string(&path).unwrap(), "{address}");
                served += 1;
            }
        }
    }
    assert!(served > 20);
    for path in ["/../Cargo.toml", "/%2e%2e/Cargo.toml", "/types.d.ts", "/api/step"] {
        assert_eq!(client.get(path).status, 404, "{path}");
    }
}

#[test]
fn sizes_have_limits() {
    let client = Client::plain();
    let padded = |size: usize| format!(r#"{{"text": "hex"}}{}"#, " ".repeat(size - 15)).into_bytes();
    assert_eq!(client.send(&posting("open", &padded(limits::BODY))).status, 200);

    // A declared length is refused before any of the body comes.
    let too_long = posting("open", &padded(limits::BODY + 1));
    let reply = client.send(&too_long[..too_long.len() - limits::BODY - 1]);
    assert!(reply.status == 413 && reply.json()["error"].as_str().unwrap().contains("1 MiB"), "{reply:?}");
    let head =
        "POST /api/open HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nTransfer-Encoding: chunked";
    let chunked = [format!("{head}\r\n\r\n{:x}\r\n", limits::BODY + 1).into_bytes(), padded(limits::BODY + 1)].concat();
    assert_eq!(client.send(&chunked).status, 413);

    assert_eq!(status_with(client, &format!("Host: localhost\r\nCookie: {}\r\n", "x".repeat(2 * limits::HEAD))), 431);
    let reply = client.post("position", &json!({"spec": "hex", "steps": vec!["a1"; limits::STEPS + 1]}));
    assert!(reply.status == 400 && reply.body.contains("at most 50000 steps"), "{reply:?}");
}

#[test]
fn a_search_ends_by_the_clock_and_a_request_cannot_set_it() {
    let client = Client::plain();
    // This level's 20,000 rollouts of a whole match would take many minutes, so the margin can be wide.
    let started = Instant::now();
    client.ask("step", json!({"spec": "carrom:points=30", "agent": "mcts", "level": 5}));
    assert!(started.elapsed() < 10 * limits::SEARCH_TIME);
    for (key, value) in [("level", 0), ("level", 7), ("ms", 60_000), ("sims", 1 << 30)] {
        let mut question = json!({"spec": "hex", "agent": "mcts", "level": 1});
        question[key] = json!(value);
        assert_eq!(client.post("step", &question).status, 400, "{question}");
    }
}

fn search(level: u8) -> Value {
    json!({"spec": "hex", "agent": "mcts", "level": level})
}

#[test]
fn a_search_beyond_the_limit_is_told_to_try_again_while_moves_go_on() {
    let client = Client::of(Settings { threads: 1, ..Settings::default() });
    let (answers, answered) = std::sync::mpsc::channel();
    for answers in vec![answers; 1 + limits::WAITING + 1] {
        std::thread::spawn(move || answers.send(client.post("step", &search(6))));
    }
    let refused = answered.recv().unwrap();
    assert!(refused.status == 503 && refused.head.contains("retry-after"), "{refused:?}");
    assert_eq!(client.ask("position", json!({"spec": "hex", "steps": ["d4"]}))["actor"], 1);
    let early: Vec<_> = answered.try_iter().collect();
    assert!(early.len() < limits::WAITING, "the move was answered only after the searches");
    let statuses: Vec<u16> = early.into_iter().chain(answered).map(|reply| reply.status).collect();
    assert_eq!(statuses, [200; 1 + limits::WAITING]);
    client.ask("step", search(1));
}

#[test]
fn a_slow_search_holds_up_no_other() {
    let client = Client::plain();
    let slow = std::thread::spawn(move || client.ask("step", search(6)));
    // If searches took turns, these would stop as soon as the slow one began.
    let mut quick = 0;
    while !slow.is_finished() && quick < 100 {
        client.ask("step", search(2));
        quick += 1;
        std::thread::sleep(limits::SEARCH_TIME / 100);
    }
    assert!(quick >= 10, "{quick}");
    slow.join().unwrap();
}

#[test]
fn requests_that_were_dropped_give_up_their_searches_and_their_places_in_the_queue() {
    let client = Client::of(Settings { threads: 1, agents: vec!["perfect".into()], ..Settings::default() });
    // Each would keep the only thread for minutes.
    let slow = json!({"spec": "hex:size=8", "steps": ["d4"], "agent": "guest:1", "level": 6}).to_string();
    let waiting: Vec<_> = (0..=limits::WAITING).map(|_| client.start(&posting("judge", slow.as_bytes()))).collect();
    std::thread::sleep(Duration::from_secs(1));
    assert_eq!(client.post("step", &search(2)).status, 503);
    drop(waiting);
    let mut statuses = (0..100).map(|_| {
        std::thread::sleep(Duration::from_millis(100));
        client.post("step", &search(2)).status
    });
    assert_eq!(statuses.find(|&status| status != 503), Some(200));
}

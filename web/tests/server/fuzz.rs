//! Requests with random changes, in their values and in their bytes. None may make the server fail, a refusal must be
//! short and printable, and a step that it gives must be legal.
//!
//! `TAVOLA_FUZZ_CASES=200000 cargo test --release -p tavola-web fuzz` tries that many of each kind.

use serde_json::{Value, json};
use tavola_env::{Record, Rng, Rules, Spec, entries};

use crate::client::{Client, Reply, posting};

const KEYS: [&str; 12] =
    ["spec", "steps", "seed", "known", "throw", "agent", "level", "deep", "text", "change", "bytes", "number"];
const ODD_VALUES: &str = r#"[null, true, 0, 1, -1, 0.5, 1e300, 4294967296, 18446744073709551615, "", " ",
    "\u0000\u001b[2J", "pass", "roll2", "x0a1e9f-0", "hex:size=2", "konane:files=5,ranks=5", "碁", "run:", "guest:0", "zoo",
    [], [[]], [""], {}]"#;

/// Requests that would succeed: each route at the first positions of each game.
fn requests() -> Vec<(&'static str, Value)> {
    let (rng, mut requests) = (&mut Rng::with_seed(2), Vec::new());
    for entry in entries() {
        let mut record = Record::new(&Rules::new(Spec::default_of(entry)).unwrap());
        while record.steps().len() < 6 && record.end().outcome().is_none() {
            let mut question = json!(record);
            (question["agent"], question["level"], question["throw"]) = (json!("random"), json!(1), json!(true));
            requests.extend(["position", "agents", "step", "judge", "review"].map(|route| (route, question.clone())));
            requests.extend(["open", "save"].map(|route| (route, json!({"text": record.to_string()}))));
            let change = json!({"spot": [rng.u8(..20), "x"]});
            requests.push(("edit", json!({"spec": entry.name, "text": record.end().text(), "change": change})));
            record.push(&record.end().token(record.end().random_action(rng, &mut Vec::new()))).unwrap();
        }
    }
    requests
}

/// Sends the requests through `attempt`, and checks that many are accepted and many refused.
fn fuzz(mut attempt: impl FnMut(Client, &str, &Value, &mut Rng) -> (Vec<u8>, Reply)) {
    let cases = std::env::var("TAVOLA_FUZZ_CASES").map_or(3000, |n| n.parse().expect("TAVOLA_FUZZ_CASES is a number"));
    let (client, requests, rng, mut accepted) = (Client::plain(), requests(), &mut Rng::with_seed(1), 0);
    for _ in 0..cases {
        let (route, question) = rng.choice(&requests).unwrap();
        let (sent, reply) = attempt(client, route, question, rng);
        let context = format!("{:?} got {} {:.300}", String::from_utf8_lossy(&sent), reply.status, reply.body);
        assert!(reply.status < 500 || reply.status == 505, "{context}");
        accepted += usize::from(reply.status == 200);
        if let Some(answer) = serde_json::from_str::<Value>(&reply.body).ok().filter(|_| reply.status != 200) {
            let message = answer["error"].as_str().expect(&context);
            assert!(message.len() < 1500 && !message.contains(char::is_control), "{context}");
        }
    }
    assert!((cases / 10..cases * 9 / 10).contains(&accepted), "{accepted} were accepted");
    assert_eq!(client.get("/").status, 200);
}

#[test]
fn any_values_are_refused_or_get_a_legal_answer() {
    let (odd, others): (Vec<Value>, _) = (serde_json::from_str(ODD_VALUES).unwrap(), requests());
    fuzz(|client, route, question, rng| {
        let mut question = question.clone();
        for _ in 0..rng.usize(1..3) {
            let key = KEYS[rng.usize(..KEYS.len())];
            let value = if rng.bool() { rng.choice(&odd).unwrap() } else { &rng.choice(&others).unwrap().1[key] };
            match &mut question[key] {
                Value::Array(steps) if rng.bool() => steps.insert(rng.usize(..=steps.len()), value.clone()),
                old => *old = value.clone(),
            }
        }
        question.as_object_mut().unwrap().retain(|_, value| !value.is_null() || rng.u8(..4) == 0);
        let reply = client.post(route, &question);
        if route == "step" && reply.status == 200 {
            let line = json!({"spec": question["spec"], "steps": question.get("steps").unwrap_or(&json!([]))});
            Record::parse(&line.to_string()).unwrap().push(reply.json()["token"].as_str().unwrap()).unwrap();
        }
        (question.to_string().into_bytes(), reply)
    });
}

#[test]
fn any_bytes_are_refused_or_answered() {
    let mutate = |bytes: &mut Vec<u8>, rng: &mut Rng| {
        let start = rng.usize(..bytes.len());
        let span = start..bytes.len().min(start + rng.usize(..5));
        let new = match rng.u8(..4) {
            0 => Vec::new(),
            1 => bytes[span.clone()].repeat(rng.usize(2..200)),
            2 => bytes[span.clone()].to_ascii_uppercase(),
            _ => vec![rng.u8(..)],
        };
        bytes.splice(span, new);
    };
    fuzz(|client, route, question, rng| {
        let (mut body, in_body) = (question.to_string().into_bytes(), rng.bool());
        if in_body {
            mutate(&mut body, rng);
        }
        let mut request = posting(route, &body);
        if !in_body {
            mutate(&mut request, rng);
        }
        let reply = if in_body { client.send(&request) } else { client.send_and_give_up(&request) };
        (request, reply)
    });
}

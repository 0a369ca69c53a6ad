//! A run in progress, and what a user or the system does to it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::lab::{CONFIG, Lab, unbroken};

/// A run that would go on for minutes. A test that fails does not leave it behind.
struct Training(Child);

impl Training {
    fn start(lab: &Lab, setup: &str) -> Training {
        let line = "train tiny.toml --out run --threads 1 --minutes 5";
        let mut training = Training(lab.command(setup, line).spawn().unwrap());
        while !lab.path("run/ladder/.lock").exists() {
            assert!(training.0.try_wait().unwrap().is_none());
            sleep(Duration::from_millis(5));
        }
        training
    }

    fn send(&self, signal: &str) {
        assert!(
            Command::new("sh").args(["-c", &format!("kill -{signal} {}", self.0.id())]).status().unwrap().success()
        );
    }

    fn summary(mut self) -> Value {
        assert!(self.0.wait().unwrap().success());
        serde_json::from_reader(self.0.stdout.take().unwrap()).unwrap()
    }
}

impl Drop for Training {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn an_interrupt_saves_and_stops_even_if_nobody_is_listening() {
    for signal in ["INT", "TERM"] {
        let lab = Lab::new();
        let mut training = Training::start(&lab, "");
        drop(training.0.stderr.take());
        sleep(Duration::from_millis(100));
        training.send(signal);
        let summary = training.summary();
        let games = summary["games"].as_u64().unwrap();
        assert!(lab.saved()[0] == games && summary["seconds"].as_f64().unwrap() < 60.0);
        lab.train(games + 30);
        assert!(lab.read("run/model.safetensors") == unbroken(games + 30));
    }
}

#[test]
fn a_slow_round_gets_its_checkpoints_under_nohup_while_a_second_process_is_refused() {
    let lab = Lab::new();
    lab.write("tiny.toml", CONFIG.replace("size=3", "size=5").replace("4, round = 64", "2000, round = 100000"));
    let mut training = Training::start(&lab, "trap '' HUP");
    training.send("HUP");
    let second = lab.command("", "train tiny.toml --out run").output().unwrap();
    assert!(second.status.code() == Some(2) && String::from_utf8_lossy(&second.stderr).contains("in use by another"));
    let said = BufReader::new(training.0.stderr.take().unwrap()).lines().nth(1).expect("it went on").unwrap();
    assert!(said.starts_with("checkpoint 2 "), "{said}");
    drop(training);
    assert!(lab.run("train tiny.toml --out run --games 1").1.starts_with("Going on"));
}

#[test]
fn time_asleep_is_not_time_trained() {
    let (lab, started) = (Lab::new(), Instant::now());
    let training = Training::start(&lab, "");
    sleep(Duration::from_millis(200));
    training.send("STOP");
    sleep(Duration::from_secs(6));
    training.send("CONT");
    training.send("INT");
    let trained = training.summary()["seconds"].as_f64().unwrap();
    assert!(trained < started.elapsed().as_secs_f64() - 3.5, "{trained}");
}

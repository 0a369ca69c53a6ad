//! An outside engine's process: asked with a time limit, and ended together with all that it started.

use std::io::{BufReader, Write};
use std::process::{self, Child, ChildStderr, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use tavola_env::InputError;

use super::Protocol;
use super::command::Command;
use super::line::{LONGEST, Line, read_line};
use crate::{Forfeit, Stop};

/// How long an engine has to leave by itself.
const GRACE: Duration = Duration::from_secs(1);
/// How often a wait looks whether it should end.
const GLANCE: Duration = Duration::from_millis(20);

/// How many lines wait to be read before the engine is held up.
const QUEUE: usize = 256;

/// An engine's answer, or its refusal.
pub type Response = Result<String, String>;

pub enum Breakdown {
    Closed,
    TooLong,
    /// What it said, and what is wrong with that.
    Garbled(String),
}

pub struct Process {
    child: Child,
    guard: Option<Child>,
    protocol: Protocol,
    /// Threads do the writing and the reading, as either can block for ever.
    commands: Sender<String>,
    /// `None` once a pipe is closed.
    lines: Receiver<Option<Line>>,
    /// The last line on its stderr, once that is closed.
    last_words: Receiver<String>,
    timeout: Duration,
    /// Whether it has answered all that it was asked.
    is_in_step: bool,
}

impl Process {
    pub fn start(command: &Command) -> Result<Process, Forfeit> {
        let mut engine = process::Command::new(&command.program);
        engine.args(&command.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut guard = start_guard(&mut engine);
        let mut child = engine.spawn().map_err(|error| {
            end_group(&mut guard);
            Forfeit::Fault(format!("it could not be started: {error}"))
        })?;
        let pipes = (child.stdin.take(), child.stdout.take().map(tavola_store::decode), child.stderr.take());
        let (Some(mut stdin), Some(mut stdout), Some(stderr)) = pipes else { unreachable!("all three are piped") };
        let (commands, asked) = mpsc::channel::<String>();
        let (heard, lines) = mpsc::sync_channel(QUEUE);
        let (said, last_words) = mpsc::channel();
        let Command { protocol, timeout, .. } = *command;
        let broken = heard.clone();
        thread::spawn(move || said.send(last_line(stderr)));
        thread::spawn(move || {
            asked.iter().try_for_each(|text| stdin.write_all(text.as_bytes())).or_else(|_| broken.send(None))
        });
        thread::spawn(move || {
            while let Ok(Some(line)) = read_line(&mut stdout, protocol) {
                heard.send(Some(line))?;
            }
            heard.send(None)
        });
        Ok(Process { child, guard, protocol, commands, lines, last_words, timeout, is_in_step: true })
    }

    pub fn is_in_step(&self) -> bool {
        self.is_in_step
    }

    /// Whether it is in step, and still running.
    pub fn is_sound(&mut self) -> bool {
        self.is_in_step && matches!(self.child.try_wait(), Ok(None))
    }

    /// Sends lines that have no answer.
    pub fn send(&self, command: &str) {
        let end = if self.protocol == Protocol::Gomocup { "\r\n" } else { "\n" };
        // If the thread is gone, the next answer shows it.
        let _ = self.commands.send(command.replace('\n', end) + end);
    }

    /// Shows `read` each line until it has the answer. The engine has its timeout, and `thinking` besides.
    pub fn ask<T>(
        &mut self,
        command: &str,
        thinking: Duration,
        stop: Stop,
        read: impl FnMut(&Line) -> Result<Option<T>, Breakdown>,
    ) -> Result<T, Forfeit> {
        self.exchange(command, thinking, false, stop, read)
    }

    /// Sends a harmless command again and again, until a line is `answer`.
    pub fn insist(&mut self, command: &str, answer: &str, stop: Stop) -> Result<(), Forfeit> {
        self.exchange(command, Duration::ZERO, true, stop, |line| Ok((line.text == answer).then_some(())))
    }

    fn exchange<T>(
        &mut self,
        command: &str,
        thinking: Duration,
        repeats: bool,
        stop: Stop,
        mut read: impl FnMut(&Line) -> Result<Option<T>, Breakdown>,
    ) -> Result<T, Forfeit> {
        self.is_in_step = false;
        self.send(command);
        let command = first_line(command);
        let deadline = Instant::now() + self.timeout + thinking;
        let breakdown = loop {
            match self.lines.recv_timeout(GLANCE.min(deadline.saturating_duration_since(Instant::now()))) {
                Ok(Some(line)) if !line.is_whole => break Breakdown::TooLong,
                Ok(Some(line)) => match read(&line) {
                    Ok(Some(answer)) => {
                        self.is_in_step = true;
                        return Ok(answer);
                    }
                    Ok(None) => {}
                    Err(breakdown) => break breakdown,
                },
                Ok(None) | Err(RecvTimeoutError::Disconnected) => break Breakdown::Closed,
                Err(RecvTimeoutError::Timeout) if repeats => self.send(command),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if stop() {
                return Err(Forfeit::Stopped);
            }
            if Instant::now() >= deadline {
                let seconds = self.timeout.as_secs_f64();
                return Err(Forfeit::Fault(format!("it did not answer `{command}` within its timeout of {seconds} s")));
            }
        };
        Err(Forfeit::Fault(match breakdown {
            Breakdown::Closed => format!("it died at `{command}`{}", self.cause_of_death()),
            Breakdown::TooLong => format!("its answer to `{command}` has more than {LONGEST} bytes"),
            Breakdown::Garbled(what) => format!("it answered `{command}` with {what}"),
        }))
    }

    fn cause_of_death(&mut self) -> String {
        let status = self.wait().map(|status| format!(" ({status})"));
        let words = self.last_words.recv_timeout(GRACE).ok().filter(|words| !words.is_empty());
        let words = words.map(|words| format!(", saying: {}", crate::report::printable(&words)));
        status.into_iter().chain(words).collect()
    }

    fn wait(&mut self) -> Option<process::ExitStatus> {
        let deadline = Instant::now() + GRACE;
        loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(GLANCE / 10),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.is_sound() {
            self.send(if self.protocol == Protocol::Gomocup { "END" } else { "quit" });
            self.wait();
        }
        end_group(&mut self.guard);
        // These fail only if it is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Starts the leader of a new process group for the engine, which kills that group when its input ends. So nothing
/// outlives us, however we die, and a Ctrl-C that is meant for us does not look like the engine's fault.
#[cfg(unix)]
fn start_guard(engine: &mut process::Command) -> Option<Child> {
    use std::os::unix::process::CommandExt;
    let mut guard = process::Command::new("/bin/sh");
    guard.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
    let guard = guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    engine.process_group(guard.id().cast_signed());
    Some(guard)
}

#[cfg(not(unix))]
fn start_guard(_: &mut process::Command) -> Option<Child> {
    None
}

fn end_group(guard: &mut Option<Child>) {
    let Some(mut guard) = guard.take() else { return };
    // Closing the pipe is not enough if a fork of this process holds it too. A guard that is dead needs neither.
    let _ = guard.stdin.take().map(|mut pipe| pipe.write_all(b"\n"));
    let _ = guard.wait();
}

/// The answer to a command that must succeed.
pub fn granted(command: &str, response: Response) -> Result<String, Forfeit> {
    let command = first_line(command);
    response.map_err(|message| Forfeit::Fault(format!("it refused `{command}` with {}", InputError::quote(&message))))
}

fn first_line(command: &str) -> &str {
    command.lines().next().unwrap_or_default()
}

fn last_line(stderr: ChildStderr) -> String {
    let mut stderr = BufReader::new(stderr);
    let lines = std::iter::from_fn(|| read_line(&mut stderr, Protocol::Gtp).ok().flatten());
    lines.map(|line| line.text.trim().to_string()).filter(|text| !text.is_empty()).last().unwrap_or_default()
}

/// What `read` makes of an engine's output.
#[cfg(test)]
pub fn read_all<T>(
    output: &str,
    protocol: Protocol,
    mut read: impl FnMut(&Line) -> Result<Option<T>, Breakdown>,
) -> Result<T, InputError> {
    let mut output = output.as_bytes();
    let mut lines = std::iter::from_fn(|| read_line(&mut output, protocol).unwrap());
    lines.find_map(|line| read(&line).transpose()).and_then(Result::ok).ok_or_else(|| InputError::new("no answer"))
}

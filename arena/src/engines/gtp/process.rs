//! An outside engine's process: asked with a time limit, and ended together with all that it started.

use std::io::{BufRead, BufReader, Write};
use std::process::{self, Child, ChildStderr, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use tavola_env::InputError;

use super::command::Command;
use super::{LONGEST, read_line};
use crate::{Forfeit, Stop};

/// How long an engine has to leave by itself.
const GRACE: Duration = Duration::from_secs(1);
/// How often a wait looks whether it should end.
const GLANCE: Duration = Duration::from_millis(20);

/// The text after `=`, or that after `?`.
pub type Response = Result<String, String>;

enum Breakdown {
    Closed,
    TooLong,
    NotGtp(String),
}

pub struct Process {
    child: Child,
    guard: Option<Child>,
    /// A thread does the writing and the reading, as either can block for ever.
    commands: Sender<String>,
    responses: Receiver<Result<Response, Breakdown>>,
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
        let (answered, responses) = mpsc::channel();
        let (said, last_words) = mpsc::channel();
        thread::spawn(move || said.send(last_line(stderr)));
        thread::spawn(move || {
            asked.iter().try_for_each(|command| {
                let sent = stdin.write_all((command + "\n").as_bytes()).map_err(|_| Breakdown::Closed);
                answered.send(sent.and_then(|()| read_response(&mut stdout))).map_err(drop)
            })
        });
        Ok(Process { child, guard, commands, responses, last_words, timeout: command.timeout, is_in_step: true })
    }

    pub fn is_in_step(&self) -> bool {
        self.is_in_step
    }

    /// Whether it is in step, and still running.
    pub fn is_sound(&mut self) -> bool {
        self.is_in_step && matches!(self.child.try_wait(), Ok(None))
    }

    pub fn ask(&mut self, command: &str, stop: Stop) -> Result<Response, Forfeit> {
        self.is_in_step = false;
        // If the thread is gone, so is the other channel.
        let _ = self.commands.send(command.into());
        let deadline = Instant::now() + self.timeout;
        let breakdown = loop {
            match self.responses.recv_timeout(GLANCE.min(deadline.saturating_duration_since(Instant::now()))) {
                Ok(Ok(response)) => {
                    self.is_in_step = true;
                    return Ok(response);
                }
                Ok(Err(breakdown)) => break breakdown,
                Err(RecvTimeoutError::Disconnected) => break Breakdown::Closed,
                Err(RecvTimeoutError::Timeout) if stop() => return Err(Forfeit::Stopped),
                Err(RecvTimeoutError::Timeout) if Instant::now() < deadline => {}
                Err(RecvTimeoutError::Timeout) => {
                    let seconds = self.timeout.as_secs_f64();
                    return Err(Forfeit::Fault(format!(
                        "it did not answer `{command}` within its timeout of {seconds} s"
                    )));
                }
            }
        };
        Err(Forfeit::Fault(match breakdown {
            Breakdown::Closed => format!("it died at `{command}`{}", self.cause_of_death()),
            Breakdown::TooLong => format!("its answer to `{command}` has more than {LONGEST} bytes"),
            Breakdown::NotGtp(line) => format!("it answered `{command}` with {line}, which is not GTP"),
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
        if self.is_sound() && self.commands.send("quit".into()).is_ok() {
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

fn read_response(output: &mut impl BufRead) -> Result<Response, Breakdown> {
    let mut text = String::new();
    let mut bytes = 0;
    loop {
        let line = read_line(output).ok().flatten().ok_or(Breakdown::Closed)?;
        bytes += line.bytes;
        match line.text.trim() {
            _ if bytes > LONGEST || !line.is_whole => return Err(Breakdown::TooLong),
            "" if text.is_empty() => {}
            "" => break,
            line if text.is_empty() && !line.starts_with(['=', '?']) => {
                return Err(Breakdown::NotGtp(InputError::quote(line)));
            }
            line => text.extend([line, " "]),
        }
    }
    let (mark, rest) = text.split_at(1);
    Ok(if mark == "=" { Ok(rest.trim().into()) } else { Err(rest.trim().into()) })
}

fn last_line(stderr: ChildStderr) -> String {
    let mut stderr = BufReader::new(stderr);
    let lines = std::iter::from_fn(|| read_line(&mut stderr).ok().flatten());
    lines.map(|line| line.text.trim().to_string()).filter(|text| !text.is_empty()).last().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use tavola_fuzz::fuzz;

    use super::*;

    #[test]
    fn any_output_of_an_engine_is_read_as_a_printable_response_or_refused() {
        let seeds = ["= D6\n\n", "=\r\n\r\n", "\n? illegal move\n\n", "= a\nb\n\n"].map(|seed| (seed.to_string(), ()));
        fuzz(&seeds, |output, ()| {
            let response = read_response(&mut output.as_bytes()).map_err(|_| InputError::new("refused"))?;
            assert_eq!(output.chars().find(|c| matches!(c, '=' | '?')), Some(if response.is_ok() { '=' } else { '?' }));
            assert!(!response.unwrap_or_else(|message| message).contains(char::is_control));
            Ok(())
        });
    }
}

//! What follows `gtp:` in an agent's name: perhaps `timeout=SECONDS`, then a program and its arguments.

use std::path::PathBuf;
use std::time::Duration;

use tavola_env::InputError;

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub program: String,
    pub arguments: Vec<String>,
    /// For each response, the first too.
    pub timeout: Duration,
}

impl Command {
    const TIMEOUT: Duration = Duration::from_secs(30);
    const MOST_SECONDS: f64 = 86_400.0;

    pub fn parse(text: &str) -> Result<Command, InputError> {
        let mut words = split(text)?.into_iter().peekable();
        let timeout = match words.next_if(|word| word.starts_with("timeout=")) {
            Some(word) => timeout(&word["timeout=".len()..])?,
            None => Command::TIMEOUT,
        };
        let missing = || InputError::new("`gtp:` needs the command that starts the engine, as in `gtp:gtp-rhino -l 2`");
        Ok(Command { program: words.next().ok_or_else(missing)?, arguments: words.collect(), timeout })
    }

    /// Refuses a program that cannot be found, without starting anything.
    pub fn check(&self) -> Result<(), InputError> {
        let quoted = InputError::quote(&self.program);
        let fix = "give its path, such as `./engine`, and make it executable";
        let missing = |_| InputError::new(format!("there is no program {quoted} to run; {fix}"));
        which::which(&self.program).map(drop).map_err(missing)
    }

    /// The files that the words name, alone or after `=`, as in `--net=best.safetensors`.
    pub fn files(&self) -> Vec<PathBuf> {
        let words = [&self.program].into_iter().chain(&self.arguments);
        let paths = words.flat_map(|word| word.split(['=', ':']).chain([word.as_str()])).map(PathBuf::from);
        paths.filter(|path| path.is_file()).collect()
    }

    /// The same for commands that differ only in spacing and quotes.
    pub fn identity(&self) -> String {
        let words: Vec<&String> = [&self.program].into_iter().chain(&self.arguments).collect();
        format!("gtp:timeout={} {}", self.timeout.as_secs_f64(), serde_json::json!(words))
    }
}

fn timeout(text: &str) -> Result<Duration, InputError> {
    let quoted = InputError::quote(text);
    let most = Command::MOST_SECONDS;
    let seconds = text.parse().ok().filter(|seconds| (0.001..=most).contains(seconds));
    let refusal =
        || InputError::new(format!("timeout must be from 0.001 to {most} seconds, then a space, not {quoted}"));
    seconds.map(Duration::from_secs_f64).ok_or_else(refusal)
}

/// Spaces part the words, except within single or double quotes. Unlike in a shell, nothing else is special, so a
/// Windows path keeps its backslashes.
fn split(text: &str) -> Result<Vec<String>, InputError> {
    let mut words = Vec::new();
    let mut word = None::<String>;
    let mut quote = None;
    for c in text.chars() {
        match quote {
            Some(open) if c == open => quote = None,
            None if c.is_whitespace() => words.extend(word.take()),
            None if matches!(c, '"' | '\'') => (quote, word) = (Some(c), Some(word.unwrap_or_default())),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    match quote {
        Some(open) => Err(InputError::new(format!("the engine's command has an open {open}; close it"))),
        None => Ok(words),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_spaces_and_quotes_are_special() {
        let command = Command::parse(r#" timeout=2.5  "my engine" C:\nets\a '' --name="it's" $HOME;ls #1"#).unwrap();
        assert_eq!((&*command.program, command.timeout.as_millis()), ("my engine", 2500));
        assert_eq!(command.arguments, [r"C:\nets\a", "", "--name=it's", "$HOME;ls", "#1"]);
    }
}

//! What follows the protocol in an agent's name: perhaps settings, then a program and its arguments.

use std::path::PathBuf;
use std::time::Duration;

use tavola_env::InputError;

use super::Protocol;

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub protocol: Protocol,
    pub program: String,
    pub arguments: Vec<String>,
    /// For each response, the first too.
    pub timeout: Duration,
    /// The value of [the protocol's own setting](strength_setting).
    pub strength: Option<u32>,
}

impl Command {
    const TIMEOUT: Duration = Duration::from_secs(30);
    const MOST_SECONDS: f64 = 86_400.0;

    pub fn parse(protocol: Protocol, text: &str) -> Result<Command, InputError> {
        let mut words = split(text)?.into_iter();
        let mut timeout = Command::TIMEOUT;
        let mut strength = None;
        while let Some(word) = words.next() {
            match word.split_once('=') {
                Some(("timeout", seconds)) => timeout = parse_timeout(seconds)?,
                Some((key @ ("ms" | "depth"), value)) => strength = Some(parse_strength(protocol, key, value)?),
                _ => return Ok(Command { protocol, program: word, arguments: words.collect(), timeout, strength }),
            }
        }
        let example = match protocol {
            Protocol::Gtp => "gtp-rhino -l 2",
            Protocol::Gomocup => "ms=100 ./pbrain-rapfi",
            Protocol::NBoard => "depth=14 ./ntest x",
        };
        Err(InputError::new(format!(
            "`{protocol}:` needs the command that starts the engine, as in `{protocol}:{example}`"
        )))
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
        let setting = strength_setting(self.protocol).zip(self.strength);
        let strength = setting.map(|((key, _), value)| format!(" {key}={value}")).unwrap_or_default();
        format!("{}:timeout={}{strength} {}", self.protocol, self.timeout.as_secs_f64(), serde_json::json!(words))
    }
}

/// The setting by which a protocol gives an engine its strength, and its largest value.
fn strength_setting(protocol: Protocol) -> Option<(&'static str, u32)> {
    match protocol {
        Protocol::Gtp => None,
        Protocol::Gomocup => Some(("ms", 86_400_000)),
        Protocol::NBoard => Some(("depth", 60)),
    }
}

fn parse_strength(protocol: Protocol, key: &str, text: &str) -> Result<u32, InputError> {
    let refusal = match strength_setting(protocol) {
        Some((own, most)) if own == key => match text.parse().ok().filter(|value| (1..=most).contains(value)) {
            Some(value) => return Ok(value),
            None => format!("{key} must be from 1 to {most}, then a space, not {}", InputError::quote(text)),
        },
        Some((own, _)) => format!("`{protocol}:` has no setting `{key}`; use `{own}=N`"),
        None => format!("`{protocol}:` has no setting `{key}`; set the engine's strength in its own arguments"),
    };
    Err(InputError::new(refusal))
}

fn parse_timeout(text: &str) -> Result<Duration, InputError> {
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
        let command =
            Command::parse(Protocol::Gtp, r#" timeout=2.5  "my engine" C:\nets\a '' --name="it's" $HOME;ls #1"#)
                .unwrap();
        assert_eq!((&*command.program, command.timeout.as_millis()), ("my engine", 2500));
        assert_eq!(command.arguments, [r"C:\nets\a", "", "--name=it's", "$HOME;ls", "#1"]);
    }

    /// Ladders store these.
    #[test]
    fn an_identity_holds_the_protocol_and_the_settings() {
        let identity = |protocol, text| Command::parse(protocol, text).unwrap().identity();
        assert_eq!(identity(Protocol::Gtp, "x ms=1"), r#"gtp:timeout=30 ["x","ms=1"]"#);
        assert_eq!(identity(Protocol::Gomocup, "ms=5 timeout=2 x"), r#"gomocup:timeout=2 ms=5 ["x"]"#);
        assert_eq!(identity(Protocol::NBoard, "depth=14 x"), r#"nboard:timeout=30 depth=14 ["x"]"#);
    }
}

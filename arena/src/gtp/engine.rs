//! An agent as a GTP engine.

use std::fmt::Display;
use std::io::BufRead;

use tavola_env::geometry::Grid;
use tavola_env::{Actor, Error, InputError, Outcome, Player, Record, Rng, Rules, Spec};

use super::{LONGEST, colour, game_name, read_line};
use crate::{Agent, AgentPlayer};

const COMMANDS: [&str; 20] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "clear_board",
    "komi",
    "play",
    "genmove",
    "reg_genmove",
    "undo",
    "showboard",
    "final_score",
    "list_games",
    "set_game",
    "tavola-actor",
    "tavola-legal",
    "tavola-record",
];

/// `load` gives the agent for a game, and is asked again when `boardsize` changes it.
pub struct Engine<Load> {
    load: Load,
    player: AgentPlayer,
    game: Record,
    /// The length of the game before each move. A move may stand for several steps.
    history: Vec<usize>,
    rng: Rng,
}

pub struct Reply {
    /// The response, without the empty line that ends it.
    pub text: String,
    /// Why the command failed, for a person. Controllers match the response itself word for word.
    pub note: Option<String>,
}

/// The protocol's own words for a failure, and the reason.
struct Refusal(&'static str, String);

fn because<T: Display>(message: &'static str) -> impl Fn(T) -> Refusal {
    move |reason| Refusal(message, reason.to_string())
}

impl<Load: Fn(&Rules) -> Result<Agent, Error>> Engine<Load> {
    pub fn new(rules: &Rules, load: Load, seed: u64) -> Result<Self, Error> {
        let player = load(rules)?.sole_player();
        Ok(Engine { load, player, game: Record::new(rules), history: Vec::new(), rng: Rng::with_seed(seed) })
    }

    /// Answers each command before it reads the next, until `quit` or the end of the input.
    pub fn converse(
        &mut self,
        mut input: impl BufRead,
        mut say: impl FnMut(Reply) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let unreadable = |error| Error::Failure(format!("cannot read the commands: {error}"));
        while let Some(line) = read_line(&mut input).map_err(unreadable)? {
            if !line.is_whole {
                input.skip_until(b'\n').map_err(unreadable)?;
            }
            let (text, is_cut) =
                line.text.split_once('#').map_or((&*line.text, !line.is_whole), |(text, _)| (text, false));
            let words: Vec<&str> = text.split(' ').filter(|word| !word.is_empty()).collect();
            let (id, command) = match &words[..] {
                [] if !is_cut => continue,
                [id, command @ ..] if id.bytes().all(|byte| byte.is_ascii_digit()) => (*id, command),
                command => ("", command),
            };
            let outcome = match is_cut {
                true => Err(Refusal("syntax error", format!("a command may have at most {LONGEST} bytes"))),
                false => self.obey(command),
            };
            say(match outcome {
                Ok(text) => Reply { text: format!("={id} {text}"), note: None },
                Err(Refusal(message, reason)) => Reply { text: format!("?{id} {message}"), note: Some(reason) },
            })?;
            if !is_cut && command.first() == Some(&"quit") {
                break;
            }
        }
        Ok(())
    }

    fn obey(&mut self, command: &[&str]) -> Result<String, Refusal> {
        let (rules, end) = (self.game.rules().clone(), self.game.end());
        let mut known = COMMANDS.iter().chain(rules.dialect().empty_commands).copied();
        let done = |()| String::new();
        match *command {
            ["protocol_version", ..] => Ok("2".into()),
            ["name", ..] => Ok("Tavola".into()),
            ["version", ..] => Ok(env!("CARGO_PKG_VERSION").into()),
            ["known_command", name] => Ok(known.any(|known| known == name).to_string()),
            ["list_commands", ..] => Ok(known.collect::<Vec<_>>().join("\n")),
            ["quit", ..] => Ok(String::new()),
            ["boardsize", size] => self.resize([size, size]).map(done),
            ["boardsize", files, ranks] => self.resize([files, ranks]).map(done),
            ["clear_board", ..] => {
                self.restart(&rules);
                Ok(String::new())
            }
            ["komi", komi] if komi.parse::<f64>().is_ok() => Ok(String::new()),
            ["play", colour, word] => self.play(actor(colour)?, word).map(done),
            ["genmove", colour] => self.generate(actor(colour)?).map(|(game, word)| {
                self.advance(game);
                word
            }),
            ["reg_genmove", colour] => self.generate(actor(colour)?).map(|(_, word)| word),
            ["undo", ..] => {
                let steps = self.history.pop().ok_or("no move has been made").map_err(because("cannot undo"))?;
                self.game = self.game.truncated(steps);
                Ok(String::new())
            }
            // An empty line would end the response.
            ["showboard", ..] => Ok(end
                .scene()
                .to_string()
                .lines()
                .filter(|line| !line.trim().is_empty())
                .flat_map(|line| ["\n", line])
                .collect()),
            ["final_score", ..] => self.score(),
            ["list_games", ..] => Ok(game_name(&rules)),
            ["set_game", ref name @ ..] => self.confirm_game(&name.join(" ")).map(done),
            ["tavola-actor", ..] => Ok(colour(end.actor()).into()),
            ["tavola-legal", ..] => {
                Ok(end.legal_tokens().iter().map(|token| rules.dialect().word(token)).collect::<Vec<_>>().join(" "))
            }
            ["tavola-record", ..] => Ok(self.game.to_string()),
            [name, ..] if rules.dialect().empty_commands.contains(&name) => Ok(String::new()),
            [name, ..] if COMMANDS.contains(&name) => {
                Err(Refusal("syntax error", format!("`{name}` has the wrong arguments")))
            }
            _ => Err(Refusal("unknown command", "`list_commands` names the commands".into())),
        }
    }

    fn restart(&mut self, rules: &Rules) {
        (self.game, self.history) = (Record::new(rules), Vec::new());
    }

    fn advance(&mut self, game: Record) {
        if game.steps().len() > self.game.steps().len() {
            self.history.push(std::mem::replace(&mut self.game, game).steps().len());
        }
    }

    /// Another size is had by the option `size`, if the game has one and the agent can play it.
    fn resize(&mut self, size: [&str; 2]) -> Result<(), Refusal> {
        let [Ok(files), Ok(ranks)] = size.map(str::parse::<usize>) else {
            return Err(Refusal("syntax error", "a size is a whole number".into()));
        };
        let fits = |rules: &Rules| rules.encoding().layout().grid == Grid::new(files, ranks);
        let mut rules = self.game.rules().clone();
        if !fits(&rules) {
            let spec = rules.spec().to_string();
            let kept: Vec<&str> = spec.split([':', ',']).filter(|part| !part.starts_with("size=")).collect();
            let other = Rules::parse(&format!("{},size={files}", kept.join(","))).ok().filter(fits);
            let reason = format!("{spec} has no board of {files} by {ranks}");
            rules = other.ok_or(Refusal("unacceptable size", reason))?;
            self.player = (self.load)(&rules).map_err(because("unacceptable size"))?.sole_player();
        }
        self.restart(&rules);
        Ok(())
    }

    fn confirm_game(&mut self, name: &str) -> Result<(), Refusal> {
        let rules = self.game.rules().clone();
        if !name.eq_ignore_ascii_case(&game_name(&rules)) && Spec::parse(name).as_ref() != Ok(rules.spec()) {
            return Err(Refusal("unsupported game", format!("this engine was started for {}", rules.spec())));
        }
        self.restart(&rules);
        Ok(())
    }

    /// The game at the point where it is `actor`'s turn. Any colour may throw the dice.
    fn game_for(&self, actor: Actor) -> Result<Record, InputError> {
        let mut game = self.game.clone();
        let is_turn = |game: &Record| [actor, Actor::Chance, Actor::Nobody].contains(&game.end().actor());
        if let Some(token) = game.rules().dialect().unspoken.filter(|_| !is_turn(&game)) {
            // It is legal only where it is forced, and otherwise changes nothing.
            let _ = game.push(token);
        }
        let refusal = || InputError::new(format!("it is {}'s turn", colour(self.game.end().actor())));
        if is_turn(&game) { Ok(game) } else { Err(refusal()) }
    }

    fn play(&mut self, actor: Actor, word: &str) -> Result<(), Refusal> {
        let dialect = self.game.rules().dialect();
        let token = dialect.token(word);
        let (mut game, steps) = match self.game_for(actor) {
            Ok(game) => (game, vec![token]),
            Err(error) => {
                let steps = actor.player().and_then(|player| (dialect.out_of_turn)(self.game.end(), player, &token));
                (self.game.clone(), steps.ok_or(error).map_err(because("illegal move"))?)
            }
        };
        // A controller may pass on what another engine says after the end.
        if game.end().outcome().is_none() || steps != [dialect.when_over] {
            steps.iter().try_for_each(|token| game.push(token)).map_err(because("illegal move"))?;
        }
        self.advance(game);
        Ok(())
    }

    /// The game with one more step, and the word for that step.
    fn generate(&mut self, actor: Actor) -> Result<(Record, String), Refusal> {
        let mut game = self.game_for(actor).map_err(because("out of turn"))?;
        let (mut end, dialect) = (game.end().clone(), game.rules().dialect());
        let token = match end.actor() {
            Actor::Nobody => return Ok((game, dialect.when_over.into())),
            Actor::Chance => end.token(end.random_action(&mut self.rng, &mut Vec::new())),
            Actor::Player(_) => match self.player.step(&mut end, game.steps(), &mut self.rng, &|| false) {
                Err(reason) if reason.is_resignation() => return Ok((self.game.clone(), "resign".into())),
                step => step.map_err(because("cannot move"))?,
            },
        };
        game.push(&token).map_err(because("cannot move"))?;
        Ok((game, dialect.word(&token)))
    }

    fn score(&self) -> Result<String, Refusal> {
        let end = self.game.end();
        match end.outcome().ok_or("the game is not over").map_err(because("cannot score"))? {
            Outcome::Draw => Ok("0".into()),
            Outcome::Win(winner) => {
                let margin = (end.rules().dialect().margin)(end).map(|margin| margin.to_string());
                Ok(format!("{}+{}", ["B", "W"][winner.index()], margin.unwrap_or_default()))
            }
        }
    }
}

fn actor(colour: &str) -> Result<Actor, Refusal> {
    match &*colour.to_lowercase() {
        "b" | "black" => Ok(Player::Zero.into()),
        "w" | "white" => Ok(Player::One.into()),
        "chance" => Ok(Actor::Chance),
        _ => Err(Refusal("syntax error", "a colour is black, white or chance".into())),
    }
}

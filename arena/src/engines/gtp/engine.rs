//! An agent as a GTP engine.

use std::fmt::Display;
use std::io::Read;
use std::time::Duration;

use tavola_env::{Actor, Error, InputError, Outcome, Player, Record, RecordParser, Rules, Spec};

use super::dialect::Dialect;
use super::{SET_UP, colour, game_name};
use crate::clock::{self, Clock, Period};
use crate::engines::host::Host;
use crate::engines::line::{LONGEST, read_command};
use crate::engines::{Protocol, Reply};
use crate::{Agent, Forfeit};

const COMMANDS: [&str; 24] = [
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
    "time_settings",
    "kata-time_settings",
    "time_left",
    "showboard",
    "final_score",
    "list_games",
    "set_game",
    "tavola-actor",
    "tavola-legal",
    "tavola-record",
    SET_UP,
];

/// `load` gives the agent for a game, and is asked again when `boardsize` changes it.
pub struct Engine<Load> {
    host: Host<Load>,
    game: Record,
    /// The length of the game before each move. A move may stand for several steps.
    history: Vec<usize>,
    /// How many steps the game had when the controller exchanged the players' colours, if it has.
    exchanged_at: Option<usize>,
    /// A clock as a game starts, and black's and white's.
    new_clock: Option<Clock>,
    clocks: [Option<Clock>; 2],
}

/// The protocol's own words for a failure, and the reason.
struct Refusal(&'static str, String);

/// How the controller's colours and tokens map to the game's. Each map is its own inverse.
#[derive(Clone, Copy)]
struct Frame {
    exchanged_at: Option<usize>,
}

impl Frame {
    fn player(self, player: Player) -> Player {
        if self.exchanged_at.is_some() { player.other() } else { player }
    }

    fn actor(self, actor: Actor) -> Actor {
        actor.player().map_or(actor, |player| self.player(player).into())
    }

    fn token(self, rules: &Rules, token: String) -> String {
        let image = self.exchanged_at.and(Dialect::of(rules).exchange).and_then(|(_, image)| image(rules, &token));
        image.unwrap_or(token)
    }
}

fn because<T: Display>(message: &'static str) -> impl Fn(T) -> Refusal {
    move |reason| Refusal(message, reason.to_string())
}

impl<Load: Fn(&Rules) -> Result<Agent, Error>> Engine<Load> {
    pub fn new(opening: &Record, load: Load, seed: u64) -> Result<Self, Error> {
        let host = Host::new(opening, load, seed)?;
        Ok(Engine {
            game: host.opening.clone(),
            host,
            history: Vec::new(),
            exchanged_at: None,
            new_clock: None,
            clocks: [None; 2],
        })
    }

    /// Answers each command before it reads the next, until `quit` or the end of the input. A reply lacks the empty
    /// line that ends a response.
    pub fn converse(&mut self, input: impl Read, mut say: impl FnMut(Reply) -> Result<(), Error>) -> Result<(), Error> {
        let mut input = tavola_store::decode(input);
        while let Some(line) = read_command(&mut input, Protocol::Gtp)? {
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
        let rules = self.game.rules().clone();
        let end = self.game.end();
        let mut known = COMMANDS.iter().chain(Dialect::of(&rules).empty_commands).copied();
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
                self.restart();
                Ok(String::new())
            }
            ["komi", komi] if komi.parse::<f64>().is_ok() => Ok(String::new()),
            ["play", colour, word] => self.play(actor(colour)?, word).map(done),
            ["genmove", colour] => self.generate(actor(colour)?).map(|(next, word)| {
                self.advance(next);
                word
            }),
            ["reg_genmove", colour] => self.generate(actor(colour)?).map(|(_, word)| word),
            ["undo", ..] => {
                let steps = self.history.pop().ok_or("no move has been made").map_err(because("cannot undo"))?;
                self.game = self.game.truncated(steps);
                self.exchanged_at.take_if(|&mut at| steps <= at);
                Ok(String::new())
            }
            ["time_settings", main, time, moves] | ["kata-time_settings", "canadian", main, time, moves] => {
                let (main, byo_yomi) = (seconds(main)?, period(time, moves)?);
                // The protocol's way to say "no limit" is byo-yomi for no moves. Controllers also send nothing but zeros.
                let is_unlimited = if byo_yomi.time.is_zero() { main.is_zero() } else { byo_yomi.steps == 0 };
                Ok(self.set_clocks((!is_unlimited).then(|| Clock::new(main, Duration::ZERO).with_byo_yomi(byo_yomi))))
            }
            ["kata-time_settings", "none"] => Ok(self.set_clocks(None)),
            ["kata-time_settings", "absolute", main] => {
                Ok(self.set_clocks(Some(Clock::new(seconds(main)?, Duration::ZERO))))
            }
            ["kata-time_settings", "fischer", main, increment] => {
                Ok(self.set_clocks(Some(Clock::new(seconds(main)?, seconds(increment)?))))
            }
            ["time_left", colour, time, moves] => {
                let left = period(time, moves)?;
                if let Some(clock) = actor(colour)?.player().map(|player| &mut self.clocks[player.index()]) {
                    *clock = Some(clock.unwrap_or(Clock::new(left.time, Duration::ZERO)).with_left(left));
                }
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
            ["tavola-actor", ..] => Ok(colour(self.frame().actor(end.actor())).into()),
            ["tavola-legal", ..] => {
                let word = |token: String| Dialect::of(&rules).word(&self.frame().token(&rules, token));
                Ok(end.legal_tokens().into_iter().map(word).collect::<Vec<_>>().join(" "))
            }
            [SET_UP, ref text @ ..] if !text.is_empty() => {
                let start =
                    RecordParser::default().start(&rules, &text.join(" ")).map_err(because("illegal position"))?;
                self.restart();
                self.game = start.truncated(usize::MAX);
                Ok(String::new())
            }
            ["tavola-record", ..] => Ok(self.game.to_string()),
            [name, ..] if Dialect::of(&rules).empty_commands.contains(&name) => Ok(String::new()),
            [name, ..] if COMMANDS.contains(&name) => {
                Err(Refusal("syntax error", format!("`{name}` has the wrong arguments")))
            }
            _ => Err(Refusal("unknown command", "`list_commands` names the commands".into())),
        }
    }

    fn restart(&mut self) {
        self.game = self.host.opening.clone();
        self.history.clear();
        self.exchanged_at = None;
        self.clocks = [self.new_clock; 2];
    }

    /// Gives the empty response.
    fn set_clocks(&mut self, clock: Option<Clock>) -> String {
        self.new_clock = clock;
        self.clocks = [clock; 2];
        String::new()
    }

    fn frame(&self) -> Frame {
        Frame { exchanged_at: self.exchanged_at }
    }

    /// The frame of a move by this colour. The colour that follows an exchanging step shows how the controller took it.
    fn frame_for(&self, actor: Actor) -> Frame {
        let steps = self.game.steps();
        let is_exchange = Dialect::of(self.game.rules()).exchange.is_some_and(|(token, _)| match self.history.last() {
            Some(&before) => steps[before..] == [token],
            None => false,
        });
        if is_exchange && actor != self.game.end().actor() {
            return Frame { exchanged_at: Some(steps.len()) };
        }
        self.frame()
    }

    fn advance(&mut self, (game, frame): (Record, Frame)) {
        if game.steps().len() > self.game.steps().len() {
            self.exchanged_at = frame.exchanged_at;
            self.history.push(std::mem::replace(&mut self.game, game).steps().len());
        }
    }

    fn resize(&mut self, size: [&str; 2]) -> Result<(), Refusal> {
        let [Ok(files), Ok(ranks)] = size.map(str::parse::<usize>) else {
            return Err(Refusal("syntax error", "a size is a whole number".into()));
        };
        self.host.resize(files, ranks).map_err(because("unacceptable size"))?;
        self.restart();
        Ok(())
    }

    fn confirm_game(&mut self, name: &str) -> Result<(), Refusal> {
        let rules = self.game.rules().clone();
        if !name.eq_ignore_ascii_case(&game_name(&rules)) && Spec::parse(name).as_ref() != Ok(rules.spec()) {
            return Err(Refusal("unsupported game", format!("this engine was started for {}", rules.spec())));
        }
        self.restart();
        Ok(())
    }

    /// The game at the point where it is `actor`'s turn. Any colour may throw the dice.
    fn game_for(&self, actor: Actor) -> Result<Record, InputError> {
        let mut game = self.game.clone();
        let is_turn = |game: &Record| [actor, Actor::Chance, Actor::Nobody].contains(&game.end().actor());
        if let Some(token) = Dialect::of(game.rules()).unspoken.filter(|_| !is_turn(&game)) {
            // It is legal only where it is forced, and otherwise changes nothing.
            let _ = game.push(token);
        }
        let refusal =
            || InputError::new(format!("it is {}'s turn", colour(self.frame().actor(self.game.end().actor()))));
        if is_turn(&game) { Ok(game) } else { Err(refusal()) }
    }

    fn play(&mut self, actor: Actor, word: &str) -> Result<(), Refusal> {
        let dialect = Dialect::of(self.game.rules());
        let frame = self.frame_for(actor);
        let actor = frame.actor(actor);
        let token = frame.token(self.game.rules(), dialect.token(word));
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
        self.advance((game, frame));
        Ok(())
    }

    /// The game with one more step, and the word for that step.
    fn generate(&mut self, colour: Actor) -> Result<((Record, Frame), String), Refusal> {
        let frame = self.frame_for(colour);
        let mut game = self.game_for(frame.actor(colour)).map_err(because("out of turn"))?;
        let dialect = Dialect::of(game.rules());
        let token = match game.end().actor() {
            Actor::Nobody => return Ok(((game, frame), dialect.when_over.into())),
            Actor::Chance => game.end().token(game.end().random_action(&mut self.host.rng, &mut Vec::new())),
            Actor::Player(mover) => {
                match self.host.step(&game, &mut self.clocks[frame.player(mover).index()], &|| false) {
                    Err(Forfeit::Resigned) => return Ok(((self.game.clone(), frame), "resign".into())),
                    step => step.map_err(because("cannot move"))?,
                }
            }
        };
        game.push(&token).map_err(because("cannot move"))?;
        let word = dialect.word(&frame.token(game.rules(), token));
        Ok(((game, frame), word))
    }

    fn score(&self) -> Result<String, Refusal> {
        let end = self.game.end();
        match end.outcome().ok_or("the game is not over").map_err(because("cannot score"))? {
            Outcome::Draw => Ok("0".into()),
            Outcome::Win(winner) => {
                let margin = (Dialect::of(end.rules()).margin)(end).map(|margin| margin.to_string());
                Ok(format!("{}+{}", ["B", "W"][self.frame().player(winner).index()], margin.unwrap_or_default()))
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

fn seconds(text: &str) -> Result<Duration, Refusal> {
    clock::seconds(text).ok_or("a time is a number of seconds").map_err(because("syntax error"))
}

fn period(time: &str, moves: &str) -> Result<Period, Refusal> {
    let steps = moves.parse().or(Err("a count of moves is a whole number")).map_err(because("syntax error"))?;
    Ok(Period { time: seconds(time)?, steps })
}

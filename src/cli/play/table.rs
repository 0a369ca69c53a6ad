//! A game between a person and an agent or a second person: what each typed line does, and what is said back.

use serde_json::{Value, json};
use tavola_arena::{Agent, AgentPlayer};
use tavola_env::scene::Side;
use tavola_env::{Action, Actor, Error, Player, Record, Rng, derive_seed};

use crate::cli::output;

const HELP: &str = "\
Type a step, or one of these:
  legal   list the legal steps
  hint    ask an agent for a step
  undo    take back your last step
  board   draw the board again
  rules   print the rules
  quit    stop, and print the record";

pub struct Table {
    record: Record,
    sides: [Side; 2],
    opponent: Option<Opponent>,
    helper: AgentPlayer,
    seed: u64,
    /// The length of the record before each step that a person made.
    undo_points: Vec<usize>,
}

struct Opponent {
    side: Player,
    name: String,
    player: AgentPlayer,
}

impl Table {
    /// `helper` gives the hints.
    pub fn new(record: Record, opponent: Option<(Player, Agent)>, helper: Agent, seed: u64) -> Table {
        let opponent =
            opponent.map(|(side, agent)| Opponent { side, name: agent.name().into(), player: agent.sole_player() });
        let sides = record.end().scene().sides;
        Table { record, sides, opponent, helper: helper.sole_player(), seed, undo_points: Vec::new() }
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn is_over(&self) -> bool {
        self.record.end().outcome().is_some()
    }

    pub fn summary(&self) -> Value {
        let mut summary = json!(self.record);
        summary["result"] = json!(self.record.end().outcome());
        summary
    }

    pub fn greeting(&self) -> String {
        let players = match &self.opponent {
            Some(Opponent { side, name, .. }) => format!("you play {}, against {name}", self.name(side.other())),
            None => format!("{} against {}", self.name(Player::Zero), self.name(Player::One)),
        };
        format!("{}: {players}. Type `help` for the commands.", self.record.rules().spec().entry().title)
    }

    /// The board, who is to move, and how a step is written.
    pub fn picture(&self) -> String {
        let position = self.record.end();
        let legal = self.legal_tokens();
        let steps = match legal.len() {
            0 => String::new(),
            1..=8 => format!(": {}", legal.join(" ")),
            count => format!(": {count} legal steps, such as {}", legal[count / 2]),
        };
        let reason = position.reason().map_or(String::new(), |reason| format!(": {reason}"));
        format!("\n{}\n\n{}{steps}{reason}", output::drawing(&position.scene()), position.standing())
    }

    /// Makes the next step if it is the agent's, or the next run of chance's, and says what happened.
    pub fn advance(&mut self) -> Result<Option<String>, Error> {
        let position = self.record.end();
        let mut rng = self.rng();
        let news = match (position.actor(), &mut self.opponent) {
            (Actor::Chance, _) => self.throw()?,
            (Actor::Player(mover), Some(Opponent { side, name, player })) if mover == *side => {
                let step = player.step(&mut position.clone(), self.record.tokens(), &mut rng, &|| false);
                let token = step.map_err(|forfeit| Error::Failure(format!("{name} cannot go on: {forfeit}")))?;
                let news = position.tell(&token);
                self.record.push(&token)?;
                news
            }
            _ => return Ok(None),
        };
        Ok(Some([news].into_iter().chain(self.passing_call()).collect::<Vec<_>>().join("\n")))
    }

    fn throw(&mut self) -> Result<String, Error> {
        const MOST_SHOWN: usize = 12;
        let first = self.record.steps().len();
        let mut news = Vec::new();
        while self.record.end().actor() == Actor::Chance {
            let position = self.record.end();
            let dice = &mut position.rules().dice(self.seed, self.record.tokens());
            let token = position.token(position.random_action(dice, &mut Vec::new()));
            news.extend(position.news(&token));
            self.record.push(&token)?;
        }
        let thrown = match &self.record.steps()[first..] {
            thrown if thrown.len() > MOST_SHOWN => format!("Chance: {} steps", thrown.len()),
            thrown => format!("Chance: {}", thrown.join(" ")),
        };
        Ok([vec![thrown], news].concat().join("\n"))
    }

    /// What is called out in a position that will not be drawn, because the agent is to reply to it.
    fn passing_call(&self) -> Option<String> {
        let position = self.record.end();
        let agents_side = self.opponent.as_ref()?.side;
        let call = position.scene().announcement.filter(|_| position.actor() == Actor::from(agents_side))?;
        Some(format!("Announced: {call}"))
    }

    /// Acts on a typed line, and gives the reply. There is none if the person is leaving.
    pub fn hear(&mut self, line: &str) -> Option<String> {
        let typed = line.split('#').next().unwrap_or_default().trim();
        let before = self.record.steps().len();
        // `c3 c5` and `c3 - c5` are read as `c3-c5`.
        let token = typed.split(|c: char| c.is_whitespace()).filter(|&word| !["", "-"].contains(&word));
        let token = token.collect::<Vec<_>>().join("-");
        let news = self.record.end().news(&token);
        let Err(refusal) = self.record.push(&token) else {
            self.undo_points.push(before);
            return Some(news.into_iter().chain(self.passing_call()).collect::<Vec<_>>().join("\n"));
        };
        Some(match typed.to_lowercase().as_str() {
            "" => String::new(),
            "quit" | "q" | "exit" | "resign" => return None,
            "help" | "?" => HELP.into(),
            "legal" | "moves" | "list" => self.legal_list(),
            "hint" => self.hint(),
            "undo" => self.undo(),
            "board" => self.picture(),
            "rules" => self.record.rules().spec().entry().rules.trim_end().into(),
            _ => format!("{refusal}. Try again, or type `help`."),
        })
    }

    fn legal_tokens(&self) -> Vec<String> {
        let mut tokens = self.record.end().legal_tokens();
        tokens.sort();
        tokens
    }

    /// A few steps are listed with what they do, and many as bare tokens in rows.
    fn legal_list(&self) -> String {
        const ROW: usize = 78;
        let legal = self.record.end().legal();
        let described: Vec<String> = legal.iter().take(25).map(|&action| self.describe(action)).collect();
        if legal.len() < 25 && described.iter().any(|step| step.contains(' ')) {
            return described.join("\n");
        }
        let tokens = self.legal_tokens();
        let width = tokens.iter().map(String::len).max().unwrap_or(0) + 2;
        let row =
            |row: &[String]| row.iter().map(|token| format!("{token:width$}")).collect::<String>().trim_end().into();
        tokens.chunks((ROW / width).max(1)).map(row).collect::<Vec<String>>().join("\n")
    }

    fn hint(&mut self) -> String {
        let mut rng = self.rng();
        match self.helper.think(self.record.end(), self.record.tokens(), &mut rng, &|| false) {
            Ok(result) => {
                let score = 50.0 * (result.value.0 + 1.0);
                let doubt = match result.rivals.len() {
                    0 => String::new(),
                    1 => "; one other step looks as good".into(),
                    rivals => format!("; {rivals} other steps look as good"),
                };
                format!("Hint: {}, with an expected score of {score:.0}%{doubt}", self.describe(result.best))
            }
            Err(forfeit) => format!("There is no hint: {forfeit}"),
        }
    }

    fn undo(&mut self) -> String {
        let Some(length) = self.undo_points.pop() else { return "You have made no step to take back.".into() };
        let taken = self.record.steps()[length..].join(" ");
        self.record = self.record.truncated(length);
        format!("Taken back: {taken}")
    }

    /// A legal step's token, and its caption where that says more.
    fn describe(&self, action: Action) -> String {
        let token = self.record.end().token(action);
        let choices = self.record.end().scene().choices;
        match choices.iter().find(|choice| choice.token == token && !choice.caption.eq_ignore_ascii_case(&token)) {
            Some(choice) => format!("{token} ({})", choice.caption),
            None => token,
        }
    }

    fn name(&self, player: Player) -> &'static str {
        self.sides[player.index()].name
    }

    /// Each step has its own stream, so that a hint does not change what the agent does.
    fn rng(&self) -> Rng {
        Rng::with_seed(derive_seed(self.seed, self.record.steps().len() as u64))
    }
}

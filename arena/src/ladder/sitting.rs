//! What a user asks of a ladder, from the command or from Python, made into one that is ready to play.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tavola_env::{Error, InputError, Rules, Spec};
use tavola_models::Model;
use tavola_search::Budget;

use super::{Effort, Ladder, checkpoint_files};
use crate::agent::{budget_text, network};
use crate::{Agent, Stop, check_outputs};

const GAMES_OF_AN_AGENT: u64 = 200;
const TIME: Duration = Duration::from_secs(5 * 60);

/// The arguments of `tavola ladder`, whose help explains them.
pub struct Sitting {
    /// A run folder, a spec, or a ladder's folder.
    pub subject: String,
    pub out: Option<PathBuf>,
    /// The files that the caller will write afterwards.
    pub outputs: Vec<PathBuf>,
    pub games: Option<u64>,
    pub time: Option<Duration>,
    pub top: u32,
    pub sims: Option<u32>,
    pub checkpoints: usize,
    pub seed: u64,
}

/// What the first argument stands for.
struct Subject {
    rules: Rules,
    folder: Option<PathBuf>,
    checkpoints: Vec<PathBuf>,
}

impl Sitting {
    pub const MOST_AGENTS: usize = 1000;

    /// The ladder with its agents entered, and how much it is to play. Each of `agents` loads one for the subject's game.
    pub fn open(
        &self,
        agents: impl ExactSizeIterator<Item = impl FnOnce(&Rules) -> Result<Agent, Error>>,
        stop: Stop,
        warn: &dyn Fn(String),
    ) -> Result<(Ladder, Effort), Error> {
        let subject = Subject::find(self, agents.len() > 0)?;
        let agents = load_agents(agents, &subject.rules, stop)?;
        let folder = self.out.as_deref().or(subject.folder.as_deref());
        let inputs: Vec<PathBuf> = agents.iter().flat_map(Agent::files).chain(&subject.checkpoints).cloned().collect();
        check_outputs(&self.outputs.iter().map(PathBuf::as_path).collect::<Vec<_>>(), &inputs, folder)?;
        let mut ladder = match folder {
            Some(folder) => Ladder::open(folder, &subject.rules, self.seed, warn)?,
            None => Ladder::new(&subject.rules, self.seed),
        };

        let asked = self.sims.map(Budget::Sims);
        let default = if subject.checkpoints.is_empty() { network::DEFAULT_BUDGET } else { Ladder::CHECKPOINT_BUDGET };
        let shared = ladder.network_budget().or(asked).unwrap_or(default);
        // A network that plays at another budget than the ladder's says so in its name.
        let with_budget = |agent: Agent| match asked.filter(|&asked| asked != shared) {
            _ if agent.model().is_none() || agent.own_budget().is_some() => agent,
            Some(asked) => {
                let name = format!("{}:{}", agent.name(), budget_text(asked));
                agent.with_budget(asked).named(name)
            }
            None => agent.with_budget(shared),
        };
        for file in spread(&subject.checkpoints, self.checkpoints) {
            match load_checkpoint(file, &subject.rules) {
                Ok(checkpoint) => ladder.enter_checkpoint(with_budget(checkpoint)),
                Err(error) => warn(format!("a checkpoint is left out: {error}")),
            }
        }
        for agent in agents.into_iter().map(with_budget) {
            match ladder.entered_as(&agent).map(InputError::quote) {
                Some(first) => {
                    warn(format!("{} is the same agent as {first}, and is rated once", InputError::quote(agent.name())))
                }
                None => ladder.enter(agent),
            }
        }
        let effort = effort(self, ladder.invited().len());
        Ok((ladder, effort))
    }
}

impl Subject {
    fn find(arguments: &Sitting, has_agents: bool) -> Result<Subject, Error> {
        let text = &arguments.subject;
        let path = Path::new(text);
        // A folder that happens to be named after the game does not hide the game, unless it is written as a path.
        let is_path = text.contains(['/', '\\']);
        if path.is_dir() && (is_path || !has_agents || Spec::parse(text).is_err()) {
            return Subject::of_folder(path);
        }
        if path.is_file() && Spec::parse(text).is_err() {
            let problem = "this is a file; give a run folder, or a game and then the agents to rate";
            return Err(InputError::new(problem).at(path.display()).into());
        }
        if is_path {
            return Err(Error::input(format!("there is no run folder {}", InputError::quote(text))));
        }
        let rules = Rules::parse(text)?;
        if !has_agents && !arguments.out.as_ref().is_some_and(|folder| folder.is_dir()) {
            let spec = rules.spec();
            return Err(Error::input(format!(
                "name the agents to rate, as in `tavola ladder {spec} mcts:sims=50 mcts`"
            )));
        }
        if arguments.sims.is_some() {
            return Err(Error::input("--sims is for a run's checkpoints; write `:sims=N` after an agent's name"));
        }
        Ok(Subject { rules, folder: None, checkpoints: Vec::new() })
    }

    fn of_folder(path: &Path) -> Result<Subject, Error> {
        if let Some(rules) = Ladder::rules_in(path)? {
            return Ok(Subject { rules, folder: Some(path.into()), checkpoints: Vec::new() });
        }
        let checkpoints = checkpoint_files(path)?;
        let mut models = checkpoints.iter().rev().map(|file| Model::load(file));
        let Some(newest) = models.next() else {
            let problem = "this folder has no checkpoints and is no ladder; give one that `tavola train` made";
            return Err(InputError::new(problem).at(path.display()).into());
        };
        let rules = newest.or_else(|error| models.find_map(Result::ok).ok_or(error))?.rules().clone();
        Ok(Subject { rules, folder: Some(path.join(Ladder::FOLDER)), checkpoints })
    }
}

fn load_agents(
    loaders: impl ExactSizeIterator<Item = impl FnOnce(&Rules) -> Result<Agent, Error>>,
    rules: &Rules,
    stop: Stop,
) -> Result<Vec<Agent>, Error> {
    if loaders.len() > Sitting::MOST_AGENTS {
        let most = Sitting::MOST_AGENTS;
        return Err(Error::input(format!("at most {most} agents play at once; add the rest later, with --out")));
    }
    loaders.map(|load| load(rules).and_then(|agent| agent.check_plays_whole_games(stop).map(|()| agent))).collect()
}

/// At most `most` of them, evenly spread and ending with the last.
fn spread(files: &[PathBuf], most: usize) -> Vec<&Path> {
    let count = most.min(files.len());
    (1..=count).map(|number| &*files[number * files.len() / count - 1]).collect()
}

fn load_checkpoint(file: &Path, rules: &Rules) -> Result<Agent, Error> {
    let checkpoint = network::load(&file.file_stem().unwrap_or_default().to_string_lossy(), file, None, None)?;
    if checkpoint.rules().spec() != rules.spec() {
        return Err(InputError::new(format!("it plays {}", checkpoint.rules().spec())).at(file.display()).into());
    }
    Ok(checkpoint)
}

fn effort(arguments: &Sitting, agents: usize) -> Effort {
    let (games, time) = match (arguments.games, arguments.time) {
        _ if agents == 0 => (0, None),
        (None, None) => (GAMES_OF_AN_AGENT * (agents as u64 + 1), Some(TIME)),
        (games, time) => (games.unwrap_or(u64::MAX), time),
    };
    Effort { pairs: games.div_ceil(2), time, top: arguments.top }
}

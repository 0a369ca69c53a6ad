//! What a user asks of a ladder, made into one that is ready to play.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tavola_env::{Error, InputError, OptionName, Rules, Spec};
use tavola_models::Model;
use tavola_search::{Budget, Uct};

use super::Ladder;
use crate::agent::{Settings, budget_text, network};
use crate::{Agent, Openings, RunFolder, StopCondition, check_outputs};

const GAMES_OF_AN_AGENT: u64 = 200;

/// How to play a ladder. More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug)]
pub struct LadderOptions {
    /// The folder that keeps the games. By default it is a run's own, and other games are not kept.
    pub out: Option<PathBuf>,
    /// How many more games to play in all, or for how long. By default 200 an agent, within five minutes.
    pub games: Option<u64>,
    pub time: Option<Duration>,
    /// The simulations of the strongest `mcts` level that the ladder may add.
    pub top: u32,
    /// The simulations of a run's checkpoints, and of the networks beside them. By default as in training.
    pub sims: Option<u32>,
    /// How many of a run's checkpoints play, evenly spread and ending with the newest.
    pub checkpoints: usize,
    /// Where the games start. By default they have short random openings.
    pub openings: Option<Openings>,
    /// Whether every game of the ladder is reported at the end.
    pub records: bool,
    /// Files that the caller will write. They are refused at once if that would destroy what the ladder needs.
    pub outputs: Vec<PathBuf>,
    /// By default a new seed, and every core.
    pub seed: Option<u64>,
    pub threads: Option<usize>,
}

impl Default for LadderOptions {
    fn default() -> LadderOptions {
        LadderOptions {
            out: None,
            games: None,
            time: None,
            top: 1000,
            sims: None,
            checkpoints: 100,
            openings: None,
            records: false,
            outputs: Vec::new(),
            seed: None,
            threads: None,
        }
    }
}

/// What the first argument stands for.
struct Subject {
    rules: Rules,
    folder: Option<PathBuf>,
    checkpoints: Vec<PathBuf>,
}

impl Ladder {
    pub const MOST_AGENTS: usize = 1000;

    /// The ladder of a run folder, a spec or a ladder's folder, with its agents entered; and how much it is to play.
    /// Each of `agents` loads one for the subject's game.
    pub fn prepare(
        subject: &str,
        agents: Vec<impl FnOnce(&Rules) -> Result<Agent, Error>>,
        options: &LadderOptions,
        seed: u64,
        warn: &dyn Fn(String),
    ) -> Result<(Ladder, StopCondition), Error> {
        OptionName::new("games").check(options.games, 0..=StopCondition::MOST_RATED_GAMES)?;
        OptionName::new("sims").check(options.sims, 0..=Uct::MOST_SIMS)?;
        OptionName::new("checkpoints").check(Some(options.checkpoints), 1..=Ladder::MOST_AGENTS)?;
        if agents.len() > Ladder::MOST_AGENTS {
            let most = Ladder::MOST_AGENTS;
            let refusal = |out: &_| format!("at most {most} agents play at once; add the rest later, with {out}");
            return Err(InputError::naming(OptionName::new("out"), refusal).into());
        }
        let subject = Subject::find(subject, options, !agents.is_empty())?;
        let agents: Vec<Agent> = agents.into_iter().map(|load| load(&subject.rules)).collect::<Result<_, _>>()?;
        let folder = options.out.as_deref().or(subject.folder.as_deref());
        let book = options.openings.as_ref().map(|openings| openings.read(&subject.rules)).transpose()?;
        let mut inputs: Vec<PathBuf> =
            agents.iter().flat_map(Agent::files).chain(&subject.checkpoints).cloned().collect();
        inputs.extend(options.openings.as_ref().and_then(Openings::file));
        check_outputs(&options.outputs, &inputs, folder)?;
        let mut ladder = match folder {
            Some(folder) => Ladder::open(folder, &subject.rules, seed, warn)?,
            None => Ladder::new(&subject.rules, seed),
        };
        ladder.top = options.top;
        ladder.book = book;

        let asked = options.sims.map(Budget::Sims);
        let default = if subject.checkpoints.is_empty() { network::DEFAULT_BUDGET } else { Ladder::CHECKPOINT_BUDGET };
        let shared = ladder.network_budget().or(asked).unwrap_or(default);
        // A network that plays at another budget than the ladder's says so in its name.
        let with_budget = |agent: Agent| match asked.filter(|&asked| asked != shared) {
            _ if !agent.is_network() || agent.own_budget().is_some() => agent,
            Some(asked) => {
                let name = format!("{}:{}", agent.name(), budget_text(asked));
                agent.with_budget(asked).named(name)
            }
            None => agent.with_budget(shared),
        };
        for file in spread(&subject.checkpoints, options.checkpoints) {
            match load_checkpoint(file, &subject.rules).map(with_budget) {
                // A mere report would list it a second time, with no games.
                Ok(checkpoint) if options.games == Some(0) && ladder.is_known_only_of_old(&checkpoint) => {}
                Ok(checkpoint) => ladder.enter_checkpoint(checkpoint),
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
        let until = match ladder.invited().len() as u64 {
            0 => StopCondition::games(0),
            agents => {
                let asked = StopCondition { games: options.games, time: options.time };
                asked.or_default(Some(GAMES_OF_AN_AGENT * (agents + 1)))
            }
        };
        Ok((ladder, until))
    }
}

impl Subject {
    fn find(text: &str, options: &LadderOptions, has_agents: bool) -> Result<Subject, Error> {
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
        if !has_agents && !options.out.as_ref().is_some_and(|folder| folder.is_dir()) {
            return Err(Error::input("name the agents to rate after the game, such as `mcts:sims=50` and `mcts`"));
        }
        if options.sims.is_some() {
            let refusal =
                |sims: &_| format!("{sims} is for a run's checkpoints; write `:sims=N` after an agent's name");
            return Err(InputError::naming(OptionName::new("sims"), refusal).into());
        }
        Ok(Subject { rules, folder: None, checkpoints: Vec::new() })
    }

    fn of_folder(path: &Path) -> Result<Subject, Error> {
        if let Some(rules) = Ladder::rules_in(path)? {
            return Ok(Subject { rules, folder: Some(path.into()), checkpoints: Vec::new() });
        }
        let run = RunFolder::new(path);
        let checkpoints = run.checkpoint_models()?;
        let mut models = checkpoints.iter().rev().map(|file| Model::load(file));
        let Some(newest) = models.next() else {
            let problem = "this folder has no checkpoints and is no ladder; give one that training made";
            return Err(InputError::new(problem).at(path.display()).into());
        };
        let rules = newest.or_else(|error| models.find_map(Result::ok).ok_or(error))?.rules().clone();
        Ok(Subject { rules, folder: Some(run.ladder()), checkpoints })
    }
}

/// At most `most` of them, evenly spread and ending with the last.
fn spread(files: &[PathBuf], most: usize) -> Vec<&Path> {
    let count = most.min(files.len());
    (1..=count).map(|number| &*files[number * files.len() / count - 1]).collect()
}

fn load_checkpoint(file: &Path, rules: &Rules) -> Result<Agent, Error> {
    let checkpoint =
        network::load(&file.file_stem().unwrap_or_default().to_string_lossy(), file, None, Settings::default())?;
    if checkpoint.rules().spec() != rules.spec() {
        return Err(InputError::new(format!("it plays {}", checkpoint.rules().spec())).at(file.display()).into());
    }
    Ok(checkpoint)
}

//! `tavola train`

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use tavola_arena::{RunFolder, StopCondition};

use super::flags::{OpeningsFile, Seed, Threads, minutes};
use super::output::{shell_word, tell};
use super::{Output, interrupt};
use crate::{Assessment, Checkpoint, Comparison, Error, Event, Monitor, Strength, Summary, TrainOptions};

#[derive(Args)]
pub struct Arguments {
    /// A game, such as `othello` or `hex:size=7`, a config file ending in .toml, or a run's folder to go on with
    #[arg(value_name = "SPEC|CONFIG|RUN")]
    what: String,
    /// How long to train; fractions work too [default: 5, unless --games is given]
    #[arg(long, value_parser = minutes, allow_negative_numbers = true)]
    minutes: Option<Duration>,
    /// Stop when the run has this many games in all
    #[arg(long)]
    games: Option<u64>,
    /// The run's folder; a run that is there goes on, with the changes that you give [default: runs/GAME, where
    /// a change is refused]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Change a setting, such as `self_play.sims=8` or just `sims=8`; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    /// Also learn this variant, such as `swap=true`, in the same network; may be repeated
    #[arg(long, value_name = "OPTIONS")]
    mix: Vec<String>,
    /// Start a new run from this network, even if it is for another board: `zoo`, a run folder or a model file
    #[arg(long, value_name = "AGENT")]
    from: Option<String>,
    /// Where the network learns and plays: `cpu`, or `wgpu` or `cuda` in a build with that feature
    #[arg(long, default_value = "cpu")]
    device: String,
    #[command(flatten)]
    openings: OpeningsFile,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let options = TrainOptions {
        out: arguments.out,
        games: arguments.games,
        time: arguments.minutes,
        settings: arguments.settings,
        mix: arguments.mix,
        start: arguments.from,
        openings: arguments.openings.openings(),
        device: Some(arguments.device),
        seed: arguments.seed.seed,
        threads: arguments.threads.threads,
        worker_pool: None,
    };
    let stop = interrupt::stop();
    let display = Display::new(StopCondition { games: options.games, time: options.time }.or_default(None).time);
    let summary = crate::train(&arguments.what, &options, Monitor { stop, on_event: &|event| display.show(event) });
    display.bar.finish_and_clear();
    let summary = summary?;
    output.result(&summary, || summary_text(&summary))
}

/// A line for each checkpoint and, on a terminal, a live bar below them.
struct Display {
    time: Option<Duration>,
    bar: ProgressBar,
    latest: Mutex<(Duration, Option<Strength>)>,
}

impl Display {
    fn new(time: Option<Duration>) -> Display {
        let template = if time.is_some() { "{bar:20} {wide_msg}" } else { "{spinner} {wide_msg}" };
        let bar = ProgressBar::new(time.map_or(1, |time| time.as_millis() as u64));
        let bar = bar.with_style(ProgressStyle::with_template(template).expect("the template is valid"));
        Display { time, bar, latest: Mutex::default() }
    }

    fn show(&self, event: Event) {
        let (since_start, strength) = &mut *self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let line = |text: String| self.bar.suspend(|| tell(text));
        match event {
            Event::Notice(notice) => line(notice),
            Event::Round { elapsed, games } => {
                *since_start = elapsed;
                let left = self.left(elapsed);
                let rate = games as f64 / elapsed.as_secs_f64();
                self.bar.set_position(elapsed.as_millis() as u64);
                self.bar.set_message(format!("{left}{rate:.1} games/s  {}  Ctrl-C saves and stops", elo(*strength)));
            }
            Event::Checkpoint(Checkpoint { number, seconds, games, metrics, strength: rated, .. }) => {
                *strength = rated.or(*strength);
                let trained = clock(Duration::from_secs_f64(seconds));
                let left = self.left(*since_start);
                let rate = metrics.games_per_second();
                line(
                    format!(
                        "checkpoint {number:<3} {trained:>5} trained  {left}{games:>8} games {rate:>7.1} games/s  {}",
                        rated.map_or(String::new(), |_| elo(rated))
                    )
                    .trim_end()
                    .into(),
                );
            }
            _ => {}
        }
    }

    fn left(&self, elapsed: Duration) -> String {
        self.time.map_or(String::new(), |time| format!("{:>5} left  ", clock(time.saturating_sub(elapsed))))
    }
}

fn clock(time: Duration) -> String {
    match time.as_secs_f64().round() as u64 {
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

fn elo(strength: Option<Strength>) -> String {
    strength.map_or("not rated yet".into(), |Strength { elo, low, high, .. }| {
        format!("Elo {elo:.0} ({low:.0} to {high:.0})")
    })
}

/// A line on whether the run still gains, and one on the zoo, as far as they are known.
fn standing(assessment: &Assessment) -> String {
    let line = |opponent: &str, Comparison { elo, games, .. }, [below, level, above]: [&str; 3]| {
        let verdict = match (elo.high < 0.0, elo.low > 0.0) {
            (true, _) => below,
            (_, true) => above,
            _ => level,
        };
        format!("Against {opponent}, at equal time: {elo} in {games} games, {verdict}.\n")
    };
    let gain = assessment.gain.map(|gain| {
        let opponent = format!("itself at {}", clock(Duration::from_secs_f64(gain.since)));
        line(&opponent, gain.comparison, ["so it has got weaker", "which show no gain", "so it still gains"])
    });
    let verdicts = ["so it is the weaker", "which do not tell them apart", "so it is the stronger"];
    gain.into_iter().chain(assessment.zoo.map(|zoo| line("the zoo's agent", zoo, verdicts))).collect()
}

fn summary_text(summary: &Summary) -> String {
    let folder = summary.model.parent().expect("a run's model is in its folder");
    let spec = shell_word(&summary.spec);
    let agent = shell_word(&as_agent(folder));
    let strength = summary
        .assessment
        .strength
        .map_or(String::new(), |strength| format!(" {}, where `random` is 0.", elo(Some(strength))));
    let standing = standing(&summary.assessment);
    let time = clock(Duration::from_secs_f64(summary.seconds));
    let games = summary.games;
    format!(
        "Trained {} for {time}, over {games} games.{strength}\n{standing}\
         Rate it:  tavola match {spec} {agent} mcts\n\
         Play it:  tavola play {agent}\n\
         Go on:    tavola train {agent}",
        summary.spec
    )
}

/// A folder in the current one gets `./`, so that it is not taken for an agent's name or a flag.
fn as_agent(folder: &Path) -> String {
    let is_bare = folder.is_relative() && !folder.starts_with(".") && !folder.starts_with(RunFolder::PARENT);
    if is_bare { Path::new(".").join(folder) } else { folder.into() }.display().to_string()
}

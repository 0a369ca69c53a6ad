//! The training loop: play, learn, save, rate.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tavola_arena::Stop;
use tavola_env::Error;
use tavola_models::Model;

use crate::clock::Clock;
use crate::round::Rounds;
use crate::run::{Curves, Run, State, is_milestone};
use crate::strength::Rater;
use crate::{Assessment, Metrics, Report, Request, Strength, Summary};

/// How long to train. It ends at whichever comes first.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// From now on.
    pub time: Option<Duration>,
    /// In the whole run, so that the same command after a crash ends at the same place.
    pub games: Option<u64>,
}

/// The time between checkpoints is half the run's age, within these bounds, so that the curve's steep start shows.
const INTERVAL_SECONDS: (f64, f64) = (3.0, 20.0);
/// Rating may take this much of the time spent on training.
const RATING_SHARE: f64 = 0.03;

/// The time for a closer look at the last checkpoint, after so long. A short run needs a larger part of its time to
/// get any rating worth the name.
fn assessment_time(sitting: Duration) -> Duration {
    sitting.mul_f64(RATING_SHARE).clamp((sitting / 10).min(Duration::from_millis(1500)), Duration::from_secs(60))
}

/// Trains in `folder` on the current rayon pool, going on from what is there. Setting `stop` saves and ends it.
pub fn train(
    request: &Request,
    folder: &Path,
    allowance: Allowance,
    stop: &AtomicBool,
    report: &(dyn Fn(Report) + Sync),
) -> Result<Summary, Error> {
    let (clock, rules) = (Clock::start(), request.rules());
    let notify = |notice| report(Report::Notice(notice));
    let (run, config) = Run::open(folder, request)?;
    let mut state = run.resume(&config, request, &notify)?;
    state.learner.device = request.device().clone();
    let mut rater = Rater::open(&run, rules, config.seed, &notify)?;
    let mut curves = run.curves(&state.progress)?;
    let stop = &|| stop.load(Relaxed);
    let mut assessment = take_up(&mut curves, &state, &mut rater, stop, &notify)?;

    let (most_games, games_before) = (allowance.games.unwrap_or(u64::MAX), state.progress.games);
    let rounds = Rounds::new(&config, request, &state.progress, most_games);
    let mut last_save = clock.now();
    while state.progress.games < most_games || state.progress.checkpoints == 0 {
        let interval =
            Duration::from_secs_f64((state.progress.seconds / 2.0).clamp(INTERVAL_SECONDS.0, INTERVAL_SECONDS.1));
        let (playing, time_left) =
            (clock.now(), allowance.time.map(|time| time.saturating_sub(assessment_time(time) + clock.now())));
        // The last stretch leaves time for its own rating.
        let play_left = time_left.map_or(Duration::MAX, |left| left.div_f64(1.0 + RATING_SHARE));
        // A last stretch that is too short to be worth a checkpoint joins the one before.
        let stretch = if play_left < interval.mul_f64(1.25) { play_left } else { interval };

        state.progress.metrics = Metrics::default();
        // A slow round is cut short, and goes on after the checkpoint.
        let halted = || stop() || clock.now() - playing >= play_left;
        let paused = || stop() || clock.now() - playing >= stretch;
        while !paused() && state.progress.games < most_games {
            rounds.run(&mut state, &paused, &halted)?;
            report(Report::Round { elapsed: clock.now(), games: state.progress.games - games_before });
        }
        let (now, number) = (clock.now(), state.progress.checkpoints + 1);
        let finished = stop() || now - playing >= play_left || state.progress.games >= most_games;
        state.progress.metrics.seconds = (now - playing).as_secs_f64();
        state.progress.seconds += (now - std::mem::replace(&mut last_save, now)).as_secs_f64();

        let to_rate = (finished || is_milestone(number)).then(|| state.model());
        let time = (now - playing).mul_f64(RATING_SHARE);
        let rate = || to_rate.filter(Model::is_finite).map_or(Ok(None), |model| rater.rate(number, model, time, stop));
        let (saved, rated) = rayon::join(|| run.save(&mut state), rate);
        saved?;
        assessment = Assessment { strength: rated?, ..Assessment::default() };
        if finished {
            assessment = rater.assess(number, state.model(), assessment_time(clock.now()), stop)?;
        }
        rater.save()?;
        let strength = assessment.strength;
        write_events(&mut curves, &state, strength)?;
        let (seconds, games, metrics) = (state.progress.seconds, state.progress.games, state.progress.metrics);
        report(Report::Checkpoint { number, seconds, games, metrics, strength });
        if finished {
            break;
        }
    }
    let crate::run::Progress { games, samples, checkpoints, seconds, .. } = state.progress;
    Ok(Summary { spec: config.spec, games, samples, checkpoints, seconds, model: run.model(), assessment })
}

/// Tells of a run that has been here before, and completes its newest checkpoint's curves if a crash cut them off.
fn take_up(
    curves: &mut Curves,
    state: &State,
    rater: &mut Rater,
    stop: Stop,
    notify: &dyn Fn(String),
) -> Result<Assessment, Error> {
    let (number, played_for) = (state.progress.checkpoints, state.progress.metrics.seconds);
    if number == 0 {
        return Ok(Assessment::default());
    }
    notify(format!("Going on from checkpoint {number}, after {} games.", state.progress.games));
    let mut assessment = rater.assess(number, state.model(), Duration::ZERO, stop)?;
    if !curves.reach(state.progress.games) {
        if assessment.strength.is_none() {
            let time = Duration::from_secs_f64(played_for * RATING_SHARE);
            assessment.strength = rater.rate(number, state.model(), time, stop)?;
            rater.save()?;
        }
        write_events(curves, state, assessment.strength)?;
    }
    Ok(assessment)
}

fn write_events(curves: &mut Curves, State { progress, .. }: &State, strength: Option<Strength>) -> Result<(), Error> {
    let elo = strength
        .into_iter()
        .flat_map(|s| [("strength/elo", s.elo), ("strength/low", s.low), ("strength/high", s.high)]);
    curves.add(progress.games, progress.metrics.scalars().chain(elo))
}

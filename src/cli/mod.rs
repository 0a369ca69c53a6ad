//! The `tavola` command: a file for each subcommand.

mod flags;
mod game_files;
mod interrupt;
mod output;
mod progress;
mod records;

mod analyse;
#[cfg(feature = "train")]
mod balance;
mod bench;
#[cfg(feature = "train")]
mod compare;
mod engine;
mod export;
mod games;
mod ladder;
mod matches;
mod perft;
mod play;
mod replay;
mod review;
mod rules;
mod serve;
mod solve;
#[cfg(feature = "train")]
mod train;

use std::ffi::OsString;

use clap::{Parser, Subcommand};
use tavola_env::Error;

use output::Output;
#[doc(hidden)]
pub use output::log_to_stderr;

/// Train, rate and play agents for traditional board games.
#[derive(Parser)]
#[command(name = "tavola", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print JSON alone on stdout
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Train an agent by self-play, or go on with a run
    #[cfg(feature = "train")]
    Train(train::Arguments),
    /// Train variants of the settings for equal time, and tell which is the strongest
    #[cfg(feature = "train")]
    Compare(compare::Arguments),
    /// Tell how fair each set of rules is under strong play
    #[cfg(feature = "train")]
    Balance(balance::Arguments),
    /// List the games and their options
    Games,
    /// Print a game's rules
    Rules(rules::Arguments),
    /// Play a game in the terminal
    Play(play::Arguments),
    /// Play two agents against each other, and give the difference in Elo
    Match(matches::Arguments),
    /// Rate a run's checkpoints, or any agents, on one scale
    Ladder(ladder::Arguments),
    /// Judge the position where each record ends
    Analyse(analyse::Arguments),
    /// Judge every step of whole games, and name the mistakes
    Review(review::Arguments),
    /// Speak GTP, Gomocup or NBoard on stdin and stdout, for other programs to play against
    Engine(engine::Arguments),
    /// Play every game in the browser, and watch runs
    Serve(serve::Arguments),
    /// Read games in any format, show where each ends, and save them in another
    Replay(replay::Arguments),
    /// Find the value of a game or a position with best play, or an agent's mistake rate
    Solve(solve::Arguments),
    /// Write an agent's network to a file
    Export(export::Arguments),
    /// Count the sequences of exactly so many steps
    Perft(perft::Arguments),
    /// Measure this machine's rates, on one core
    Bench(bench::Arguments),
}

/// Runs the command with these arguments, the program's name first. Gives the exit code: 0 for success, 2 for bad
/// input and 1 for any other failure.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(error) => {
            // There is nowhere left to report a failure to print.
            let _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    log_to_stderr();
    let output = &mut Output::new(arguments.json);
    let result = match arguments.command {
        #[cfg(feature = "train")]
        Command::Train(arguments) => train::run(arguments, output),
        #[cfg(feature = "train")]
        Command::Compare(arguments) => compare::run(arguments, output),
        #[cfg(feature = "train")]
        Command::Balance(arguments) => balance::run(arguments, output),
        Command::Games => games::run(output),
        Command::Rules(arguments) => rules::run(arguments, output),
        Command::Play(arguments) => play::run(arguments, output),
        Command::Match(arguments) => matches::run(arguments, output),
        Command::Ladder(arguments) => ladder::run(arguments, output),
        Command::Analyse(arguments) => analyse::run(arguments, output),
        Command::Review(arguments) => review::run(arguments, output),
        Command::Engine(arguments) => engine::run(arguments, output),
        Command::Serve(arguments) => serve::run(arguments, output),
        Command::Replay(arguments) => replay::run(arguments, output),
        Command::Solve(arguments) => solve::run(arguments, output),
        Command::Export(arguments) => export::run(arguments, output),
        Command::Perft(arguments) => perft::run(arguments, output),
        Command::Bench(arguments) => bench::run(arguments, output),
    };
    match result {
        Ok(()) => 0,
        Err(_) if output.is_closed() => 0,
        Err(Error::Input(error)) => {
            output::tell(format_args!("error: {}", error.spelt(output::flag)));
            2
        }
        Err(error) => {
            output::tell(format_args!("error: {error}"));
            1
        }
    }
}

//! `tavola solve`

use clap::Args;
use serde_json::json;
use tavola_arena::{Sample, Truth};
use tavola_search::Solver;

use super::Output;
use super::flags::{Seed, Threads};
use super::records::Game;
use crate::{Agent, Error, Monitor, Outcome, Player, Record, Solution, SolveOptions};

#[derive(Args)]
pub struct Arguments {
    /// A game such as `hex:size=4`, then any position or steps; or a file of records, or `-` for stdin
    #[arg(required = true, value_name = "SPEC")]
    record: Vec<String>,
    #[command(flatten)]
    game: Game,
    /// Give the value of each legal step too, and its margin where the game has one
    #[arg(long, conflicts_with = "agent")]
    each_step: bool,
    /// The memory for building a table; the positions that a search may look at grow in proportion [default: 4]
    #[arg(long, value_name = "GB", allow_negative_numbers = true)]
    budget: Option<f64>,
    /// Measure this agent's mistake rate instead; give it again for more agents, on the same positions
    #[arg(long)]
    agent: Vec<String>,
    /// How many positions the agent is asked about
    #[arg(long, requires = "agent", default_value_t = Sample::DEFAULT_POSITIONS as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    positions: u32,
    /// Ask only about positions after at least so many steps
    #[arg(long, requires = "agent", value_name = "STEPS", default_value_t = 0)]
    after: usize,
    /// Ask only about positions after at most so many steps
    #[arg(long, requires = "agent", value_name = "STEPS")]
    until: Option<usize>,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let options = SolveOptions { each_step: arguments.each_step, budget: arguments.budget };
    let budget = options.solver_budget()?;
    let answer = |record: Record| {
        if !arguments.agent.is_empty() {
            return measure(
                &mut Solver::new(record.rules(), budget, crate::jobs::tables()),
                &record,
                &arguments,
                output,
            );
        }
        let solution = crate::solve(&record, &options, Monitor::default())?;
        output.result(&solution, || text(&record, &solution))
    };
    arguments.game.for_each_of(&arguments.record, answer)
}

fn text(record: &Record, solution: &Solution) -> String {
    let mut text = format!("{record}\n{}", verdict(record, solution));
    if let Some(margin) = solution.margin {
        text += &format!("\nThe margin for player 0 is {margin}");
    }
    if !solution.values.is_empty() {
        text += "\nEach step, for the player to move:";
    }
    let worths: Vec<(&str, String)> = match &solution.margins[..] {
        [] => solution.values.iter().map(|(token, value)| (token.as_str(), number(*value))).collect(),
        margins => margins.iter().map(|(token, margin)| (token.as_str(), format!("by {margin:+}"))).collect(),
    };
    for equal in worths.chunk_by(|a, b| a.1 == b.1) {
        let tokens: Vec<&str> = equal.iter().map(|(token, _)| *token).collect();
        text += &format!("\n{:>10}  {}", equal[0].1, tokens.join(" "));
    }
    text
}

fn number(value: f64) -> String {
    if value.fract() == 0.0 { value.to_string() } else { format!("{value:.6}") }
}

fn verdict(record: &Record, solution: &Solution) -> String {
    let sides = record.end().scene().sides;
    let side = |player: Player| format!("{} (player {})", sides[player.index()].name, player.index());
    let result = match (solution.result, solution.turns) {
        _ if record.end().outcome().is_some() => record.end().standing(),
        (Some(Outcome::Win(winner)), Some(1)) => format!("{} wins in 1 turn", side(winner)),
        (Some(Outcome::Win(winner)), Some(turns)) => format!("{} wins in {turns} turns", side(winner)),
        (Some(_), _) => "A draw".into(),
        (None, _) => format!("{} expects to score {:.4}%", side(Player::Zero), 50.0 + 50.0 * solution.value),
    };
    let table = solution.positions.map(|count| format!(" of {count} positions")).unwrap_or_default();
    format!("{result}: the value for player 0 is {}, by {}{table}", number(solution.value), solution.method)
}

fn measure(solver: &mut Solver, record: &Record, arguments: &Arguments, output: &mut Output) -> Result<(), Error> {
    if !record.tokens().is_empty() {
        return Err(Error::input(
            "a mistake rate is over many games; give no steps, and use --after for late positions",
        ));
    }
    let steps = arguments.after..=arguments.until.unwrap_or(usize::MAX);
    if steps.is_empty() {
        return Err(Error::input("--until is less than --after; make it the same or more"));
    }
    let load = |name: &String| crate::load_agent(name, record.rules());
    let agents: Vec<Agent> = arguments.agent.iter().map(load).collect::<Result<_, _>>()?;
    let sample = Sample { positions: arguments.positions as usize, steps, seed: arguments.seed.or_random() };
    let truth = Truth::new(solver, sample, &|| false)?;
    let spec = record.rules().spec().to_string();
    let sample = truth.sample();
    if !output.json {
        output.line(format_args!("{spec}: mistakes in {sample}, with 95% intervals"))?;
    }
    for agent in agents {
        let rate = arguments.threads.install(|| truth.mistake_rate(&agent, &|| false))?;
        let mut data = json!(rate);
        data["agent"] = json!(agent.name());
        data["spec"] = json!(spec);
        data["seed"] = json!(sample.seed);
        data["after"] = json!(arguments.after);
        data["until"] = json!(arguments.until);
        output.result(&data, || format!("{:>22}  {}", rate.to_string(), agent.name()))?;
    }
    Ok(())
}

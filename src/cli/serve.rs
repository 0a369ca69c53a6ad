//! `tavola serve`

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use clap::Args;
use tavola_env::{Error, InputError};
use tavola_web::{Server, Settings};

use super::flags::Seed;
use super::{Output, output};

#[derive(Args)]
pub struct Arguments {
    /// The port; 0 takes any free one
    #[arg(long, default_value_t = 8027)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets in every machine that can reach this one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    host: IpAddr,
    /// A name by which the server may be reached, besides `localhost` and its addresses; may be repeated
    #[arg(long, value_name = "NAME", value_parser = host_name)]
    allow_host: Vec<String>,
    /// The folder of the runs to show [default: runs]
    #[arg(long, value_name = "FOLDER")]
    runs: Option<PathBuf>,
    /// A further agent to offer, such as a model file; may be repeated
    #[arg(long)]
    agent: Vec<String>,
    /// How many searches run at once [default: two for each core, and at least 4]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    seed: Seed,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    if let Some(folder) = arguments.runs.as_ref().filter(|folder| !folder.is_dir()) {
        return Err(InputError::new("there is no such folder; give --runs one that holds runs")
            .at(folder.display())
            .into());
    }
    let defaults = Settings::default();
    let settings = Settings {
        runs: arguments.runs.unwrap_or(defaults.runs),
        agents: arguments.agent,
        tables: crate::jobs::tables(),
        hosts: arguments.allow_host,
        threads: arguments.threads.map_or(defaults.threads, usize::from),
        seed: arguments.seed.or_random(),
    };
    let server = Server::bind(SocketAddr::new(arguments.host, arguments.port), settings)?;
    let url = match server.address() {
        address if address.ip().is_unspecified() => format!("http://localhost:{}", address.port()),
        address => format!("http://{address}"),
    };
    if !arguments.host.is_loopback() {
        output::tell("Anyone who can reach this machine can now play here and see its runs: there is no password.");
    }
    output.result(&serde_json::json!({"url": url}), || format!("Play at {url} (Ctrl-C stops the server)"))?;
    server.run()
}

fn address(text: &str) -> Result<IpAddr, &'static str> {
    match text {
        "localhost" => Ok(Ipv4Addr::LOCALHOST.into()),
        _ => text.parse().map_err(|_| "give an address, such as 127.0.0.1 or 0.0.0.0"),
    }
}

fn host_name(text: &str) -> Result<String, &'static str> {
    let is_name = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    is_name.then(|| text.into()).ok_or("give a bare name, such as laptop.local, with no port")
}

//! An agent, written to files that play without Tavola, or its network for other programs.

use std::path::{Path, PathBuf};

use serde::Serialize;
use tavola_arena::{Agent, check_outputs};
use tavola_env::{Error, InputError, OptionName, Rules};
use tavola_models::{Precision, ZooNetwork};
use tavola_web::export as web;

/// The most characters that a title may have.
const LONGEST_TITLE: usize = 200;

/// What was written.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// The file to open or to import.
    pub file: String,
    /// That one, and any others.
    pub files: Vec<String>,
    /// `None` for a site, which has many games.
    pub spec: Option<String>,
    pub weights: usize,
    pub bytes: usize,
}

/// How to export. More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    /// The spec whose agent is meant. Only `zoo` needs it.
    pub game: Option<String>,
    /// Whether the weights are stored as bfloat16. In a page they always are.
    pub half: bool,
    /// The name of a page or a site.
    pub title: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Safetensors,
    Onnx,
    Page,
    Module,
    Site,
}

/// Writes the agent with this name to `out`, as [`export_agent`] does. If `out` is a folder, `zoo` becomes a static site
/// there, with all its games.
pub fn export(agent: &str, out: &Path, options: &ExportOptions) -> Result<Exported, Error> {
    let format = Format::of(out, options)?;
    let agent = match &options.game {
        Some(spec) => Agent::load(agent, &Rules::parse(spec)?, None)?,
        None if format == Format::Site && Agent::names_the_zoo(agent) => return export_zoo(agent, out, options),
        None => Agent::at_own_game(agent)?,
    };
    export_agent(&agent, out, options)
}

/// Writes an agent to `out`, in the format that the name's ending gives: `.html`, `.mjs`, `.onnx` or `.safetensors`.
pub fn export_agent(agent: &Agent, out: &Path, options: &ExportOptions) -> Result<Exported, Error> {
    let model = agent.required_model()?;
    let precision = if options.half { Precision::Half } else { Precision::Full };
    let format = Format::of(out, options)?;
    let weights = model.weight_count();
    // ONNX holds just one variant of a mix.
    let is_narrowed = format == Format::Onnx && model.mix().has_several();
    let model = if is_narrowed { &model.for_rules(agent.rules())? } else { &**model };
    let files = match format {
        Format::Safetensors => vec![(out.into(), model.to_bytes_in(precision))],
        Format::Onnx => vec![(out.into(), model.to_onnx())],
        Format::Page => vec![(out.into(), web::page(agent, options.title.as_deref())?.into())],
        Format::Module => {
            let web::Module { code, declarations } = web::module(agent, precision)?;
            vec![(out.into(), code.into()), (out.with_extension("d.mts"), declarations.into())]
        }
        Format::Site => return Err(unknown_format(out).into()),
    };
    // A bare network keeps the options that it was trained with.
    let rules = if matches!(format, Format::Page | Format::Module) { agent.rules() } else { model.rules() };
    write(files, agent.files(), Some(rules.spec().to_string()), weights)
}

fn export_zoo(name: &str, folder: &Path, options: &ExportOptions) -> Result<Exported, Error> {
    let networks = tavola_env::entries().into_iter().flat_map(|entry| ZooNetwork::all_of(entry.name));
    let agents = networks.map(|network| Agent::load(name, network.model.rules(), None));
    let agents = agents.collect::<Result<Vec<_>, _>>()?;
    let index = folder.join(web::INDEX);
    if index.exists() && !tavola_store::read(&index, 1 << 30).is_ok_and(|page| web::is_exported(&page)) {
        let problem = "this page is not one that Tavola wrote, and would be lost; give another folder";
        return Err(InputError::new(problem).at(index.display()).into());
    }
    let files = web::site(&agents, options.title.as_deref())?;
    let files = files.into_iter().map(|(name, text)| (folder.join(name), text.into())).collect();
    tavola_store::create_folder(&folder.join(web::NETWORKS))?;
    write(files, &[], None, agents.iter().flat_map(Agent::model).map(|model| model.weight_count()).sum())
}

/// The first file is written last, so that it never lacks what it refers to.
fn write(
    files: Vec<(PathBuf, Vec<u8>)>,
    inputs: &[PathBuf],
    spec: Option<String>,
    weights: usize,
) -> Result<Exported, Error> {
    let paths: Vec<PathBuf> = files.iter().map(|(path, _)| path.clone()).collect();
    check_outputs(&paths, inputs, None)?;
    files.iter().rev().try_for_each(|(path, bytes)| tavola_store::write(path, bytes))?;
    let names: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
    let bytes = files.iter().map(|(_, bytes)| bytes.len()).sum();
    Ok(Exported { file: names[0].clone(), files: names, spec, weights, bytes })
}

impl Format {
    /// The format that a name asks for, if the options suit it.
    fn of(out: &Path, ExportOptions { half, title, .. }: &ExportOptions) -> Result<Format, InputError> {
        let is_folder = out.is_dir() || out.to_string_lossy().ends_with(std::path::is_separator);
        let ending = out.extension().filter(|_| !is_folder).map(|ending| ending.to_string_lossy().to_lowercase());
        let format = match ending.as_deref() {
            Some("safetensors") => Format::Safetensors,
            Some("onnx") => Format::Onnx,
            Some("html") => Format::Page,
            Some("mjs") => Format::Module,
            Some(_) => return Err(unknown_format(out)),
            None => Format::Site,
        };
        let refuse = |option, problem: &str, fix: &str| {
            Err(InputError::naming(OptionName::new(option), |name| format!("{problem}; {fix} {name}")))
        };
        match title {
            _ if *half && format == Format::Onnx => refuse("half", "an ONNX file has full precision", "leave out"),
            Some(_) if !matches!(format, Format::Page | Format::Site) => {
                refuse("title", "only a page or a site has a title", "leave out")
            }
            Some(title) if !(1..=LONGEST_TITLE).contains(&title.trim().chars().count()) => {
                refuse("title", &format!("a title has 1 to {LONGEST_TITLE} characters"), "change")
            }
            _ => Ok(format),
        }
        .map_err(|error| error.at(out.display()))
    }
}

fn unknown_format(out: &Path) -> InputError {
    let file = "end it with `.html`, `.mjs`, `.onnx` or `.safetensors`";
    let folder = "with `/` for a folder, which only the whole `zoo` goes into";
    InputError::new(format!("the name says the format; {file}, or {folder}")).at(out.display())
}

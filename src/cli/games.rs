//! `tavola games`

use serde_json::{Value, json};
use tavola_env::{Entry, Error, Spec};

use super::Output;

pub fn run(output: &mut Output) -> Result<(), Error> {
    let entries = tavola_env::entries();
    let data: Vec<Value> = entries.iter().map(|entry| describe(entry)).collect();
    output.result(&data, || entries.iter().map(|entry| summarise(entry)).collect::<Vec<_>>().join("\n"))
}

fn describe(entry: &'static Entry) -> Value {
    let defaults = Spec::default_of(entry);
    let options = entry.options.iter().map(|opt| {
        let default = defaults.options().text(opt.name);
        json!({"name": opt.name, "default": default, "accepts": opt.accepted(), "about": opt.about})
    });
    json!({"name": entry.name, "title": entry.title, "aliases": entry.aliases, "options": options.collect::<Value>()})
}

fn summarise(entry: &'static Entry) -> String {
    let defaults = Spec::default_of(entry);
    let options = entry.options.iter().map(|opt| match opt.range() {
        Some(_) => format!("{}={} ({})", opt.name, defaults.options().text(opt.name), opt.accepted()),
        None => format!("{}={}", opt.name, opt.accepted()),
    });
    format!("{:<17} {:<23} {}", entry.name, entry.title, options.collect::<Vec<_>>().join(", ")).trim_end().to_string()
}

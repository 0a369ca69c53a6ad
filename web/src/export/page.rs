//! The page that the server shows, folded into one file, with the engine in place of the server.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use include_dir::Dir;
use pulldown_cmark::Event;
use serde_json::{Value, json};
use tavola_arena::Agent;
use tavola_env::{Entry, Error};
use tavola_models::Precision;

use super::{page_file, payload};
use crate::{PAGE, gallery};

pub const INDEX: &str = "index.html";
/// A site's folder of networks.
pub const NETWORKS: &str = "networks";
const GENERATOR: &str = r#"<meta name="generator" content="Tavola" />"#;
/// No request can leave the page, but for a site's own networks.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self' file: data: 'unsafe-inline' 'wasm-unsafe-eval'; \
                              worker-src blob:; style-src 'unsafe-inline'; img-src data:; base-uri 'none'";

/// One game and its agent.
pub fn page(agent: &Agent, title: Option<&str>) -> Result<String, Error> {
    let agents = std::slice::from_ref(agent);
    Ok(document(agents, title, Some(agent), &network_script(agents)?))
}

/// The files of a site, by their names, with the page first. The agents of one game follow each other.
pub fn site(agents: &[Agent], title: Option<&str>) -> Result<Vec<(String, String)>, Error> {
    let file = |agents: &[Agent]| Ok((format!("{NETWORKS}/{}.js", game_of(agents).name), network_script(agents)?));
    let networks = by_game(agents).map(file);
    [Ok((INDEX.into(), document(agents, title, None, "")))].into_iter().chain(networks).collect()
}

pub fn is_exported(page: &[u8]) -> bool {
    String::from_utf8_lossy(page).contains(GENERATOR)
}

/// It is a script, as a page that was opened from a file may load nothing else.
fn network_script(agents: &[Agent]) -> Result<String, Error> {
    let networks = agents.iter().map(|agent| payload::network(agent, Precision::Half)).collect::<Result<_, _>>()?;
    Ok(format!("(globalThis.tavolaNetworks ??= {{}})[\"{}\"] = {};\n", game_of(agents).name, script_text(&networks)))
}

fn by_game(agents: &[Agent]) -> impl Iterator<Item = &[Agent]> {
    agents.chunk_by(|one, next| one.rules().spec().entry().name == next.rules().spec().entry().name)
}

fn game_of(agents: &[Agent]) -> &'static Entry {
    agents[0].rules().spec().entry()
}

fn document(agents: &[Agent], title: Option<&str>, only: Option<&Agent>, script: &str) -> String {
    let title = title.map_or("Tavola", str::trim);
    let spec = only.map(|agent| agent.rules().spec().to_string());
    let shelf = json!([spec, only.and_then(payload::name_of)]).to_string();
    let bundle = json!({
        "site": {"title": title, "spec": spec, "hasRuns": false, "shelf": shelf},
        "cards": by_game(agents).map(game_of).filter_map(gallery::card).collect::<Value>(),
        "worker": ([payload::RUNTIME, include_str!("../../export/worker.js")].join("\n")),
        "engine": payload::engine(),
    });
    // Users' text goes in last, and each piece by itself, so that none is taken for a place to fill.
    let html = html_with_styles_and_icon();
    let (start, rest) = html.split_once("<title>Tavola</title>").expect("the page has a title");
    let (head, body) = rest.split_once(r#"<script type="module" src="main.js"></script>"#).expect("and a script");
    format!(
        r#"{start}{GENERATOR}
    <meta http-equiv="Content-Security-Policy" content="{CONTENT_POLICY}" />
    <title>{}</title>{head}<script type="importmap">{}</script>
    <script type="application/json" id="bundle">{}</script>
    <script>{script}</script>
    <script type="module">import "{}";</script>{body}"#,
        html_text(title),
        import_map(),
        script_text(&bundle),
        bare("main.js"),
    )
}

fn html_with_styles_and_icon() -> String {
    let mut html = page_file("index.html").to_string();
    for (path, text) in files(&PAGE).into_iter().filter(|(path, _)| path.ends_with(".css")) {
        html = html.replace(&format!(r#"<link rel="stylesheet" href="{path}" />"#), &format!("<style>{text}</style>"));
    }
    html.replace("icon.svg", &data_url("image/svg+xml", page_file("icon.svg")))
}

fn import_map() -> Value {
    let modules = files(&PAGE).into_iter().filter(|(path, _)| path.ends_with(".js")).map(|(path, code)| {
        let code = if path == "host.js" { include_str!("../../export/host.js") } else { code };
        (bare(&path), data_url("text/javascript", &with_bare_imports(&path, code)))
    });
    json!({"imports": modules.collect::<Value>()})
}

/// Each file's path and text.
fn files(folder: &'static Dir) -> Vec<(String, &'static str)> {
    let own = folder.files().filter_map(|file| Some((file.path().to_str()?.into(), file.contents_utf8()?)));
    own.chain(folder.dirs().flat_map(files)).collect()
}

/// A module has no address in a single file, so the import map knows it by this name.
fn bare(path: &str) -> String {
    format!("tavola/{path}")
}

fn with_bare_imports(path: &str, code: &str) -> String {
    let folder = path.rsplit_once('/').map_or(String::new(), |(folder, _)| format!("{folder}/"));
    assert!(folder.matches('/').count() <= 1, "`..` leads to the top of the page");
    let from = |folder| format!("from \"{}", bare(folder));
    code.replace("from \"../", &from("")).replace("from \"./", &from(&folder))
}

fn data_url(media_type: &str, text: &str) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(text))
}

/// JSON in which no text can end the script.
fn script_text(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

fn html_text(text: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, [Event::Text(text.into())].into_iter());
    html
}

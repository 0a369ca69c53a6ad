//! The list of games, each with its options, its rules and a picture.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::{Value, json};
use tavola_env::scene::Scene;
use tavola_env::{Entry, Rng, Rules, Spec};

/// The pictures show a game under way: so many random steps into it.
const STEPS_SHOWN: usize = 14;

pub fn cards() -> Vec<Value> {
    tavola_env::entries().into_iter().filter_map(card).collect()
}

pub fn card(entry: &'static Entry) -> Option<Value> {
    let defaults = Spec::default_of(entry);
    let options = entry.options.iter().map(|opt| {
        let default = defaults.options().text(opt.name);
        json!({"name": opt.name, "about": opt.about, "default": default, "range": opt.range(), "choices": opt.choices()})
    });
    Some(json!({
        "name": entry.name,
        "title": entry.title,
        "aliases": entry.aliases,
        "summary": summary(entry.rules),
        "rules": html(entry.rules),
        "options": options.collect::<Value>(),
        "scene": picture(&Rules::new(defaults).ok()?),
    }))
}

fn picture(rules: &Rules) -> Scene {
    let mut position = rules.start();
    let mut rng = Rng::with_seed(3);
    for _ in 0..STEPS_SHOWN {
        let mut next = position.clone();
        next.play(next.random_action(&mut rng, &mut Vec::new()));
        if next.outcome().is_some() {
            break;
        }
        position = next;
    }
    let mut scene = position.scene();
    scene.choices.clear();
    scene.table.iter_mut().for_each(|table| table.motion.clear());
    scene
}

/// The text of the first paragraph.
fn summary(page: &str) -> String {
    let events = Parser::new(page).skip_while(|event| *event != Event::Start(Tag::Paragraph));
    let words = events.take_while(|event| *event != Event::End(TagEnd::Paragraph)).map(|event| match event {
        Event::Text(text) | Event::Code(text) => text.to_string(),
        Event::SoftBreak => " ".into(),
        _ => String::new(),
    });
    words.collect()
}

/// Markup in a rule page stays text, and its links, which lead into the manual, are dropped.
fn html(page: &str) -> String {
    let events = Parser::new_ext(page, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::Link { .. } | Tag::Image { .. }) | Event::End(TagEnd::Link | TagEnd::Image) => None,
        event => Some(event),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_page_brings_no_markup_or_links_of_its_own() {
        let page = "# Title\n\nOne <b>bold</b>\n`step`.\n\nSee [this](other.md).";
        assert_eq!(summary(page), "One bold step.");
        let expected = "<h1>Title</h1>\n<p>One &lt;b&gt;bold&lt;/b&gt;\n<code>step</code>.</p>\n<p>See this.</p>\n";
        assert_eq!(html(page), expected);
    }
}

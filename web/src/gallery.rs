//! The list of games, each with its options, its rules and a picture.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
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
        "rules": html(entry.name, entry.rules),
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

/// The page has no use for the sides' numbers, and calls its people "Player 1" and "Player 2".
fn without_seats(text: &str) -> String {
    let seats = [" (player 0)", " (player 1)", "\n(player 0)", "\n(player 1)"];
    seats.into_iter().fold(text.into(), |text, seat| text.replace(seat, ""))
}

/// Markup in a rule page stays text, and its links, which lead into the manual, are dropped. A record of the game becomes
/// an example for the page to draw: one in backticks, or one after a fence's language, in place of the block.
fn html(game: &str, page: &str) -> String {
    let is_record =
        |text: &str| text.strip_prefix(game).is_some_and(|rest| rest.is_empty() || rest.starts_with([':', ' ']));
    let example = |record: &str| {
        vec![
            Event::InlineHtml(r#"<span class="example">"#.into()),
            Event::Text(record.to_string().into()),
            Event::InlineHtml("</span>".into()),
        ]
    };
    let page = without_seats(page);
    let mut is_replaced = false;
    let events = Parser::new_ext(&page, Options::ENABLE_TABLES).flat_map(|event| match event {
        Event::End(TagEnd::CodeBlock) if std::mem::take(&mut is_replaced) => Vec::new(),
        _ if is_replaced => Vec::new(),
        Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(ref info)))
            if let Some(record) = info.strip_prefix("text ").filter(|record| is_record(record)) =>
        {
            is_replaced = true;
            example(record)
        }
        Event::Code(text) if is_record(&text) && text.contains(' ') => example(&text),
        Event::Html(text) | Event::InlineHtml(text) => vec![Event::Text(text)],
        Event::Start(Tag::Link { .. } | Tag::Image { .. }) | Event::End(TagEnd::Link | TagEnd::Image) => Vec::new(),
        event => vec![event],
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
        assert_eq!(html("hex", page), expected);
    }

    #[test]
    fn every_game_has_worked_examples_that_are_legal_and_nothing_that_is_meant_for_a_terminal() {
        for card in cards() {
            let (name, rules) = (&card["name"], card["rules"].as_str().unwrap());
            let examples =
                rules.split(r#"<span class="example">"#).skip(1).filter_map(|rest| rest.split_once("</span>"));
            let records = examples.map(|(text, _)| tavola_env::Record::parse(&text.replace("&gt;", ">")).expect(text));
            assert!(records.filter(|record| !record.steps().is_empty()).count() > 0, "{name}");
            let text = format!("{} {}", rules.replace('\n', " "), card["options"]).to_lowercase();
            assert!(["player 0", "player 1", "terminal", "<pre"].iter().all(|words| !text.contains(words)), "{name}");
        }
    }
}

use tavola_env::InputError;

use super::overrides::Overrides;
use super::settings::{SETTINGS, Setting};
use super::*;

fn from_toml(text: &str) -> Result<Config, InputError> {
    let file = ConfigFile::parse(text, "my.toml".as_ref())?;
    file.over(&Config::for_rules(&file.rules, 0))
}

fn hex_with(assignments: &[&str]) -> Result<Config, InputError> {
    let base = from_toml("spec = 'hex'")?;
    let assignments: Vec<String> = assignments.iter().map(|&assignment| assignment.into()).collect();
    let config = Overrides::parse(&assignments)?.apply(&base);
    config.network.check()?;
    Ok(config)
}

fn refusal(text: &str) -> String {
    from_toml(text).unwrap_err().to_string()
}

#[test]
fn every_game_ships_a_config_that_names_it_and_survives_being_stored() {
    let games = tavola_env::entries();
    assert_eq!(SHIPPED.files().filter(|file| file.path().extension() == Some("toml".as_ref())).count(), games.len());
    for game in games.iter().map(|entry| entry.name) {
        let config = from_toml(shipped(game).expect(game)).unwrap();
        assert_eq!(config, Config::for_rules(&Rules::parse(game).unwrap(), 0));
        assert_eq!(from_toml(&config.to_toml()).unwrap(), config);
    }
}

#[test]
fn a_file_changes_only_what_it_names_in_any_letter_case() {
    let config =
        from_toml("Spec = 'HEX: size=5'\n[Self-Play]\nSIMS = 1_000 # more\n[learner]\nreuse = 2\nwindow = 1e4");
    let mut expected = Config::for_rules(&Rules::parse("hex:size=5").unwrap(), 0);
    expected.self_play.sims = Auto::Fixed(1000);
    expected.learner.reuse = 2.0;
    expected.learner.window = 10_000;
    assert_eq!(config.unwrap(), expected);
}

#[test]
fn no_channels_is_all_that_a_network_without_a_tower_needs() {
    let network = from_toml("spec = 'hex'\nnetwork.channels = 0").unwrap().network;
    assert_eq!((network.patterns, network.blocks), (false, 0));
    assert!(refusal("spec = 'hex'\nnetwork = { channels = 0, blocks = 2 }").contains("need `channels` above 0"));
}

#[test]
fn a_fault_is_named_with_its_line_and_its_fix() {
    for (text, wanted) in [
        ("spec = 'hex'\n[targets]\nlamda = 0.5", "line 3: there is no setting `lamda` (did you mean `lambda`?)"),
        ("spec = 'hex'\nsims = 8", "line 2: `sims` belongs under `[self_play]`"),
        ("spec = 'hex'\n[learner]\nseed = 8", "line 3: `seed` belongs at the top"),
        ("spec = 'hex'\n[learner]\nrate = nan", "line 3: `rate` cannot be `nan`; it takes a number from"),
        ("spec = 'hex'\n[learner]\nbatch = 0", "line 3: `batch` cannot be `0`; it takes a whole number from 1 to 8192"),
        ("spec = 'hex'\n[learner]\nbatch = 2.5", "line 3: `batch` cannot be `2.5`"),
        ("spec = 'hex'\n[learner]\nbatch = 2\nBatch = 3", "`batch` is given twice"),
        ("spec = 'hex'\n[learner]\nrate = 0,5", "line 3: "),
        ("spec = 'hex'\n[network]\nhidden = 100", "line 3: `hidden` cannot be 100; it takes a multiple of 16"),
        ("spec = 'hex'\n\n[network]\nhidden = 100\ndense = 100", "line 3: `hidden` cannot be 100"),
        ("spec = 'hex'\n[network]\nchannels = 16\ndense = 100", "line 4: `dense` cannot be 100"),
        ("spec = 'hex'\nlearner = 3", "line 2: `learner` cannot be `3`; it takes settings under a line `[learner]`"),
        (
            "spec = 'hex'\n[lerner]",
            "(did you mean `learner`?); here there are: version, spec, seed, mix, network, self_play",
        ),
        ("\nspec = 'hexx'", "line 2: there is no game `hexx` (did you mean `hex`?)"),
        ("spec = 'hex'\nmix = [1]", "line 2: `mix` cannot be `[1]`; it takes a list of texts"),
        ("spec = 'hex'\nmix = ['size=9']", "my.toml: `hex:size=9` has another board"),
        ("[learner]\nbatch = 2", "it names no game"),
        ("version = 3\nfuture = 1", "format version 3"),
    ] {
        assert!(refusal(text).contains(wanted), "{text:?} gave: {}", refusal(text));
    }
}

#[test]
fn deep_nesting_is_refused_without_overflowing_the_stack() {
    assert!(refusal(&format!("spec = {}", "[".repeat(100_000))).starts_with("my.toml: line 1: "));
}

#[test]
fn any_config_is_refused_or_reads_back_from_its_stored_form() {
    let complete = Config::for_rules(&Rules::parse("hex:size=2").unwrap(), 7).to_toml();
    let seeds = [
        &complete,
        "spec = 'hex:size=2' # small\nseed = 0x10\n\n[Self-Play]\nsims = 1_000\nexplore = 2e-2\n",
        "spec = \"hex:size=2\"\nlearner.rate = 0.5\nnetwork = { channels = 16, patterns = true, blocks = 2 }",
        "version = 1\n'spec' = \'\'\'hex:size=2\'\'\'\n[targets]\nlambda = +1\n",
    ];
    tavola_fuzz::fuzz(&seeds.map(|seed| (seed.to_string(), ())), |input, ()| {
        from_toml(input).map(|config| assert!(config.is_all_in(&config.to_toml())))
    });
}

#[test]
fn single_settings_mean_what_they_do_in_a_file() {
    let file = "spec = 'hex'\nseed = 3\nself_play.sims = 8\nlearner.window = 1e4\nnetwork.patterns = false";
    assert_eq!(hex_with(&["seed=3", "Self-Play.sims = 8", "window=1e4", "patterns=False"]), from_toml(file));
    assert_eq!(hex_with(&["channels=0"]), from_toml("spec = 'hex'\nnetwork.channels = 0"));
}

#[test]
fn auto_gives_a_fixed_setting_back_to_the_run() {
    let fixed = hex_with(&["sims=8"]).unwrap();
    for auto in ["sims=auto", "sims = Auto", "sims=\"auto\""] {
        assert_eq!(Overrides::parse(&[auto.into()]).unwrap().apply(&fixed), hex_with(&[]).unwrap());
    }
    assert_eq!(from_toml("spec = 'hex'\nself_play.sims = 'AUTO'"), hex_with(&[]));
    assert_eq!([0, 30_000, 10_u64.pow(9)].map(|steps| fixed.sims_at(steps, 4.0)), [8; 3]);
    assert!(hex_with(&["reuse=auto"]).is_err());
}

#[test]
fn no_two_sections_have_a_setting_of_the_same_name() {
    let keys: std::collections::HashSet<_> = SETTINGS.iter().map(Setting::key).collect();
    assert_eq!(keys.len(), SETTINGS.len());
}

#[test]
fn both_ends_of_every_range_fit_their_field() {
    let mut config = hex_with(&[]).unwrap();
    for setting in SETTINGS {
        let ends: [toml::Value; 2] = match setting.domain {
            settings::Domain::Integer(min, max) | settings::Domain::Auto(min, max) => [min.into(), max.into()],
            settings::Domain::Float(min, max) => [min.into(), max.into()],
            _ => continue,
        };
        for end in ends {
            (setting.set)(&mut config, end.clone());
            assert_eq!((setting.get)(&config), end, "{}", setting.name);
        }
    }
}

#[test]
fn a_bad_single_setting_is_named_with_its_fix() {
    for (assignments, wanted) in [
        (&["sims"][..], "write KEY=VALUE"),
        (&["sims="], "`self_play.sims` cannot be ``; it takes a whole number from 2 to 100000"),
        (&["sims=1"], "`self_play.sims` cannot be `1`; it takes a whole number from 2 to 100000"),
        (&["sims=8\nseed=2"], "`self_play.sims` cannot be"),
        (&["rate=nan"], "`learner.rate` cannot be `nan`"),
        (&["patterns=1"], "it takes true or false"),
        (&["targets.lamda=1"], "there is no setting `targets.lamda` (did you mean `lambda`?)"),
        (&["learner.sims=8"], "(did you mean `self_play.sims`?)"),
        (&["network=1"], "there is no setting `network`"),
        (&["spec=othello"], "name the game"),
        (&["hidden=100"], "it takes a multiple of 16"),
        (&["channels=0", "blocks=2"], "need `channels` above 0"),
        (&["sims=8", "self_play.sims=9"], "`self_play.sims` is given twice"),
    ] {
        let refusal = hex_with(assignments).unwrap_err().to_string();
        assert!(refusal.contains(wanted), "{assignments:?} gave: {refusal}");
    }
}

#[test]
fn any_single_setting_is_refused_or_reads_back_from_its_stored_form() {
    let seeds = ["self_play.sims=1_000", "rate = 2e-2", "patterns=false", "seed=0x10", "network.channels=0"];
    tavola_fuzz::fuzz(&seeds.map(|seed| (seed.to_string(), ())), |input, ()| {
        hex_with(&[input]).map(|config| assert!(config.is_all_in(&config.to_toml())))
    });
}

#[test]
fn the_defaults_of_the_first_version_are_those_that_the_release_stored_for_each_game() {
    let stored = include_str!("../../../tests/formats/0.1.0/defaults.jsonl");
    for released in stored.lines().map(|line| serde_json::from_str::<Config>(line).unwrap()) {
        assert_eq!(Config::in_version(&Rules::parse(&released.spec).unwrap(), released.seed, 1), released);
    }
    assert_eq!(stored.lines().count(), 28);
}

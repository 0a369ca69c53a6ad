//! Setting up and reading the worked positions in this family's tests.

use crate::geometry::{Cell, Direction};
use crate::{Features, Outcome, Player, Position, Rng, Rules};

/// The position after `steps`, which are tokens separated by spaces.
pub fn after(spec: &str, steps: &str) -> Position {
    Rules::parse(spec).unwrap().after(steps.split_whitespace()).unwrap()
}

/// The legal tokens, sorted and separated by spaces.
pub fn legal(position: &Position) -> String {
    let mut tokens = position.legal_tokens();
    tokens.sort();
    tokens.join(" ")
}

fn active(position: &Position, viewer: Player) -> Vec<usize> {
    let mut features = Features::default();
    position.observe(viewer, &mut features);
    features.active().iter().map(|feature| feature.index as usize).collect()
}

/// The cells that `viewer` sees marked on the plane with this name, sorted and separated by spaces.
pub fn marked(position: &Position, viewer: Player, plane: &str) -> String {
    let layout = position.rules().encoding().layout();
    let plane = layout.planes.iter().position(|name| name == plane).unwrap();
    let cells = layout.grid.len();
    let on_plane = active(position, viewer).into_iter().filter(|index| index / cells == plane);
    let mut names: Vec<String> = on_plane.map(|index| layout.grid.name(index % cells)).collect();
    names.sort();
    names.join(" ")
}

/// Whether `viewer` sees the global with this name.
pub fn flagged(position: &Position, viewer: Player, global: &str) -> bool {
    let encoding = position.rules().encoding();
    let global = encoding.layout().globals.iter().position(|name| name == global).unwrap();
    active(position, viewer).contains(&(encoding.first_global() + global))
}

/// Shows `check` each position of some seeded random games, with its mover, for as long as the game goes on.
pub fn in_random_games(spec: &str, games: usize, mut check: impl FnMut(&Position, Player)) {
    let rules = Rules::parse(spec).unwrap();
    let mut rng = Rng::with_seed(1);
    for _ in 0..games {
        let mut position = rules.start();
        while let Some(mover) = position.actor().player() {
            check(&position, mover);
            position.play(rng.choice(position.legal()).unwrap());
        }
    }
}

/// The legal tokens after which `test` holds, sorted and separated by spaces.
pub fn steps_where(position: &Position, test: impl Fn(&Position) -> bool) -> String {
    let passes = |token: &&str| {
        let mut next = position.clone();
        next.step(token).unwrap();
        test(&next)
    };
    legal(position).split_whitespace().filter(passes).collect::<Vec<_>>().join(" ")
}

/// Checks that the game's own random step is the one that the same draw picks from its list of legal steps.
pub fn draws_as_from_the_list(spec: &str) {
    let mut rng = Rng::with_seed(2);
    in_random_games(spec, 10, |position, _| {
        let legal = position.legal();
        let listed = legal[rng.clone().u32(..legal.len() as u32) as usize];
        assert_eq!(position.random_action(&mut rng, &mut Vec::new()), listed, "{spec}");
    });
}

pub fn is_won(position: &Position) -> bool {
    matches!(position.outcome(), Some(Outcome::Win(_)))
}

/// Each cell's owner, as the picture shows it.
pub fn owners(position: &Position) -> Vec<Option<Player>> {
    let mut owners = vec![None; position.rules().encoding().cell_count()];
    position.scene().pieces.iter().for_each(|piece| owners[piece.spot.unwrap()] = piece.owner);
    owners
}

/// Checks, by a plain search of the picture, that random games end just when a player has joined their sides.
pub fn ends_on_the_first_crossing(spec: &str, directions: &[Direction]) {
    let mut rng = Rng::with_seed(3);
    for _ in 0..4 {
        let mut position = after(spec, "");
        let grid = position.rules().encoding().layout().grid;
        while position.outcome().is_none() {
            position.play(rng.choice(position.legal()).unwrap());
            let owners = owners(&position);
            let crosses = |&player: &Player| {
                let progress = |cell| if player == Player::Zero { grid.rank(cell) } else { grid.file(cell) };
                let mut left = owners.clone();
                let mut chain = Vec::new();
                let mut open: Vec<Cell> = grid.cells().filter(|&cell| progress(cell) == 0).collect();
                while let Some(cell) = open.pop() {
                    if left[cell].take() == Some(player) {
                        chain.push(cell);
                        open.extend(directions.iter().filter_map(|&way| grid.neighbour(cell, way)));
                    }
                }
                chain.into_iter().any(|cell| progress(cell) == grid.files - 1)
            };
            assert_eq!(position.outcome(), Player::BOTH.into_iter().find(crosses).map(Outcome::Win), "{spec}");
        }
    }
}

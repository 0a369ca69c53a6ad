//! Tiny random games with everything that troubles a solver: cycles, turns of two steps, repetition, a score, dice.

use tavola_env::geometry::Grid;
use tavola_env::scene::{Scene, Side};
use tavola_env::{
    Action, Actor, AnyGame, Entry, Features, Flow, Game, Layout, Limits, Opt, Options, Player, Rng, Rules, Step,
};

pub fn rules(seed: usize, options: &str) -> Rules {
    tavola_env::register(&MAZE).unwrap();
    Rules::parse(&format!("maze:seed={seed},{options}")).unwrap()
}

static MAZE: Entry = Entry::new("maze", "Maze", "", |options| Ok(AnyGame::new(Maze::new(options)))).with_options(&[
    Opt::number("seed", 0, 0, 100_000, ""),
    Opt::choice("repeats", &["freely", "exactly", "twins"], ""),
    Opt::flag("dice", ""),
    Opt::max_turns(12),
    Opt::AT_LIMIT_DRAW,
]);

const ROOMS: usize = 10;
const DOORS: usize = 3;

struct Maze {
    rooms: Vec<Room>,
    limits: Limits,
    twins: bool,
    dice: bool,
}

struct Room {
    actor: Actor,
    score: i32,
    doors: Vec<(usize, Flow)>,
}

impl Maze {
    fn new(options: &Options) -> Maze {
        let (mut rng, dice) = (Rng::with_seed(options.number("seed") as u64), options.flag("dice"));
        let door = |room: usize, rng: &mut Rng| match (rng.usize(..ROOMS), rng.u8(..24)) {
            (to, 0) => (to, Flow::win(Player::Zero)),
            (to, 1) => (to, Flow::win(Player::One)),
            (to, 2) => (to, if rng.bool() { Flow::DRAW } else { Flow::AsAtLimit }),
            (to, 3..9) if to > room => (to, Flow::SameTurn),
            (to, _) => (to, Flow::NextTurn),
        };
        let room = |room| Room {
            actor: if dice && rng.u8(..3) == 0 { Actor::Chance } else { Player::BOTH[rng.usize(..2)].into() },
            score: rng.i32(-1..=1),
            doors: (0..rng.usize(1..=DOORS)).map(|_| door(room, &mut rng)).collect(),
        };
        let mut limits = Limits::from_options(options);
        limits.repetition = !options.is("repeats", "freely");
        Maze { rooms: (0..ROOMS).map(room).collect(), limits, twins: options.is("repeats", "twins"), dice }
    }
}

impl Game for Maze {
    type State = usize;

    fn start(&self) -> usize {
        0
    }

    fn actor(&self, &room: &usize) -> Actor {
        self.rooms[room].actor
    }

    fn legal(&self, &room: &usize, actions: &mut Vec<Action>) {
        actions.extend(0..self.rooms[room].doors.len() as Action);
    }

    fn play(&self, room: &mut usize, door: Action) -> Flow {
        let flow;
        (*room, flow) = self.rooms[*room].doors[usize::from(door)];
        flow
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn score(&self, &room: &usize) -> [i32; 2] {
        [self.rooms[room].score, 0]
    }

    fn repetition_key(&self, room: &usize) -> u64 {
        use std::hash::BuildHasher;
        if self.twins { *room as u64 / 2 } else { foldhash::quality::FixedState::default().hash_one(room) }
    }

    fn throws(&self) -> Vec<String> {
        (0..DOORS).filter(|_| self.dice).map(|door| format!("roll{door}")).collect()
    }

    fn odds(&self, &room: &usize, door: Action) -> f64 {
        f64::from(door + 1) / (1..=self.rooms[room].doors.len()).sum::<usize>() as f64
    }

    fn steps(&self) -> Vec<Step> {
        (0..DOORS as u8).map(|door| Step::word(door, format!("door{door}"))).collect()
    }

    fn layout(&self) -> Layout {
        Layout::new(Grid::square(1), &[], &[])
    }

    fn observe(&self, _: &usize, _: Player, _: &mut Features) {}

    fn scene(&self, _: &usize) -> Scene {
        Scene::new([Side::BLACK, Side::WHITE])
    }
}

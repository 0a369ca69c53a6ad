//! Games whose rules run in an interpreter, as those in Python do. They are slow, their code can fail, and it can change
//! while the process lives.

use std::error::Error;
use std::panic::resume_unwind;

use crate::{AnyGame, InputError, Options};

/// About how many times longer a scripted game takes over a step. Work that is counted in steps shrinks by this.
pub(crate) const SLOWNESS: usize = 30;

pub type BuildScripted = dyn Fn(&Options) -> Result<AnyGame, InputError> + Send + Sync;

/// One definition of a scripted game.
pub struct Script {
    /// No other definition has it, in this process or in another.
    pub revision: u64,
    pub build: Box<BuildScripted>,
}

/// The failure of a scripted game's code. A [`Game`](crate::Game) has no way to return one, and a made-up answer could
/// end in a replay or a rating. So it unwinds, without a panic's message, to whoever began the work.
pub struct ScriptError(pub Box<dyn Error + Send + Sync>);

impl ScriptError {
    pub fn raise(self) -> ! {
        resume_unwind(Box::new(self))
    }
}

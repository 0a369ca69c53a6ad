//! Failures on demand, for tests. Only code can ask for them, and no command does: there is no flag or variable.

use std::cell::RefCell;
use std::io;
use std::path::Path;

/// Every kind of change that reaches the disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Create,
    Write,
    Sync,
    Rename,
    SyncFolder,
    CreateFolder,
    Remove,
}

type Hook = Box<dyn FnMut(Operation, &Path) -> io::Result<()>>;

thread_local! {
    static HOOK: RefCell<Option<Hook>> = const { RefCell::new(None) };
}

/// Runs `work`, and asks `hook` before each operation of this thread. If it gives an error, that is the operation's.
pub fn inject<T>(hook: impl FnMut(Operation, &Path) -> io::Result<()> + 'static, work: impl FnOnce() -> T) -> T {
    HOOK.set(Some(Box::new(hook)));
    let result = work();
    HOOK.set(None);
    result
}

pub(crate) fn before(operation: Operation, path: &Path) -> io::Result<()> {
    HOOK.with_borrow_mut(|hook| hook.as_mut().map_or(Ok(()), |hook| hook(operation, path)))
}

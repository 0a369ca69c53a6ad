//! The run's copy of the openings that its games start from.

use std::sync::Arc;

use tavola_arena::{Book, Openings};
use tavola_env::{Error, InputError, OptionName};

use super::{Notify, Run};
use crate::Request;
use crate::config::how_to_start_a_new_run;

impl Run {
    fn stored_book(&self, request: &Request) -> Result<Option<Arc<Book>>, Error> {
        let path = self.folder.openings();
        path.exists().then(|| Openings::File(path).read(&request.rules).map(Arc::new)).transpose()
    }

    /// Refuses other openings for a run that the request does not name.
    pub(super) fn check_openings(&self, request: &Request) -> Result<(), Error> {
        if request.may_change_run || request.book.is_none() || request.book == self.stored_book(request)? {
            return Ok(());
        }
        let problem = InputError::new("a run is here already, and this would change its openings.");
        let out = OptionName::with("out", self.folder.path().display());
        let change = InputError::naming(out, |out| format!("To change this one, use {out}."));
        Err(problem.at(self.folder.path().display()).and(how_to_start_a_new_run()).and(change).into())
    }

    /// The openings that the request gives, which are stored; or else those that the run has.
    pub fn settle_openings(&self, request: &Request, notify: Notify) -> Result<Option<Arc<Book>>, Error> {
        let path = self.folder.openings();
        let Some(book) = &request.book else { return self.stored_book(request) };
        if path.exists() {
            if self.stored_book(request).is_ok_and(|stored| stored == request.book) {
                return Ok(request.book.clone());
            }
            let earlier = tavola_store::unused_name(&path, "superseded");
            tavola_store::write(&earlier, &tavola_store::read(&path, super::LARGEST)?)?;
            notify(format!("Changed the openings. The earlier ones are kept as {}.", earlier.display()));
        }
        tavola_store::write(&path, book.file_text(&request.rules).to_string().as_bytes())?;
        Ok(request.book.clone())
    }
}

use std::sync::mpsc::channel;

use super::*;
use crate::faults::{Operation::*, inject};

/// What survives a power cut depends on this order.
#[test]
fn data_is_synced_before_its_rename_and_each_folder_after_it_changes() {
    let root = tempfile::tempdir().unwrap();
    let (log, logged) = channel();
    let folder = root.path().join("runs/hex");
    let hook = move |operation, _: &Path| log.send(operation).map_err(io::Error::other);
    inject(hook, || create_folder(&folder).and_then(|()| write(&folder.join("a"), b"a"))).unwrap();
    let expected = [CreateFolder, SyncFolder, CreateFolder, SyncFolder, Create, Write, Sync, Rename, SyncFolder];
    assert_eq!(logged.iter().collect::<Vec<_>>(), expected);
}

#[test]
fn a_write_in_the_middle_of_another_does_not_mix_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    let rival = |operation, path: &Path| {
        if operation == Sync {
            std::thread::scope(|scope| scope.spawn(|| write(path, b"the rival's")).join()).unwrap().unwrap();
        }
        Ok(())
    };
    inject(rival, || write(&path, b"ours")).unwrap();
    assert_eq!((fs::read(&path).unwrap(), names(folder.path()).unwrap().len()), (b"ours".into(), 1));
}

/// A hook under which the first so many operations of one kind fail.
fn failing(
    kind: Operation,
    times: usize,
    error: impl Fn() -> io::Error,
) -> impl FnMut(Operation, &Path) -> io::Result<()> {
    let mut seen = 0;
    move |operation, _| {
        seen += usize::from(operation == kind);
        if operation == kind && seen <= times { Err(error()) } else { Ok(()) }
    }
}

/// A folder, and a file in it that holds `old`.
fn old_file() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, "old").unwrap();
    (folder, path)
}

#[test]
fn a_file_that_is_held_for_a_moment_is_still_replaced_set_aside_and_removed() {
    for kind in [ErrorKind::PermissionDenied, ErrorKind::ResourceBusy] {
        let (folder, path) = old_file();
        let held = |operation| failing(operation, 3, move || kind.into());
        inject(held(Rename), || write(&path, b"new")).unwrap();
        let aside = inject(held(Rename), || set_aside(&path)).unwrap();
        assert_eq!(fs::read(&aside).unwrap(), b"new");
        inject(held(Remove), || remove(&aside)).unwrap();
        assert!(names(folder.path()).unwrap().is_empty());
    }
}

#[test]
fn a_file_that_is_held_for_good_gives_an_error_and_stays_as_it_was() {
    let (folder, path) = old_file();
    let held = failing(Rename, usize::MAX, || ErrorKind::ResourceBusy.into());
    let error = inject(held, || write(&path, b"new")).unwrap_err().to_string();
    assert!(error.ends_with("close the program that has it open"), "{error}");
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(names(folder.path()).unwrap(), ["file"]);
}

#[test]
fn a_leftover_that_is_held_does_not_keep_a_folder_from_being_taken_and_goes_the_next_time() {
    let folder = tempfile::tempdir().unwrap();
    let leftover = folder.path().join(".tavola-77-0.partial");
    fs::write(&leftover, "half").unwrap();
    let held = failing(Remove, usize::MAX, || ErrorKind::PermissionDenied.into());
    inject(held, || crate::Lock::take(folder.path())).unwrap();
    assert!(leftover.exists());
    crate::Lock::take(folder.path()).unwrap();
    assert!(!leftover.exists());
}

#[cfg(unix)]
#[test]
fn a_sync_that_is_refused_is_no_error_but_one_that_fails_is() {
    use rustix::io::Errno;
    let refusals = [Errno::INVAL, Errno::NOSYS, Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY];
    for operation in [Sync, SyncFolder] {
        for errno in refusals.into_iter().chain([Errno::IO, Errno::NOSPC, Errno::DQUOT, Errno::ROFS]) {
            let (_folder, path) = old_file();
            let written = inject(failing(operation, 1, move || errno.into()), || write(&path, b"new"));
            assert_eq!(written.is_ok(), refusals.contains(&errno), "{operation:?}: {errno}");
            let is_replaced = written.is_ok() || operation == SyncFolder;
            assert_eq!(fs::read(&path).unwrap(), if is_replaced { b"new" } else { b"old" });
        }
    }
}

#[test]
fn a_folder_that_is_written_via_another_never_holds_anything_but_whole_files() {
    let root = tempfile::tempdir().unwrap();
    let path = root.path().join("table/part");
    create_folder(folder_of(&path)).unwrap();
    let look = |operation, path: &Path| {
        let expected: &[&str] = if operation == SyncFolder { &["part"] } else { &[] };
        assert_eq!(names(folder_of(path)).unwrap(), expected);
        Ok(())
    };
    inject(look, || write_via(root.path(), &path, b"whole")).unwrap();
    let aside = set_aside_in(root.path(), &path).unwrap();
    assert_eq!(fs::read(aside).unwrap(), b"whole");
    assert_eq!(names(root.path()).unwrap(), ["_part.damaged-1", "table"]);
    assert!(names(folder_of(&path)).unwrap().is_empty());
}

#[test]
fn a_file_on_another_file_system_is_written_and_set_aside_in_its_own_folder() {
    let staging = tempfile::tempdir().unwrap();
    let (folder, path) = old_file();
    let apart = || failing(Rename, 1, || ErrorKind::CrossesDevices.into());
    inject(apart(), || write_via(staging.path(), &path, b"new")).unwrap();
    inject(apart(), || supersede_in(staging.path(), &path)).unwrap();
    assert_eq!(fs::read(folder.path().join("_file.superseded-1")).unwrap(), b"new");
    assert!(names(staging.path()).unwrap().is_empty());
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::{FileTypeExt, symlink};

    use super::*;

    #[test]
    fn a_write_goes_through_a_chain_of_links_whether_or_not_its_end_exists() {
        let root = tempfile::tempdir().unwrap();
        let at = |name: &str| root.path().join(name);
        fs::create_dir_all(at("far/down")).unwrap();
        symlink("far/down", at("near")).unwrap();
        symlink(at("second"), at("first")).unwrap();
        symlink("near/third", at("second")).unwrap();
        // The way up starts from where the link really is.
        symlink("../end", at("near/third")).unwrap();
        for bytes in [b"created", b"changed"] {
            write(&at("first"), bytes).unwrap();
            assert_eq!(fs::read(at("far/end")).unwrap(), bytes);
            assert!(["first", "second", "near/third"].iter().all(|link| at(link).is_symlink()));
        }
        assert_eq!(names(&at("far")).unwrap(), ["down", "end"]);
    }

    #[test]
    fn a_link_to_itself_to_a_missing_folder_or_to_no_ordinary_file_is_refused_and_left_alone() {
        let root = tempfile::tempdir().unwrap();
        let socket = root.path().join("socket");
        std::os::unix::net::UnixListener::bind(&socket).unwrap();
        for (name, target) in [("circle", "circle"), ("lost", "missing/file"), ("special", "socket"), ("folder", "..")]
        {
            let link = root.path().join(name);
            symlink(target, &link).unwrap();
            assert!(write(&link, b"new").unwrap_err().is_bad_input(), "{name}");
            assert!(link.is_symlink());
        }
        assert!(socket.metadata().unwrap().file_type().is_socket());
    }
}

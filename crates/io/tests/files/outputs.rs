use std::fs;
use std::path::Path;

use gpumat_core::HostMat;
use gpumat_io::{Outputs, check_outputs, write};

use crate::assert_error;

fn image() -> HostMat<u8> {
    HostMat::zeros((3, 2)).unwrap()
}

fn names(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Adds one file that replaces another, and two new ones.
fn staged(folder: &Path) -> Outputs {
    fs::write(folder.join("old.png"), "precious").unwrap();
    let mut outputs = Outputs::new();
    for name in ["old.png", "new.png", "last.png"] {
        outputs.write(folder.join(name), &image()).unwrap();
    }
    outputs
}

#[test]
fn appended_files_appear_with_the_others_unless_one_is_there_twice() {
    let folder = tempfile::tempdir().unwrap();
    let mut outputs = Outputs::new();
    outputs.append(staged(folder.path())).unwrap();
    let error = outputs.append(staged(folder.path())).unwrap_err();
    assert!(error.to_string().contains("same file"), "{error}");
    outputs.commit().unwrap();
    assert_eq!(names(folder.path()), ["last.png", "new.png", "old.png"]);
}

#[test]
fn files_appear_only_on_commit() {
    let folder = tempfile::tempdir().unwrap();
    drop(staged(folder.path()));
    assert_eq!(names(folder.path()), ["old.png"]);
    assert_eq!(fs::read(folder.path().join("old.png")).unwrap(), b"precious");

    staged(folder.path()).commit().unwrap();
    assert_eq!(names(folder.path()), ["last.png", "new.png", "old.png"]);
    assert!(gpumat_io::read(folder.path().join("old.png")).unwrap() == image().into_dyn());
}

#[test]
fn a_commit_that_fails_part_way_is_undone() {
    let folder = tempfile::tempdir().unwrap();
    let outputs = staged(folder.path());
    fs::create_dir(folder.path().join("last.png")).unwrap();
    assert_error(outputs.commit(), &["last.png"]);
    assert_eq!(names(folder.path()), ["last.png", "old.png"]);
    assert_eq!(fs::read(folder.path().join("old.png")).unwrap(), b"precious");
}

#[test]
fn names_are_checked_without_making_files() {
    let folder = tempfile::tempdir().unwrap();
    let check = |names: &[&str]| check_outputs(names.iter().map(|name| folder.path().join(name)));
    check(&["a.png", "b.png"]).unwrap();
    assert_error(check(&["a.png", "./a.png"]), &["a.png", "same file"]);
    assert_error(check(&["missing/a.png"]), &["no folder", "missing"]);
    assert_error(check(&["a.png/"]), &["a folder"]);
    assert_error(check(&["."]), &["a folder"]);
    assert_error(write(folder.path().join("a.gif"), &image()), &["a.gif", ".png, "]);
    assert!(names(folder.path()).is_empty());
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_as_a_plain_write_leaves_them() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [plain, file, link] = ["plain", "a.png", "link.png"].map(|name| folder.path().join(name));
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    fs::write(&plain, "").unwrap();
    write(&file, &image()).unwrap();
    assert_eq!(mode(&file), mode(&plain));

    fs::write(&file, "").unwrap();
    fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    write(&link, &image()).unwrap();
    assert!(link.is_symlink() && file.metadata().unwrap().len() > 0);
    assert_eq!(mode(&file), 0o640);

    fs::set_permissions(&file, PermissionsExt::from_mode(0o444)).unwrap();
    assert_error(write(&file, &image()), &["read-only"]);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_missing_file_stays() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("latest.png");
    std::os::unix::fs::symlink("new.png", &link).unwrap();
    write(&link, &image()).unwrap();
    assert!(link.is_symlink() && folder.path().join("new.png").is_file());
}

#[test]
fn a_side_past_the_limit_of_a_format_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (name, limit) in [("a.jpg", 65_535), ("a.webp", 16_384)] {
        let row = |width| {
            write(folder.path().join(name), &HostMat::<[u8; 3]>::zeros((width, 1)).unwrap())
        };
        row(limit).unwrap();
        assert_error(row(limit + 1), &[name, &format!("at most {limit}")]);
    }
}

#[test]
fn a_billion_empty_rows_are_only_a_header() {
    let folder = tempfile::tempdir().unwrap();
    let empty = HostMat::<f32>::zeros((0, gpumat_core::MAX_ROWS)).unwrap().into_dyn();
    for path in ["a.npy", "a.pfm"].map(|name| folder.path().join(name)) {
        write(&path, &empty).unwrap();
        assert!(gpumat_io::read(&path).unwrap() == empty);
    }
}

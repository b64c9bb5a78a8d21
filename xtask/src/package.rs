//! Uses gpumat as others will: from its packages and from a git URL, outside the checkout, with the
//! newest dependencies and with no C compiler.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Unoptimised. It repeats the workspace's settings, which packages lack, so that both share their
/// dependencies' builds.
const PROFILE: &str = "[profile.quick]\ninherits = 'release'\nopt-level = 0\nstrip = true\n";
const IN_EVERY_PACKAGE: [&str; 3] = ["LICENSE-APACHE", "LICENSE-MIT", "README.md"];
/// The demo scores about half of this at the size that is used here.
const MAX_BAD2: f64 = 10.0;

pub fn run(root: &Path) -> Result<()> {
    let (outside, target) = (tempfile::tempdir()?, root.join("target/outside"));
    let user = |name: &str| User { home: outside.path().join(name), target: target.clone() };

    // Cargo takes a git source's earlier build for up to date, whatever its commit.
    let profile = outside.path().join("profile.toml");
    fs::write(&profile, PROFILE)?;
    let clean = ["clean", "--workspace", "--profile=quick", "--config"];
    call(cargo(root, &target).args(clean).arg(profile))?;

    let from_packages = user("packages");
    let patches = unpack(root, &target, &from_packages.home)?;
    let package = |name| from_packages.home.join(format!("{name}-{VERSION}"));
    let program = fs::read_to_string(package("gpumat").join("examples/one_pair.rs"))?;
    let command = package("gpumat-cli").display().to_string();
    let dependency = format!("version = '{VERSION}'");
    let first = from_packages.work(&patches, ["--path", &command], &dependency, &program)?;

    let url = snapshot(root, &outside.path().join("gpumat.git"))?;
    let (source, dependency) = (format!("--git={url}"), format!("git = '{url}'"));
    let second = user("git").work("", [&source, "gpumat-cli"], &dependency, &program)?;
    ensure!(first == second, "the packages and the git URL give different pictures");
    println!("The command and a program work from the packages and from a git URL.");
    Ok(())
}

/// Its standard output.
fn call(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    Ok(output.stdout)
}

fn cargo(folder: &Path, target: &Path) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", target).arg("--quiet");
    // Build scripts find their compilers through these. The linker does not.
    cargo.env("CC", "no-c-compiler").env("CXX", "no-c-compiler");
    cargo
}

/// Packages the crates into `folder`, and gives the settings by which they stand in for crates.io.
fn unpack(root: &Path, target: &Path, folder: &Path) -> Result<String> {
    // Cargo's own verification would build the crates once more.
    let options = "package --workspace --exclude=xtask --exclude=gpumat-tests --no-verify";
    call(cargo(root, target).args(options.split(' ')).arg("--allow-dirty"))?;
    fs::create_dir_all(folder)?;
    let mut patches = String::from("[patch.crates-io]\n");
    for entry in target.join("package").read_dir()? {
        let archive = entry?.path();
        let file_name = archive.file_name().unwrap_or_default().to_string_lossy();
        let Some(name) = file_name.strip_suffix(&format!("-{VERSION}.crate")) else { continue };
        ensure!(archive.metadata()?.len() < 10_000_000, "{name} is too large for crates.io");
        call(Command::new("tar").current_dir(folder).arg("-xzf").arg(&archive))?;
        let unpacked = folder.join(format!("{name}-{VERSION}"));
        for file in IN_EVERY_PACKAGE {
            ensure!(unpacked.join(file).metadata()?.len() > 100, "{name} lacks the text of {file}");
        }
        fs::remove_file(unpacked.join("Cargo.lock"))?;
        if name != "gpumat-cli" {
            patches += &format!("{name} = {{ path = '{}' }}\n", unpacked.display());
        }
    }
    Ok(patches)
}

/// Commits the working tree to a new repository, and gives its URL.
fn snapshot(root: &Path, repository: &Path) -> Result<String> {
    call(Command::new("git").args(["init", "--quiet", "--bare"]).arg(repository))?;
    for arguments in [
        "add --all -- . :!Cargo.lock",
        "-c user.name=xtask -c user.email= commit --quiet --no-gpg-sign --message=Snapshot",
    ] {
        let mut git = Command::new("git");
        git.current_dir(root).env("GIT_DIR", repository).env("GIT_WORK_TREE", root);
        call(git.args(arguments.split(' ')))?;
    }
    Ok(format!("file://{}", repository.display()))
}

/// Someone with a folder of their own.
struct User {
    home: PathBuf,
    target: PathBuf,
}

impl User {
    /// Installs the command and matches a pair with it. Then builds `program`, and gives the picture
    /// that it makes of the same pair.
    fn work(
        &self,
        settings: &str,
        source: [&str; 2],
        dependency: &str,
        program: &str,
    ) -> Result<Vec<u8>> {
        let (config, project) = (self.home.join("config.toml"), self.home.join("program"));
        fs::create_dir_all(project.join("src"))?;
        fs::write(&config, format!("{PROFILE}{settings}"))?;
        let cargo = |verb| {
            let mut cargo = cargo(&project, &self.target);
            cargo.args([verb, "--profile=quick", "--config"]).arg(&config);
            cargo
        };

        call(cargo("install").args(source).arg("--root").arg(&self.home))?;
        let gpumat = |arguments: &str| {
            let mut gpumat = Command::new(self.home.join("bin/gpumat"));
            call(gpumat.current_dir(&project).args(arguments.split(' ')))
        };
        gpumat("demo -o . --size 320x180")?;
        gpumat("stereo left.png right.png -o found.pfm")?;
        let score: serde_json::Value =
            serde_json::from_slice(&gpumat("score found.pfm truth.pfm --json")?)?;
        ensure!(score["bad2"].as_f64().is_some_and(|it| it < MAX_BAD2), "it scores {score}");

        let manifest = format!(
            "[package]\nname = 'program'\nedition = '2024'\n[workspace]\n[dependencies]\n\
             gpumat = {{ {dependency}, features = ['image'] }}\nanyhow = '1'\n\
             image = {{ version = '0.25', default-features = false, features = ['png'] }}\n"
        );
        fs::write(project.join("Cargo.toml"), manifest)?;
        fs::write(project.join("src/main.rs"), program)?;
        call(cargo("run").args(["--", "left.png", "right.png", "picture.png"]))?;
        Ok(fs::read(project.join("picture.png"))?)
    }
}

//! The manual against the program: its reference is current, and what it shows works.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use lifesynth::Piece;

use crate::support::Desk;

const REFERENCE: &str = "docs/parameters.md";
const INTRODUCTION: &str = "# Parameters

Every key of a preset. The same keys serve `--set`, MIDI learn, OSC and the window's panel. In a
preset, `track.N.rate` is written as `rate` under the Nth `[[track]]`; elsewhere N may also be the
track's name, and with `--set` or as a modulation target `*` for every track. Keys marked † wait
for `quantize` when they are changed live.

This page is generated: `LIFESYNTH_BLESS=1 cargo test --test cli reference` rewrites it.
";

#[test]
fn the_parameter_reference_is_current() {
    let (mut page, mut section) = (INTRODUCTION.to_owned(), None);
    for described in Piece::reference() {
        if section.replace(described.section) != Some(described.section) {
            write!(
                page,
                "\n## {}\n\n| Key | Default | Values | Meaning |\n|---|---|---|---|\n",
                described.section.title()
            )
            .unwrap();
        }
        let (name, default, param) = (described.name, described.default, described.param);
        let waits = if param.waits { " †" } else { "" };
        writeln!(page, "| `{name}`{waits} | {default} | {} | {} |", param.range(), param.help())
            .unwrap();
    }
    if std::env::var_os("LIFESYNTH_BLESS").is_some() {
        fs::write(REFERENCE, &page).unwrap();
    }
    assert!(
        read(Path::new(REFERENCE)) == page,
        "{REFERENCE} is out of date, and says how to rewrite it"
    );
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

fn pages() -> Vec<PathBuf> {
    let files =
        ["docs", "docs/performance"].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let pages = files
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|it| it == "md"));
    let mut pages: Vec<PathBuf> = pages.chain(["README.md".into()]).collect();
    pages.sort();
    pages
}

/// The fenced blocks of a page, each with its language.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// With a file for each sample that the manual names.
fn desk_with_samples() -> Desk {
    let desk = Desk::new();
    let waves = ["cello.wav", "choir.wav", "kick.wav", "snare.wav", "hat.wav"];
    let others = [("font/split", "orchestra.sf2"), ("sound/flac", "rain.flac")];
    for (case, name) in waves.map(|name| ("sound/looped", name)).into_iter().chain(others) {
        fs::copy(Path::new("tests/fuzz/cases").join(case), desk.path(name)).unwrap();
    }
    desk
}

#[test]
fn every_link_leads_to_a_file() {
    for path in pages() {
        for link in read(&path).split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next())
        {
            let is_there =
                link.starts_with("https://") || path.parent().unwrap().join(link).exists();
            assert!(is_there, "{}: {link}", path.display());
        }
    }
}

#[test]
fn every_preset_and_studio_shown_is_valid() {
    let desk = desk_with_samples();
    let mut count = 0;
    for path in pages() {
        for (_, text) in blocks(&read(&path)).filter(|(language, _)| *language == "toml") {
            desk.write("shown.toml", text);
            let output = desk.run("check shown.toml");
            assert!(
                output.status.success(),
                "{}: {}",
                path.display(),
                String::from_utf8_lossy(&output.stderr)
            );
            count += 1;
        }
    }
    assert!(count >= 8, "{count}");
}

#[cfg(target_os = "linux")]
#[test]
fn every_command_shown_runs() {
    let desk = desk_with_samples();
    desk.write("tuning.scl", "fifths\n2\n3/2\n2/1\n");
    desk.write("pattern.rle", desk.output("evolve gosper-glider-gun --generations 0"));
    desk.write("ship.rle3", desk.output("evolve glider-3d --size 16x16x8 --generations 0"));
    // The stream of a gun stands for each large pattern.
    desk.output("evolve gosper-glider-gun --generations 100000 -o large.mc");
    for name in ["breeder.lif", "metapixel-galaxy.mc.gz"] {
        fs::copy(desk.path("large.mc"), desk.path(name)).unwrap();
    }
    let sink = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let shell = include_str!("manual.bash");
    desk.write("mine.toml", desk.output("show garden"));
    let mut count = 0;
    for path in pages().into_iter().chain(["packaging/lifesynth.service".into()]) {
        let page = read(&path).replace("\\\n", " ");
        let shown = blocks(&page).flat_map(|(_, text)| text.lines());
        let shown = shown.map(|line| line.trim_start_matches("$ "));
        let started =
            page.lines().filter_map(|line| line.strip_prefix("ExecStart=/usr/local/bin/"));
        for line in shown.chain(started).filter(|line| line.starts_with("lifesynth")) {
            let mut bash = std::process::Command::new("bash");
            bash.arg("-c")
                .arg(format!("{shell}{line}"))
                .current_dir(desk.path(""))
                .env("HOME", desk.path(""))
                .env("SINK", sink.local_addr().unwrap().to_string())
                .env("PROGRAM", env!("CARGO_BIN_EXE_lifesynth"));
            let output = bash.env("LIFESYNTH_CONFIG", desk.path("config")).output().unwrap();
            assert!(
                output.status.success(),
                "{}: {line}: {}",
                path.display(),
                String::from_utf8_lossy(&output.stderr)
            );
            count += 1;
        }
    }
    assert!(count >= 30, "{count}");
}

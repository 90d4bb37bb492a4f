//! A disk that fills up, and one that cannot be written.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::net::UdpSocket;
use std::path::{Path, PathBuf};
use std::process::Command;

use lifesynth::unstable::files::take::Take;
use rosc::OscType::Float;
use tempfile::TempDir;

use crate::program::{under_rig, wait_for};
use crate::stage::{PRESET, Stage, room, run_in, value};

fn disk() -> PathBuf {
    std::env::var_os("RIG_DISK").unwrap().into()
}

fn fill_up() -> tempfile::NamedTempFile<File> {
    let mut ballast = tempfile::NamedTempFile::new_in(disk()).unwrap();
    assert_eq!(ballast.write_all(&[1; 1 << 20]).unwrap_err().kind(), ErrorKind::StorageFull);
    ballast
}

/// The files in a folder and those below it.
fn files(folder: &Path) -> Vec<String> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let names = paths.flat_map(|path| match path.is_dir() {
        true => files(&path),
        false => vec![path.file_name().unwrap().to_string_lossy().into_owned()],
    });
    let mut names: Vec<String> = names.collect();
    names.sort();
    names
}

#[test]
#[ignore = "needs user namespaces"]
fn a_full_disk_ends_the_take_and_damages_no_file_and_saving_works_once_there_is_room() {
    under_rig("with-small-disk", &[], || {
        let folder = TempDir::new_in(disk()).unwrap();
        fs::write(folder.path().join("mine.toml"), PRESET).unwrap();
        let visuals = UdpSocket::bind("127.0.0.1:0").unwrap();
        let options = format!("mine.toml --osc-out {}", visuals.local_addr().unwrap().port());
        let mut stage = Stage::start(folder, "", &options);
        stage.wait_for_bars(2);
        let ballast = fill_up();
        stage.program.wait_to_say("the take ends here, and the music goes on");

        stage.send("/set/space", &[Float(0.9)]);
        stage.program.wait_to_say("unsaved changes cannot be kept");
        stage.send("/save", &[]);
        stage.send("/save-bars", &[]);
        stage.program.wait_to_say("-kept-1.toml: No space left");
        assert!(stage.program.errors().contains("mine.toml: No space left"));
        assert_eq!(fs::read_to_string(stage.path("mine.toml")).unwrap(), PRESET);
        assert_eq!(files(stage.folder.path()), ["mine.toml", "set.take"]);

        visuals.set_nonblocking(true).unwrap();
        while visuals.recv(&mut [0; 256]).is_ok() {}
        wait_for("more music", || visuals.recv(&mut [0; 256]).is_ok());
        drop(ballast);
        stage.send("/save", &[]);
        stage.program.wait_to_say("saved mine.toml");
        stage.program.quit(libc::SIGINT);
        assert_eq!(value(&stage.preset("mine.toml"), "space"), "0.9");
        assert!(Take::open(&stage.path("set.take")).unwrap().notes >= 4);
    });
}

#[test]
#[ignore = "needs user namespaces"]
fn a_render_that_finds_no_room_leaves_the_earlier_file() {
    under_rig("with-small-disk", &[], || {
        let names = ["a.flac", "a.mid", "a.png", "a.wav"];
        let folder = TempDir::new_in(disk()).unwrap();
        names.iter().for_each(|name| fs::write(folder.path().join(name), "earlier").unwrap());
        let _ballast = fill_up();
        for name in names {
            let call = format!("render --bars 2 -o {name}");
            let said = run_in(folder.path(), "", &call).exits_with(1);
            assert!(said.contains(&format!("{name}: No space left")), "{said}");
            assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), "earlier");
        }
        assert_eq!(files(folder.path()), names);
    });
}

#[test]
#[ignore = "needs user namespaces"]
fn a_read_only_config_folder_is_still_read_and_stops_no_music() {
    under_rig("with-small-disk", &[], || {
        fs::create_dir(disk().join("presets")).unwrap();
        fs::write(disk().join("presets/kept.toml"), PRESET).unwrap();
        let remount = Command::new("mount").args(["-o", "remount,ro"]).arg(disk()).status();
        assert!(remount.unwrap().success());
        let folder = room();
        std::os::unix::fs::symlink(disk(), folder.path().join("config")).unwrap();

        let mut stage = Stage::start(folder, "", "kept --seed 5");
        stage.send("/set/space", &[Float(0.9)]);
        stage.send("/save", &[]);
        stage.program.wait_to_say("kept-5.toml: Read-only file system");
        stage.program.wait_to_say("unsaved changes cannot be kept");
        stage.wait_for_bars(12);
        let said = stage.program.quit(libc::SIGINT);
        assert_eq!(said.matches("unsaved changes").count(), 1, "{said}");
        assert_eq!(files(&disk()), ["kept.toml"]);
    });
}

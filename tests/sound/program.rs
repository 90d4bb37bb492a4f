//! Audio files as `lifesynth render` writes them.

use std::path::Path;
use std::process::{Command, Output};

use tempfile::tempdir;

use crate::files::{names, read};
use crate::measure::{difference, level, peak};

const PROGRAM: &str = env!("CARGO_BIN_EXE_lifesynth");

fn render(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(PROGRAM);
    command.current_dir(folder).arg("render").args(arguments.split(' '));
    command.output().expect("the program runs")
}

fn complaint(output: &Output) -> String {
    assert!(!output.status.success());
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn flac_and_wav_hold_the_same_samples_on_every_run() {
    let folder = tempdir().unwrap();
    for (depth, bits) in [("16", 16), ("24", 24)] {
        let [wav, flac] = ["a.wav", "a.flac"].map(|name| {
            let arguments = format!("plain --bars 1 --sample-rate 44100 --depth {depth} -o {name}");
            assert!(render(folder.path(), &arguments).status.success());
            read(&folder.path().join(name))
        });
        assert_eq!((wav.0.rate, wav.1), (44_100, bits));
        assert!(peak(&wav.0) > -30.0 && wav == flac);
    }
}

#[test]
fn the_default_presets_stems_add_up_to_its_mix() {
    let folder = tempdir().unwrap();
    let arguments = "--bars 4 --stems --depth float --fade-in 1s --fade-out 2s -o a.wav \
                     --set master.level=0 --set master.filter=0";
    let output = render(folder.path(), arguments);
    assert!(output.status.success());
    let (mix, names) = (read(&folder.path().join("a.wav")).0, names(folder.path()));
    assert!(names.len() > 4 && names.contains(&"a-reverb.wav".to_owned()), "{names:?}");
    let mut rest = mix.clone();
    for name in names.iter().filter(|name| *name != "a.wav") {
        assert!(String::from_utf8_lossy(&output.stderr).contains(name), "{name} is not announced");
        let stem = read(&folder.path().join(name)).0;
        assert_eq!(stem.left.len(), mix.left.len());
        rest = difference(&rest, &stem);
    }
    assert!(level(&mix) > -40.0 && level(&rest) < level(&mix) - 18.0);
}

#[test]
fn a_wav_over_four_gibibytes_is_refused_with_a_pointer_to_flac() {
    let folder = tempdir().unwrap();
    let complaint = complaint(&render(folder.path(), "plain --duration 8h -o long.wav"));
    assert!(complaint.contains("4 GiB") && complaint.contains("FLAC"), "{complaint}");
    assert!(names(folder.path()).is_empty());
}

#[cfg(unix)]
mod interruptions {
    use std::fs;
    use std::process::Stdio;
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_full_disk_leaves_the_earlier_file() {
        for name in ["a.wav", "a.flac"] {
            let folder = tempdir().unwrap();
            fs::write(folder.path().join(name), "earlier").unwrap();
            // A limit on the size of files fails a write part of the way through, as a full disk does.
            let script = "trap '' XFSZ; ulimit -f 64; exec \"$0\" render --bars 4 --stems -o $1";
            let mut shell = Command::new("sh");
            shell.current_dir(folder.path()).args(["-c", script, PROGRAM, name]);
            let output = shell.output().unwrap();
            assert_eq!(output.status.code(), Some(1));
            assert!(complaint(&output).contains("cannot write"), "{}", complaint(&output));
            assert_eq!(fs::read(folder.path().join(name)).unwrap(), b"earlier");
            assert_eq!(names(folder.path()), [name]);
        }
    }

    #[test]
    fn ctrl_c_leaves_the_earlier_file() {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("a.flac"), "earlier").unwrap();
        let mut command = Command::new(PROGRAM);
        command.current_dir(folder.path()).stderr(Stdio::piped());
        command.args(["render", "--duration", "1h", "--stems", "-o", "a.flac"]);
        let mut child = command.spawn().unwrap();
        while names(folder.path()).len() == 1 {
            assert!(child.try_wait().unwrap().is_none(), "it ended before it began to write");
            std::thread::sleep(Duration::from_millis(5));
        }
        let interrupt = format!("kill -INT {}", child.id());
        assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
        assert!(complaint(&child.wait_with_output().unwrap()).contains("interrupted"));
        assert_eq!(fs::read(folder.path().join("a.flac")).unwrap(), b"earlier");
        assert_eq!(names(folder.path()), ["a.flac"]);
    }
}

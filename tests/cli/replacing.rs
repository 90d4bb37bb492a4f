//! Which files an output may replace.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::time::Duration;

use crate::support::Desk;

const GLIDER: &str = "#C my notes\nx = 3, y = 3\nbo$2bo$3o!";

fn read(desk: &Desk, name: &str) -> Vec<u8> {
    fs::read(desk.path(name)).unwrap()
}

#[test]
fn stems_replace_their_own_earlier_selves_and_nothing_of_the_users() {
    for kind in ["wav", "flac"] {
        let desk = Desk::new();
        let name = |stem: &str| format!("song{stem}.{kind}");
        desk.write("duo.toml", "[[track]]\nname = 'bass'\n[[track]]\nname = 'lead'");
        desk.write(&name("-bass"), "my own bass");
        let render = |seconds: f64| {
            let length = format!("--duration {seconds} --fade-out 0.1");
            desk.output(&format!("render duo.toml {length} --stems -o {}", name("")));
        };
        render(0.1);
        let (files, first) = (desk.files(), read(&desk, &name("-bass-2")));
        render(0.2);
        assert_eq!(desk.files(), files);
        assert_eq!(read(&desk, &name("-bass")), b"my own bass");
        assert!(read(&desk, &name("-bass-2")).len() > first.len());

        // One stem is edited in place, and another is copied to the name of a third.
        let mut edited = read(&desk, &name("-lead"));
        let middle = edited.len() * 3 / 4;
        edited[middle] ^= 1;
        desk.write(&name("-lead"), &edited);
        desk.write(&name("-delay"), &first);
        render(0.3);
        assert!(read(&desk, &name("-lead")) == edited && read(&desk, &name("-delay")) == first);
        assert_eq!(desk.files().len(), files.len() + 2);
    }
}

#[test]
fn an_output_never_replaces_an_input_a_take_or_the_studio() {
    let desk = Desk::new();
    let take = fs::read("tests/promises/v1/set.take").unwrap();
    let inputs: [(&str, &[u8]); 7] = [
        ("set.wav", &take),
        ("piece.mid", b"pattern = 'cells.png'\nscale = 'five.scl'"),
        ("cells.png", GLIDER.as_bytes()),
        ("glider.rle", GLIDER.as_bytes()),
        ("five.scl", b"fifths\n2\n3/2\n2/1\n"),
        ("config/presets/mine.toml", b"bpm = 90"),
        ("config/studio.toml", b"version = 1"),
    ];
    inputs.iter().for_each(|(name, contents)| desk.write(name, contents));
    symlink("five.scl", desk.path("scale.wav")).unwrap();
    symlink("config/presets/mine.toml", desk.path("mine.flac")).unwrap();
    symlink("config/studio.toml", desk.path("studio.mid")).unwrap();
    symlink(".", desk.path("here")).unwrap();
    fs::hard_link(desk.path("glider.rle"), desk.path("twin.rle")).unwrap();
    for (call, reason) in [
        ("render set.wav -o set.wav", "a take"),
        ("render plain -o here/set.wav", "a take"),
        ("render piece.mid -o ./piece.mid", "an input (piece.mid)"),
        ("render piece.mid -o cells.png", "an input (cells.png)"),
        ("render plain --pattern cells.png -o cells.png", "an input"),
        ("render piece.mid -o scale.wav", "an input (five.scl)"),
        ("render plain --scale five.scl -o scale.wav", "an input"),
        ("render mine -o mine.flac", "mine.toml"),
        ("render plain -o studio.mid", "the studio file"),
        ("evolve glider.rle -g 1 -o here/glider.rle", "an input"),
        ("evolve glider.rle -g 1 -o twin.rle", "an input"),
        ("evolve cells.png -g 1 -o cells.png", "an input"),
        ("evolve - -g 1 -o glider.rle", "standard input"),
    ] {
        let glider = File::open(desk.path("glider.rle")).unwrap();
        let output = desk.command().args(call.split(' ')).stdin(glider).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(reason), "{call}: {message}");
    }
    for (name, contents) in inputs {
        assert!(read(&desk, name) == contents, "{name}");
    }
    // A file that the user names, and that the command does not read, is replaced.
    desk.output("evolve block -g 1 -o glider.rle");
    assert!(read(&desk, "glider.rle") != GLIDER.as_bytes());
}

#[test]
fn the_part_file_of_a_killed_run_is_cleared_and_that_of_a_live_one_is_not() {
    let desk = Desk::new();
    let parts = || desk.files().iter().filter(|name| name.ends_with(".part")).count();
    let arguments = ["render", "plain", "--duration", "8h", "-o", "long.flac"];
    let mut long = desk.command().args(arguments).spawn().unwrap();
    // Once it holds bytes, it is locked.
    let has_bytes = || desk.files().iter().any(|name| !read(&desk, name).is_empty());
    while !has_bytes() {
        assert_eq!(long.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
    desk.output("evolve glider -g 1 -o a.rle");
    let while_running = parts();
    long.kill().unwrap();
    long.wait().unwrap();
    assert_eq!((while_running, parts()), (1, 1));
    desk.output("evolve glider -g 1 -o a.rle");
    assert_eq!(desk.files(), ["a.rle"]);
}

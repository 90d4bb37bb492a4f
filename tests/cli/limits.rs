//! The limits, and the largest inputs inside them, with 1 GB of memory.

use std::io::Write;
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::support::Desk;

const MEGABYTE: usize = 1 << 20;

/// Runs the program under the cap with endless standard input. It must end with `status`, and
/// have said `words`.
fn expect(desk: &Desk, arguments: &str, status: i32, words: &str) {
    let output = Command::new("sh")
        .args(["-c", "ulimit -v 1048576 && exec \"$@\" </dev/zero", "sh"])
        .arg(env!("CARGO_BIN_EXE_lifesynth"))
        .args(arguments.split(' '))
        .current_dir(desk.path(""))
        .env("LIFESYNTH_CONFIG", desk.path("config"))
        .stdout(Stdio::null())
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    let is_right = output.status.code() == Some(status) && message.contains(words);
    assert!(is_right, "{arguments}: {}: {message}", output.status);
}

/// One cell in each of so many tiles across and down: the most storage for the fewest bytes.
fn scattered(tiles: usize) -> String {
    ("o63b".repeat(tiles) + "64$").repeat(tiles) + "!"
}

#[test]
fn what_is_past_a_limit_is_refused_by_its_name() {
    let desk = Desk::new();
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(&[b' '; MEGABYTE]).unwrap();
    desk.write("bomb.rle.gz", gzip.finish().unwrap().repeat(2000));
    desk.write("crowd.rle", "16777217o!");
    desk.write("scattered.rle", scattered(700));
    desk.write("tracks.toml", "[[track]]\n".repeat(17));
    desk.write("studio.toml", "[[destination]]\nport = 'synth'\noffset = -100.5");
    for name in ["long.toml", "long.scl", "long.kbm"] {
        desk.write(name, " ".repeat(MEGABYTE + 1));
    }
    for (arguments, status, limit) in [
        ("render --size 257x256 -o a.mid", 2, "256x256"),
        ("evolve glider -g 1 --size 4096x4097", 2, "4096x4096"),
        ("check bomb.rle.gz", 1, "limit of 64 MB"),
        ("check crowd.rle", 1, "limit of 16 million"),
        ("evolve scattered.rle -g 1", 1, "limit of 512 MB"),
        ("render any-pattern --pattern scattered.rle --rule /2/3 -o a.mid", 1, "8192 tiles"),
        ("evolve glider-3d -g 1 --size 101x8x8", 2, "100 cells a side"),
        ("check long.toml", 1, "limit of 1 MB"),
        ("check long.scl", 1, "limit of 1 MB"),
        ("check long.kbm", 1, "limit of 1 MB"),
        ("check tracks.toml", 1, "limit of 16"),
        ("check studio.toml", 1, "from -100 to 100 ms"),
        ("render --bpm 600.01 -o a.mid", 2, "from 1 to 600"),
        ("render --bpm 0.99 -o a.wav", 2, "from 1 to 600"),
        ("render --bpm 3.5 -o a.mid", 1, "4 BPM"),
        ("render --sample-rate 22049 -o a.wav", 2, "22050"),
        ("render --sample-rate 192001 -o a.wav", 2, "192000"),
        ("render --picture-size 8193x9 -o a.png", 2, "8192x8192"),
    ] {
        expect(&desk, arguments, status, limit);
    }
}

#[test]
fn a_small_file_cannot_ask_for_all_the_memory() {
    let desk = Desk::new();
    let crowds =
        "edges = 'infinite'\n".to_owned() + &"[[scene]]\npattern = '9000000o!'\n".repeat(64);
    let keys =
        |count, rest: &str| (0..count).map(|n| format!("k{n}{rest}=1\n")).collect::<String>();
    let tracks = format!("track = [{}]\n", "{},".repeat(16));
    let copies = format!("'track.*.destination' = '{}'\n", "a".repeat(1_000_000));
    let objects = "{\"\":0},".repeat(MEGABYTE);
    for (name, text, words) in [
        ("crowds.toml", crowds, "limit of 16 million"),
        ("name.toml", format!("[{}]\n{}", "a".repeat(500_000), keys(50_000, "")), "too long"),
        ("dots.toml", keys(6300, &".a".repeat(78)), "limit of 150000 dots"),
        ("fewer-dots.toml", keys(1900, &".a".repeat(78)), "unknown key"),
        ("copies.toml", tracks + &copies + &"[[scene]]\n".repeat(64), "limit of 1000 characters"),
        ("rule.rle", format!("rule = {}\no!", "/".repeat(60 * MEGABYTE)), "not understood"),
        ("rules.lif", format!("#Life 1.05\n{}", "#N\n".repeat(MEGABYTE)), "limit of 16 rules"),
        ("line.take", format!("{{\"lifesynth-take\":1}}\n[{objects}0]\n"), "limit of 64 kB"),
    ] {
        desk.write(name, text);
        expect(&desk, &format!("check {name}"), 1, words);
    }
}

#[test]
fn the_largest_patterns_are_evolved_identified_and_played() {
    let desk = Desk::new();
    desk.write("full.rle", "4096o$".repeat(4096) + "!");
    desk.write("scattered.rle", scattered(660));
    desk.write("long.rle", format!("3o!{}", " ".repeat(64 * MEGABYTE - 3)));
    let played = "render --bars 2 -o a.mid --pattern";
    for (arguments, words) in [
        ("evolve long.rle -g 1", ""),
        ("evolve full.rle -g 0 --size 4096x4096", ""),
        ("identify full.rle -g 1 --size 4096x4096", ""),
        ("evolve scattered.rle -g 1", ""),
        ("identify scattered.rle -g 1", ""),
        (&format!("{played} full.rle"), "within 1024 of the board"),
        (&format!("{played} scattered.rle"), "within 1024 of the board"),
    ] {
        expect(&desk, arguments, 0, words);
    }
}

#[test]
fn the_largest_piece_is_rendered() {
    let desk = Desk::new();
    let tracks = "[[track]]\npick = 'all'\nrate = '1/16'\nvoice = 'pad'\nlength = 32\n".repeat(16);
    let text = format!("size = '256x256'\nbpm = 600\navoid-clashes = false\n{tracks}#");
    desk.write("large.toml", text.clone() + &" ".repeat(MEGABYTE - text.len()));
    expect(
        &desk,
        "render large.toml --bars 1 --fade-out 0.1 --sample-rate 192000 -o a.wav",
        0,
        "wrote",
    );
    expect(&desk, "render plain --bars 1 --bpm 4 -o a.mid", 0, "wrote");
}

#[test]
fn endless_input_and_folders_are_refused() {
    let desk = Desk::new();
    for ending in ["toml", "rle", "scl", "kbm", "take"] {
        symlink("/dev/zero", desk.path(&format!("endless.{ending}"))).unwrap();
        std::fs::create_dir(desk.path(&format!("folder.{ending}"))).unwrap();
    }
    for (arguments, endless) in [
        ("render -o a.mid NAME.toml", "limit of 1 MB"),
        ("render -o a.mid NAME.take", "not a file"),
        ("render -o a.mid --pattern NAME.rle", "limit of 64 MB"),
        ("render -o a.mid --scale NAME.scl", "limit of 1 MB"),
        ("render -o a.mid --set keymap=NAME.kbm", "limit of 1 MB"),
        ("test-note --studio NAME.toml", "limit of 1 MB"),
        ("identify NAME.rle", "limit of 64 MB"),
        ("check NAME.toml", "limit of 1 MB"),
    ] {
        expect(&desk, &arguments.replace("NAME", "endless"), 1, endless);
        expect(&desk, &arguments.replace("NAME", "folder"), 1, "folder.");
    }
    expect(&desk, "evolve - -g 1", 1, "standard input is larger than the limit of 64 MB");
}

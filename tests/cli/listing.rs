//! `list`, `show`, `find` and the generated help.

use std::process::Stdio;

use crate::support::Desk;

#[test]
fn lists_have_the_name_first_and_the_same_rows_as_json() {
    let desk = Desk::new();
    for (topic, member, least) in [
        ("presets", "plain", 13),
        ("patterns", "gosper-glider-gun", 40),
        ("rules", "life", 10),
        ("scales", "dorian", 30),
        ("voices", "sine", 12),
        ("params", "track.N.rate", 80),
    ] {
        let text = desk.output(&format!("list {topic}"));
        let names: Vec<&str> = text.lines().map(|line| line.split('\t').next().unwrap()).collect();
        assert!(names.contains(&member) && names.len() >= least, "{topic}");
        let json: Vec<serde_json::Value> =
            serde_json::from_str(&desk.output(&format!("list {topic} --json"))).unwrap();
        assert_eq!(json.iter().map(|row| row["name"].as_str().unwrap()).collect::<Vec<_>>(), names);
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let desk = Desk::new();
    for arguments in ["list params", "show garden --all", "completions bash", "man"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk
            .command()
            .args(arguments.split(' '))
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments}");
    }
}

#[test]
fn what_show_prints_plays_the_same_and_is_found_by_name() {
    let desk = Desk::new();
    for (preset, shown) in [
        ("groove", "groove"),
        ("phasing", "phasing --all"),
        ("waltz --seed 9 --root D3", "waltz --seed 9 --root D3"),
    ] {
        let text = desk.output(&format!("show {shown}"));
        assert!(text.contains("\n# "));
        desk.write("config/presets/mine.toml", text);
        assert_eq!(desk.notes("mine"), desk.notes(preset), "{shown}");
    }
    assert!(desk.output("list presets").contains("\nmine\t"));
}

#[test]
fn find_prints_commands_that_play_what_was_wanted() {
    let desk = Desk::new();
    let found = desk.output("find plain --size 12x12 --density 6 --seeds 200 --top 3");
    assert_eq!(found.lines().count(), 3);
    let (command, _) = found.lines().next().unwrap().split_once("  #").unwrap();
    let notes_a_bar =
        desk.notes(command.strip_prefix("lifesynth play ").unwrap()).len() as f64 / 32.0;
    assert!((notes_a_bar - 6.0).abs() < 0.3, "{found}");

    // A generation of `plain` lasts four bars.
    let found = desk.output("find plain --lifetime 400 --seeds 500 --top 1");
    assert!(found.trim_end().ends_with("lives 400 bars"), "{found}");
}

#[test]
fn completions_and_the_manual_page_know_the_options() {
    let desk = Desk::new();
    assert!(desk.output("completions zsh").contains("--from-bar"));
    assert!(desk.output("man").contains(r"\-\-from\-bar"));
}

#[cfg(unix)]
#[test]
fn control_characters_on_the_command_line_are_not_repeated() {
    let (desk, name) = (Desk::new(), "a\x1b]0;title\x07.toml");
    desk.write(name, "bpm = 90");
    for arguments in [&["plain", name][..], &["find", name, "--seeds", "1"]] {
        let output = desk.command().args(arguments).env("CLICOLOR_FORCE", "1").output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains(".toml") && !said.contains(['\x1b', '\x07']), "{said:?}");
    }
}

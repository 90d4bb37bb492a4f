//! Samples in the real program: a missing one, saving, and a folder that is moved.

use std::fs;
use std::path::Path;

use lifesynth::EventKind;

use crate::stage::*;

fn write_tone(path: &Path, cycle: usize) {
    let format = hound::SampleFormat::Int;
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 8000,
        bits_per_sample: 16,
        sample_format: format,
    };
    let mut file = hound::WavWriter::create(path, spec).unwrap();
    (0..4000).for_each(|frame| file.write_sample((frame % cycle) as i16 * 100 - 1000).unwrap());
}

#[test]
fn a_missing_sample_is_told_once_and_a_piece_and_its_take_move_with_their_samples() {
    let folder = room();
    fs::create_dir(folder.path().join("my sounds")).unwrap();
    write_tone(&folder.path().join("my sounds/tone.wav"), 20);
    write_tone(&folder.path().join("hum.wav"), 50);
    let preset = format!("{PRESET}voice = 'sampler'\nsample = 'my sounds/tone.wav' # mine\n");
    fs::write(folder.path().join("mine.toml"), preset).unwrap();

    let mut stage = Stage::start(folder, "", "mine.toml --set bed=hum.wav");
    stage.edit("tone.wav", "gone.wav");
    stage.program.wait_to_say("gone.wav: there is no such file; playing on without it");
    stage.wait_for_event("the new name", |it| format!("{it:?}").contains("gone.wav"));
    stage.wait_for_bars(3);
    assert!(matches!(
        stage
            .events()
            .iter()
            .rfind(|it| matches!(it.kind, EventKind::NoteOn(_) | EventKind::Sample { .. }))
            .unwrap()
            .kind,
        EventKind::NoteOn(_)
    ));
    stage.send("/save", &[]);
    stage.program.wait_to_say("saved mine.toml");
    assert_eq!(stage.program.quit(libc::SIGINT).matches("no such file").count(), 1);
    let text = fs::read_to_string(stage.path("mine.toml")).unwrap();
    assert!(
        text.contains("sample = 'my sounds/gone.wav' # mine") && text.contains("bed = \"hum.wav\""),
        "{text}"
    );

    let elsewhere = tempfile::tempdir().unwrap();
    let moved = elsewhere.path().join("moved");
    fs::rename(stage.folder.path(), &moved).unwrap();
    let render = |name: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_lifesynth"));
        command.arg("render").arg(moved.join(name)).args([
            "--fade-out",
            "1s",
            "--sample-rate",
            "22050",
            "-o",
        ]);
        String::from_utf8(command.arg(moved.join("out.wav")).output().unwrap().stderr).unwrap()
    };
    for name in ["mine.toml", "set.take"] {
        assert!(
            render(name).contains("moved/my sounds/gone.wav: there is no such file"),
            "{}",
            render(name)
        );
    }
    write_tone(&moved.join("my sounds/gone.wav"), 30);
    for name in ["mine.toml", "set.take"] {
        assert!(render(name).contains("wrote"), "{}", render(name));
    }
}

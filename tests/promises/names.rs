//! Commands, flags, names and OSC addresses.

use std::process::Command;

use lifesynth::unstable::control::perform::osc::interpret;
use lifesynth::{Piece, Sequencer};
use rosc::{OscMessage, OscType};
use serde_json::Value as Json;

use crate::{of_all_releases, text_of};

fn output(arguments: &[&str]) -> String {
    let config = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_lifesynth"));
    let output = command.args(arguments).env("LIFESYNTH_CONFIG", config.path()).output().unwrap();
    assert!(output.status.success(), "{arguments:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The first word of each line, and the rest.
fn lines(text: &str) -> impl Iterator<Item = (&str, Vec<&str>)> {
    text.lines()
        .map(str::split_whitespace)
        .map(|mut words| (words.next().unwrap(), words.collect()))
}

#[test]
fn every_command_keeps_its_flags() {
    for (command, flags) in lines(&of_all_releases("flags.txt")) {
        let help = output(&[command, "--help"]);
        for flag in flags {
            assert!(help.split([' ', ',', '\n']).any(|word| word == flag), "{command} {flag}");
        }
    }
}

#[test]
fn every_list_keeps_its_names_and_its_fields() {
    let list = |topic: &str| {
        serde_json::from_str::<Vec<Json>>(&output(&["list", topic, "--json"])).unwrap()
    };
    for (topic, names) in lines(&of_all_releases("names.txt")) {
        let listed = list(topic);
        for name in names {
            assert!(listed.iter().any(|item| item["name"] == name), "{topic}: {name}");
        }
    }
    for (topic, fields) in lines(&of_all_releases("fields.txt")) {
        let first = list(topic).remove(0);
        assert!(fields.iter().all(|field| first.get(field).is_some()), "{topic}: {first}");
    }
}

#[test]
fn every_word_that_a_key_took_is_still_taken() {
    let piece = Piece::from_toml(&text_of("v1/bare.toml")).unwrap();
    for line in of_all_releases("values.txt").lines() {
        let (key, values) = line.split_once(": ").unwrap();
        for value in values.split(", ") {
            assert_eq!(piece.clone().set(key, value), Ok(()), "{key} = {value}");
        }
    }
}

#[test]
fn every_osc_address_is_answered() {
    let snapshot = Sequencer::new(&Piece::preset("garden").unwrap()).snapshot();
    for (address, words) in lines(&of_all_releases("osc.txt")) {
        let argument = |word: &str| word.parse().map_or(word.into(), OscType::Float);
        let args = words.into_iter().map(argument).collect();
        let answer = interpret(&OscMessage { addr: address.to_owned(), args }, &snapshot);
        assert!(
            answer.as_ref().is_ok_and(|requests| !requests.is_empty()),
            "{address}: {answer:?}"
        );
    }
}

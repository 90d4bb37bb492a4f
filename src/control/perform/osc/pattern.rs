//! Address patterns, such as `/set/track/[12]/level`.

use crate::control::perform::ACTIONS;
use crate::piece::Piece;
use crate::text::Invalid;

/// The first parts of the addresses that go on with a key.
const BEFORE_KEYS: [&str; 5] = ["set", "knob", "momentary", "next", "previous"];

pub fn is_pattern(path: &[&str]) -> bool {
    path.iter().any(|part| part.contains(['*', '?', '[', '{']))
}

/// The plain addresses that a pattern stands for, each as its parts. Parts after a whole key or
/// action are its value, and are kept as they are.
pub fn expand(path: &[&str], piece: &Piece) -> Result<Vec<Vec<String>>, Invalid> {
    let fits = |place: usize, word: &str| {
        path.get(place).is_some_and(|part| matches(&part.to_lowercase(), &word.to_lowercase()))
    };
    let fits_track = |place: usize, index: usize| {
        let name = piece.tracks.get(index).map(|track| track.name());
        fits(place, &(index + 1).to_string()) || name.is_some_and(|name| fits(place, name))
    };
    let mut found: Vec<Vec<String>> = Vec::new();
    for verb in BEFORE_KEYS.into_iter().filter(|verb| fits(0, verb)) {
        for key in piece.keys() {
            let text = format!("{verb}.{key}");
            let is_met = |(place, part): (usize, &str)| match key.track() {
                Some(track) if place == 2 => fits_track(place, track.into()),
                _ => fits(place, part),
            };
            if text.split('.').enumerate().all(is_met) {
                found.push(text.split('.').map(str::to_owned).collect());
            }
        }
    }
    // A stray `/*` must not stop, clear and quit.
    let is_wild = path.first().is_some_and(|first| first.contains(['*', '?']));
    let tracks = (0..piece.tracks.len()).filter(|index| fits_track(1, *index));
    let for_tracks = |verb: &'static str| {
        tracks.clone().map(move |index| vec![verb.to_owned(), (index + 1).to_string()])
    };
    for verb in ACTIONS.iter().filter(|verb| !is_wild && fits(0, verb.name)) {
        match verb.argument {
            "TRACK" => found.extend(for_tracks(verb.name)),
            _ if BEFORE_KEYS.contains(&verb.name) => {}
            _ => found.push(vec![verb.name.to_owned()]),
        }
    }
    found.extend((!is_wild && fits(0, "send")).then(|| for_tracks("send")).into_iter().flatten());
    found.retain(|parts| !is_pattern(&path[parts.len()..]));
    for parts in &mut found {
        parts.extend(path[parts.len()..].iter().map(|part| (*part).to_owned()));
    }
    match found.is_empty() {
        true => Err(Invalid::because("this pattern matches no parameter, track or action")),
        false => Ok(found),
    }
}

/// Whether one part of a pattern matches a word. rosc's matcher lets `[12]` match 11 and 12 too.
fn matches(mut pattern: &str, word: &str) -> bool {
    // What is left of the word by each way of matching the pattern so far.
    let mut rests = vec![word];
    while let Some(first) = pattern.chars().next().filter(|_| !rests.is_empty()) {
        let after = &pattern[first.len_utf8()..];
        let parts = match first {
            '[' => after.split_once(']'),
            '{' => after.split_once('}'),
            _ => Some(("", after)),
        };
        let Some((inside, after)) = parts else { return false };
        let is_met = |letter: char| match first {
            '?' => true,
            '[' => inside
                .strip_prefix('!')
                .map_or_else(|| is_in(inside, letter), |it| !is_in(it, letter)),
            _ => letter == first,
        };
        let mut next = Vec::new();
        for rest in rests {
            match first {
                '*' => next.extend((0..=rest.len()).filter_map(|start| rest.get(start..))),
                '{' => {
                    next.extend(inside.split(',').filter_map(|choice| rest.strip_prefix(choice)))
                }
                _ => next.extend(rest.strip_prefix(is_met)),
            }
        }
        next.sort_unstable_by_key(|rest| rest.len());
        next.dedup();
        (pattern, rests) = (after, next);
    }
    rests.contains(&"")
}

/// Whether a list of characters and ranges, such as `1-46`, holds a character.
fn is_in(list: &str, letter: char) -> bool {
    let list: Vec<char> = list.chars().collect();
    let mut rest = &list[..];
    loop {
        rest = match *rest {
            [] => return false,
            [low, '-', high, ..] if (low..=high).contains(&letter) => return true,
            [_, '-', _, ..] => &rest[3..],
            [one, ..] if one == letter => return true,
            _ => &rest[1..],
        };
    }
}

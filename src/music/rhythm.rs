//! A gate that opens on some steps and not on others.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::text::Invalid;

const MOST_STEPS: u32 = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hit {
    Rest,
    Plain,
    Accent,
}

/// Written as a Euclidean rhythm (`3 in 8`; `3 in 8 +1` is one step later) or drawn (`X..x..x.`,
/// where a capital is an accent).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rhythm {
    text: Arc<str>,
    hits: Arc<[Hit]>,
}

impl Rhythm {
    pub fn hits(&self) -> &[Hit] {
        &self.hits
    }

    pub fn at(&self, step: u64) -> Hit {
        self.hits[(step % self.hits.len() as u64) as usize]
    }
}

fn euclidean(text: &str) -> Option<Vec<Hit>> {
    let (fraction, later) = text.split_once('+').unwrap_or((text, "0"));
    let (hits, steps) = ["in", "of", "/"].iter().find_map(|word| fraction.split_once(word))?;
    let [hits, steps, later] = [hits, steps, later].map(|number| number.trim().parse::<u32>().ok());
    let (hits, steps, later) = (hits?, steps?, later?);
    let hit = |step: u32| match (step + steps - later % steps) * hits % steps < hits {
        true => Hit::Plain,
        false => Hit::Rest,
    };
    (hits <= steps && steps <= MOST_STEPS).then(|| (0..steps).map(hit).collect())
}

fn drawn(text: &str) -> Option<Vec<Hit>> {
    let hit = |mark| match mark {
        '.' | '-' | '_' => Some(Hit::Rest),
        'x' => Some(Hit::Plain),
        'X' => Some(Hit::Accent),
        _ => None,
    };
    text.chars().filter(|mark| !mark.is_whitespace() && *mark != '|').map(hit).collect()
}

impl FromStr for Rhythm {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let spaced = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let hits = euclidean(text).or_else(|| drawn(text));
        let hits = hits.filter(|hits| (1..=MOST_STEPS as usize).contains(&hits.len()));
        hits.map(|hits| Self { text: spaced.into(), hits: hits.into() }).ok_or_else(|| {
            let wanted =
                "a rhythm of up to 256 steps, such as \"3 in 8\", \"3 in 8 +1\" or \"X..x..x.\"";
            Invalid::is_not(text, wanted)
        })
    }
}

impl fmt::Display for Rhythm {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn euclidean_rhythms_spread_their_hits_evenly() {
        for (euclid, drawn) in [
            ("3 in 8", "x..x..x."),
            ("3/8+1", ".x..x..x"),
            ("4 of 4", "xxxx"),
            ("0 in 2", ".."),
            ("5 in 16", "x... x..x ..x. .x.."),
        ] {
            let hits = |text: &str| text.parse::<Rhythm>().unwrap().hits;
            assert_eq!(hits(euclid), hits(drawn), "{euclid}");
        }
        for text in ["9 in 8", "0 in 0", "1 in 999", "xo", ""] {
            assert!(text.parse::<Rhythm>().is_err(), "{text}");
        }
    }
}

//! Reads a rule however it is spelt.
//!
//! The parts are put in order here; `ca-rules` gives them their meaning.

use ca_rules::ParseNtLife;

use super::table::Table;
use super::{RULES, SolidRule};
use crate::text::{did_you_mean, printable, same_name};

/// Bytes in a spelling. The longest, which lists all of Hensel's letters twice, has about 130.
const LONGEST: usize = 1024;

/// Text that is not a rule, or is one of a family that cannot be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rule `{text}` {problem}")]
pub struct RuleError {
    text: String,
    problem: Problem,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Problem {
    #[error("has B0, birth with no neighbours, which is not supported")]
    BirthFromNothing,
    #[error("is a Larger than Life rule, which is not supported")]
    LargerThanLife,
    #[error("is not a known name, and rule tables are not supported{0}")]
    UnknownName(String),
    #[error("ends in a bounded grid; give the size and the edges separately")]
    BoundedGrid,
    #[error("needs from 2 to 256 states")]
    States,
    #[error("is not understood; write it like B3/S23, B2-a/S12, B2/S34H or 345/2/4")]
    Misspelt,
    #[error("is not understood; write a 3D rule like 3D5..7/6 or 3D4,7/5,8, survival first")]
    MisspeltSolid,
    #[error("counts more than the {0} neighbours that a cell has")]
    TooManyNeighbours(usize),
    #[error("is Busy Boxes, which is not supported")]
    BusyBoxes,
}

/// The rule that a name such as `LifeHistory` annotates.
pub fn without_history(text: &str) -> Option<&str> {
    let text = text.trim();
    let (rule, suffix) = text.split_at_checked(text.len().checked_sub("History".len())?)?;
    suffix.eq_ignore_ascii_case("History").then_some(rule)
}

/// A rule of three dimensions comes with a table that leaves a layer as it is.
pub fn parse(text: &str) -> Result<(Table, Option<SolidRule>), RuleError> {
    let rule = SolidRule::parse(text).transpose().and_then(|solid| {
        let flat = if solid.is_some() { "B/S012345678" } else { text };
        Ok((table(without_history(flat).unwrap_or(flat).trim())?, solid))
    });
    rule.map_err(|problem| RuleError { text: printable(text.trim()), problem })
}

fn table(text: &str) -> Result<Table, Problem> {
    let text = match text {
        _ if text.len() > LONGEST => return Err(Problem::Misspelt),
        _ if same_name(text, "conway") || same_name(text, "conways-life") => "life",
        _ => text,
    };
    let named = RULES.iter().find(|named| same_name(named.name, &text.replace('&', "and")));
    let text = named.map_or(text, |named| named.rule);
    let table = if text.starts_with("MAP") { map(text) } else { listed(text) };
    match table {
        Ok(table) if table.birth[0] => Err(Problem::BirthFromNothing),
        Err(Problem::Misspelt) => Err(diagnose(text)),
        other => other,
    }
}

/// Golly's notation for any truth table, with an optional number of states.
fn map(text: &str) -> Result<Table, Problem> {
    let read = |text| Table::parse_rule(text).map_err(|_| Problem::Misspelt);
    read(text).or_else(|problem| {
        let (map, count) = text.rsplit_once('/').ok_or(problem)?;
        Ok(Table { states: states(count)?, ..read(map)? })
    })
}

/// Lists of births and survivals, a number of states and a neighbourhood, in any usual order.
fn listed(text: &str) -> Result<Table, Problem> {
    let mut text: String = text.split_whitespace().collect();
    // A `c` is one of Hensel's letters unless it starts a part, or is the capital in B2S345C4.
    if !text.contains('/') && text.contains('S') {
        text = text.replace('C', "g");
    }
    let text = text.to_ascii_lowercase().replace(['_', '\\'], "/").replace("/c", "/g");
    let neighbourhood: String = text.matches(['v', 'h']).collect();
    let parts: Vec<&str> = text.split('/').map(|part| part.trim_end_matches(['v', 'h'])).collect();

    let [birth, survival, count] = match parts[..] {
        [survival, birth] if !text.contains(['b', 's']) => [birth, survival, "2"],
        [survival, birth, count] if !text.contains(['b', 's']) => {
            [birth, survival, count.trim_start_matches('g')]
        }
        _ => labelled(&parts).ok_or(Problem::Misspelt)?,
    };
    if birth.is_empty() && survival.is_empty() && !text.contains(['b', '/']) {
        return Err(Problem::Misspelt);
    }
    let table = Table::parse_rule(&format!("B{birth}/S{survival}{neighbourhood}"));
    let table = table.map_err(|_| Problem::Misspelt)?;
    Ok(Table { states: states(count)?, ..table })
}

/// Finds what follows `b`, `s` and `g`. A third part needs no letter.
fn labelled<'a>(parts: &[&'a str]) -> Option<[&'a str; 3]> {
    const LABELS: [char; 3] = ['b', 's', 'g'];
    let mut found = [None; 3];
    for (position, &part) in parts.iter().enumerate() {
        let mut rest = part;
        while !rest.is_empty() {
            let label = LABELS.iter().position(|&label| rest.starts_with(label));
            let slot = label.or((position == 2).then_some(2))?;
            let list = &rest[usize::from(label.is_some())..];
            let (list, after) = list.split_at(list.find(LABELS).unwrap_or(list.len()));
            if found[slot].replace(list).is_some() {
                return None;
            }
            rest = after;
        }
    }
    Some([found[0]?, found[1].unwrap_or(""), found[2].unwrap_or("2")])
}

fn states(count: &str) -> Result<u16, Problem> {
    if count.is_empty() || !count.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Problem::Misspelt);
    }
    count.parse().ok().filter(|states| (2..=256).contains(states)).ok_or(Problem::States)
}

/// Names the family of a rule that could not be read.
fn diagnose(text: &str) -> Problem {
    let is_word = text.as_bytes().first().is_some_and(u8::is_ascii_alphabetic)
        && !text.contains('/')
        && !text.starts_with("MAP");
    match text.to_ascii_lowercase().as_bytes() {
        [b'r', b'0'..=b'9', ..] if text.contains(',') => Problem::LargerThanLife,
        [b'0'..=b'9', ..] if text.matches(',').count() == 4 => Problem::LargerThanLife,
        _ if text.contains(':') => Problem::BoundedGrid,
        [b'b' | b's' | b'g', b'0'..=b'9', ..] => Problem::Misspelt,
        _ if is_word => {
            // Most unknown names are real rule tables, so only a near miss gets a suggestion.
            let initial = |name: &str| name.bytes().next().map(|byte| byte.to_ascii_lowercase());
            let names = RULES.iter().map(|named| named.name);
            let names = names.filter(|name| initial(name) == initial(text));
            Problem::UnknownName(did_you_mean(text, names))
        }
        _ => Problem::Misspelt,
    }
}

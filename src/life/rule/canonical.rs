//! Writes a rule the way Golly does.

use ca_rules::ParseNtLife;

use super::table::{HEXAGONAL, Outcomes, Table, VON_NEUMANN};

const HENSEL_LETTERS: &str = "aceijknqrtwyz";
const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

pub fn spell(table: &Table) -> String {
    let states = table.states;
    match (totalistic(table).or_else(|| isotropic(table)), states) {
        (Some(([birth, survival], suffix)), 2) => format!("B{birth}/S{survival}{suffix}"),
        (Some(([birth, survival], suffix)), _) => format!("{survival}/{birth}/{states}{suffix}"),
        (None, 2) => map(table),
        (None, _) => format!("{}/{states}", map(table)),
    }
}

/// The lists of births and survivals, and the letter of the neighbourhood.
type Lists = ([String; 2], &'static str);

fn totalistic(table: &Table) -> Option<Lists> {
    let neighbourhood = table.neighbourhood();
    let digits = |counts: u16| {
        let digits = ('0'..='8').enumerate().filter(|(count, _)| counts >> count & 1 == 1);
        digits.map(|(_, digit)| digit).collect()
    };
    let suffix = match neighbourhood {
        HEXAGONAL => "H",
        VON_NEUMANN => "V",
        _ => "",
    };
    Some((table.counts(neighbourhood)?.map(digits), suffix))
}

fn isotropic(table: &Table) -> Option<Lists> {
    Some(([hensel(&table.birth)?, hensel(&table.survival)?], ""))
}

/// Hensel's notation, unless some arrangement differs from its rotations or reflections.
fn hensel(outcomes: &Outcomes) -> Option<String> {
    let mut list = String::from(if outcomes[0] { "0" } else { "" });
    for count in 1..=7 {
        let (mut present, mut absent) = (String::new(), String::new());
        for letter in HENSEL_LETTERS.chars() {
            let Ok(class) = Table::parse_rule(&format!("B{count}{letter}/S")) else { continue };
            let mut members = (0..256).filter(|&live| class.birth[live]).map(|live| outcomes[live]);
            let outcome = members.next()?;
            if members.any(|other| other != outcome) {
                return None;
            }
            if outcome { &mut present } else { &mut absent }.push(letter);
        }
        list += &match (present.len(), absent.len()) {
            (0, _) => String::new(),
            (_, 0) => count.to_string(),
            (with, without) if with <= without + 1 => format!("{count}{present}"),
            _ => format!("{count}-{absent}"),
        };
    }
    Some(list + if outcomes[255] { "8" } else { "" })
}

/// The outcome of all 512 squares of nine cells, in base 64.
fn map(table: &Table) -> String {
    let outcome = |square: usize| {
        let outcomes = if square & 16 == 0 { &table.birth } else { &table.survival };
        square < 512 && outcomes[square >> 5 << 4 | square & 15]
    };
    let digit = |first: usize| {
        (first..first + 6).fold(0, |digit, square| digit << 1 | usize::from(outcome(square)))
    };
    "MAP".chars().chain((0..512).step_by(6).map(|first| BASE64[digit(first)].into())).collect()
}

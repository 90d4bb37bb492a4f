//! Matches names loosely, and words the error when none matches.

use super::show::{MOST_QUOTED, printable};

/// Longer lists than this are not spelt out in a message.
const MOST_LISTED: usize = 16;

/// The letters by which names are compared.
pub fn essence(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, ' ' | '-' | '_' | '\'' | '’')).flat_map(char::to_lowercase)
}

/// Whether two names are equal apart from case, spaces, hyphens, underscores and apostrophes.
pub fn same_name(first: &str, second: &str) -> bool {
    essence(first).eq(essence(second))
}

/// Splits a list that was typed with spaces or commas.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
}

/// Gives ``; did you mean `name`?`` for the nearest of `names`, or nothing when none is near.
pub fn did_you_mean(typed: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let typed: String = essence(typed).take(MOST_QUOTED).collect();
    let likeness = |name: &str| {
        let name: String = essence(name).collect();
        let contained = typed.len() >= 3 && name.contains(&typed);
        strsim::normalized_damerau_levenshtein(&typed, &name) + if contained { 0.45 } else { 0.0 }
    };
    names
        .into_iter()
        .map(|name| (likeness(name.as_ref()), name))
        .filter(|(likeness, _)| *likeness >= 0.55)
        .min_by(|first, second| second.0.total_cmp(&first.0))
        .map(|(_, name)| format!("; did you mean `{}`?", printable(name.as_ref())))
        .unwrap_or_default()
}

/// Says that there is no `kind` called `typed`, with the nearest name or a short list of them all.
pub fn unknown_name(
    kind: &str,
    typed: &str,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) -> String {
    let names: Vec<String> = names.into_iter().map(|name| printable(name.as_ref())).collect();
    let mut advice = did_you_mean(typed, &names);
    if advice.is_empty() && (1..=MOST_LISTED).contains(&names.len()) {
        advice = format!("; choose from {}", names.join(", "));
    }
    format!("unknown {kind} `{}`{advice}", printable(typed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_of_gaps_and_case_does_not_matter() {
        assert!(same_name("Brian's Brain", "brians-brain"));
        assert!(!same_name("dorian", "ionian"));
    }

    #[test]
    fn a_near_name_is_suggested_and_a_far_one_gets_the_list() {
        let scales = ["major", "dorian"];
        assert_eq!(
            unknown_name("scale", "dorain", scales),
            "unknown scale `dorain`; did you mean `dorian`?"
        );
        assert_eq!(
            unknown_name("scale", "x\u{1b}z", scales),
            "unknown scale `x\u{fffd}z`; choose from major, dorian"
        );
    }
}

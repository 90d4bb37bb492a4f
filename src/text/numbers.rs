//! Decimal commas, as half the world types them.

use super::{Invalid, printable, words};

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Turns each decimal comma in one value, such as `92,5` or `1,5 min`, into a point. A comma that
/// may as well mark thousands, as in `1,500`, is an error.
pub fn with_decimal_points(text: &str) -> Result<String, Invalid> {
    let mut pointed = String::new();
    for run in text.split_inclusive(|c: char| !c.is_ascii_digit() && c != ',') {
        let number = run.trim_end_matches(|c: char| !c.is_ascii_digit());
        let Some((whole, fraction)) = number.split_once(',') else {
            pointed.push_str(run);
            continue;
        };
        let has_thousands = fraction.split(',').all(|group| group.len() == 3);
        if has_thousands && (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
            return Err(Invalid(format!(
                "the comma in `{}` may mark decimals or thousands; write a decimal point, or no \
                 comma",
                printable(text)
            )));
        }
        pointed.push_str(&run.replacen(',', ".", 1));
    }
    Ok(pointed)
}

/// Splits a list of numbers. Where spaces or semicolons divide it, a comma between two digits is a
/// decimal comma: `0 3,5 7` has three numbers, and so has `0,3,7`.
pub fn number_words(text: &str) -> Result<Vec<String>, Invalid> {
    let spaced = text.split(|c: char| c.is_whitespace() || c == ';');
    let spaced: Vec<&str> =
        spaced.map(|word| word.trim_matches(',')).filter(|word| !word.is_empty()).collect();
    let is_decimal = |word: &str| {
        let parts = word.trim_start_matches('-').split_once(',');
        parts.is_some_and(|(whole, fraction)| is_digits(whole) && is_digits(fraction))
    };
    let commas_divide =
        spaced.len() == 1 || spaced.iter().any(|it| it.contains(',') && !is_decimal(it));
    let Some(decimal) = spaced.iter().find(|word| is_decimal(word)).filter(|_| !commas_divide)
    else {
        return Ok(spaced.into_iter().flat_map(words).map(str::to_owned).collect());
    };
    // Many lists start with a 0 of its own.
    if text.contains('.') || spaced[0].starts_with("0,") {
        return Err(Invalid(format!(
            "the comma in `{}` may mark decimals or divide two numbers; write a decimal point, or \
             a space",
            printable(decimal)
        )));
    }
    Ok(spaced.into_iter().map(|word| word.replace(',', ".")).collect())
}

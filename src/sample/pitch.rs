//! Finds the pitch of a recorded note, by how closely it repeats itself (the YIN method).

/// The range searched, in hertz: a piano's.
const LOWEST: f32 = 26.0;
const HIGHEST: f32 = 4300.0;
/// Seconds compared: enough to average out a vibrato.
const WINDOW: f32 = 0.35;
/// A period counts if the sound differs from itself by less than this share of what is usual.
const CLEAR: f32 = 0.15;

/// The pitch at the start of `samples` as a MIDI note number, unless they have no clear one.
pub fn find(samples: &[f32], rate: f32) -> Option<f32> {
    let lags = ((rate / LOWEST) as usize).min(samples.len() / 2);
    let window = ((WINDOW * rate.min(48_000.0)) as usize).min(samples.len() - lags);
    let differences: Vec<f32> =
        (0..lags).map(|lag| difference(&samples[..window], &samples[lag..lag + window])).collect();
    // The lag and depth of a dip, between whole frames.
    let dip = |lag: usize| {
        let &[before, at, after] = differences.get(lag.checked_sub(1)?..=lag + 1)? else {
            return None;
        };
        let offset = 0.5 * (before - after) / (before - 2.0 * at + after);
        (at < before && at <= after)
            .then_some((lag as f32 + offset, at - 0.25 * (before - after) * offset))
    };
    let mut sum = 0.0;
    let mut period = (1..lags).find_map(|lag| {
        sum += differences[lag];
        let (period, depth) = dip(lag).filter(|(period, _)| *period >= rate / HIGHEST)?;
        (depth < CLEAR * sum / lag as f32).then_some(period)
    })?;
    // Each doubling of the periods that are measured halves the error.
    for count in (1..16).map(|doublings| (1 << doublings) as f32) {
        let near = (count * period).round() as usize;
        let Some((lag, _)) = [near, near - 1, near + 1].into_iter().find_map(dip) else { break };
        period = lag / count;
    }
    Some(69.0 + 12.0 * (rate / period / 440.0).log2())
}

/// The sum of squared differences, in eight parts so that it is vectorised.
fn difference(first: &[f32], second: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (first, second) in first.as_chunks::<8>().0.iter().zip(second.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += (first[lane] - second[lane]) * (first[lane] - second[lane]);
        }
    }
    sums.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_is_found_within_a_cent_even_without_its_fundamental_and_noise_has_none() {
        for (key, rate, first) in [(24.3, 8000.0, 1), (57.0, 22_050.0, 2), (95.6, 44_100.0, 1)] {
            let cycles = 440.0 * ((key - 69.0) / 12.0_f64).exp2() / rate;
            let sample = |frame: u32| {
                let phase = std::f64::consts::TAU * cycles * f64::from(frame);
                (first..5).map(|it| (f64::from(it) * phase).sin() / f64::from(it)).sum::<f64>()
                    as f32
            };
            let found = find(&(0..6000).map(sample).collect::<Vec<_>>(), rate as f32).unwrap();
            assert!((f64::from(found) - key).abs() < 0.01, "{found} for {key}");
        }
        let noise: Vec<f32> = (0..4000).map(|it| fundsp::math::rnd1(it) as f32 - 0.5).collect();
        for samples in [&noise[..], &[0.0; 4000], &[]] {
            assert_eq!(find(samples, 8000.0), None);
        }
    }
}

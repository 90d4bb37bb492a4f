//! Both themes, as people with each kind of colour vision see them.

use lifesynth::unstable::view::{Colour, Palette, Theme};

type Matrix = [[f32; 3]; 3];

/// Linear RGB as seen with full vision, and without red, green or blue cones (Machado, Oliveira
/// and Fernandes, 2009).
const VISIONS: [(&str, Matrix); 4] = [
    ("full", [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]),
    ("protan", [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]]),
    ("deutan", [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]]),
    ("tritan", [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]]),
];
/// Linear RGB to XYZ, over the white point.
const TO_XYZ: Matrix = [[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]];

fn times(matrix: Matrix, vector: [f32; 3]) -> [f32; 3] {
    matrix.map(|row| (0..3).map(|index| row[index] * vector[index]).sum::<f32>().clamp(0.0, 1.0))
}

fn linear(colour: Colour) -> [f32; 3] {
    colour.channels().map(|channel| match f32::from(channel) / 255.0 {
        low if low <= 0.04045 => low / 12.92,
        high => ((high + 0.055) / 1.055).powf(2.4),
    })
}

/// The contrast ratio of WCAG.
fn contrast(first: Colour, second: Colour) -> f32 {
    let [first, second] = [first, second].map(|colour| times(TO_XYZ, linear(colour))[1] + 0.05);
    first.max(second) / first.min(second)
}

/// The distance in CIELAB, where about 2 can just be seen.
fn difference(first: Colour, second: Colour, vision: Matrix) -> f32 {
    let [first, second] = [first, second].map(|colour| {
        let [x, y, z] = times(TO_XYZ, times(vision, linear(colour))).map(f32::cbrt);
        [116.0 * y, 500.0 * (x - y), 200.0 * (y - z)]
    });
    (0..3).map(|index| (first[index] - second[index]).powi(2)).sum::<f32>().sqrt()
}

#[test]
fn text_and_tracks_stand_out_from_every_ground() {
    for theme in [Theme::Dark, Theme::Light] {
        let palette = Palette::of(theme);
        for ground in [palette.ground, palette.surface, palette.raised] {
            for ink in [palette.text, palette.quiet, palette.warning, palette.gardener] {
                assert!(contrast(ink, ground) >= 4.5, "{theme}: {ink:x?} on {ground:x?}");
            }
            for track in 0..8 {
                assert!(contrast(palette.track(track), ground) >= 3.0, "{theme}: track {track}");
            }
        }
    }
}

#[test]
fn tracks_differ_from_each_other_and_from_silent_cells_in_every_vision() {
    let mut alike = Vec::new();
    for (theme, (name, vision)) in [Theme::Dark, Theme::Light]
        .into_iter()
        .flat_map(|theme| VISIONS.map(|vision| (theme, vision)))
    {
        let palette = Palette::of(theme);
        for track in 0..8 {
            // Most pieces have up to four tracks, and those keep further apart.
            let least = if track < 4 { 20.0 } else { 12.0 };
            for other in
                (0..track).map(|other| palette.track(other)).chain([palette.newborn, palette.old])
            {
                let distance = difference(palette.track(track), other, vision);
                if distance < least {
                    alike.push(format!(
                        "{theme}, {name}: track {track} is {distance:.0} from {other:x?}"
                    ));
                }
            }
        }
    }
    assert!(alike.is_empty(), "{alike:#?}");
}

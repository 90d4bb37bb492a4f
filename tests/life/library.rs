//! The named patterns, soups, and what `identify` makes of a pattern.

use crate::support::*;

fn identity(pattern: &Pattern) -> Identity {
    let world = match pattern.rule().cloned().unwrap_or_default() {
        rule if rule.is_3d() => World::new(pattern, rule, size(16, 16), Edges::Wrap),
        rule => World::infinite(pattern, rule),
    };
    identify(world.expect("a small pattern"), None, |_| true).expect("within the limits")
}

#[test]
fn each_pattern_is_of_its_stated_kind_and_period() {
    let wrong = LIBRARY.iter().filter_map(|named| {
        let found = identity(&named.pattern());
        let stated = (named.kind, u64::from(named.period));
        let is_right = match found {
            Identity::StillLife { .. } => stated == (Kind::StillLife, 1),
            Identity::Oscillator { period, .. } => stated == (Kind::Oscillator, period),
            Identity::Spaceship { period, .. } => stated == (Kind::Spaceship, period),
            // Its population has a period of its own, and gains whole cells in that of its shape.
            Identity::Grows { period, gain, .. } => {
                stated.0 == Kind::Puffer && (gain * stated.1).is_multiple_of(period)
            }
            Identity::Gun { period } => stated == (Kind::Gun, period),
            Identity::Settles { generation, .. } | Identity::Dies { generation } => {
                stated == (Kind::Methuselah, generation)
            }
            _ => false,
        };
        (!is_right).then(|| format!("{}: {found}", named.name))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_library_has_the_periods_for_polyrhythms() {
    assert!(LIBRARY.len() >= 40);
    for period in [2, 3, 4, 5, 8, 15, 30] {
        assert!(
            LIBRARY.iter().any(|named| named.kind == Kind::Oscillator && named.period == period)
        );
    }
    for entry in LIBRARY {
        assert_eq!(named(entry.name), entry.pattern(), "{} is shadowed", entry.name);
    }
    assert_eq!(named("Gosper Glider Gun").population(), 36);
}

#[test]
fn fates_are_put_in_words() {
    for (pattern, words) in [
        (named("block"), "still life, 4 cells"),
        (named("pentadecathlon"), "oscillator, period 15, 12 cells"),
        (named("glider"), "c/4 diagonal spaceship, period 4, 5 cells, heading down and right"),
        (named("lwss"), "c/2 orthogonal spaceship, period 4, 9 cells, heading right"),
        (named("loafer"), "c/7 orthogonal spaceship, period 7, 20 cells, heading left"),
        (named("weekender"), "2c/7 orthogonal spaceship, period 7, 36 cells, heading up"),
        (named("copperhead"), "c/10 orthogonal spaceship, period 10, 28 cells, heading up"),
        (named("gosper-glider-gun"), "gun, period 30"),
        (named("diehard"), "dies out at generation 130"),
        (named("r-pentomino"), "settles at generation 1103 with 116 cells"),
        (named("acorn"), "settles at generation 5206 with 633 cells"),
        (named("rabbits"), "settles at generation 17331 with 1744 cells"),
        (Pattern::default(), "empty"),
        // It has six cells one generation before it is a beehive.
        (parse("4o!"), "settles at generation 2 with 6 cells"),
        (parse("2o$2o5$6bo$7bo$5b3o!"), "settles at generation 0 with 9 cells"),
        (
            parse("x=2,y=2,rule=/2/3\nBA$BA!"),
            "c orthogonal spaceship, period 1, 4 cells, heading right",
        ),
    ] {
        assert_eq!(identity(&pattern).to_string(), words);
    }
    let knightship = Identity::Spaceship { period: 6, dx: -1, dy: -2, dz: 0, cells: 282 };
    assert_eq!(knightship.speed().unwrap(), "(2,1)c/6 oblique");
}

#[test]
fn a_distant_collision_is_waited_for() {
    let found = identity(&parse("bo$2bo$3o498$500b2o$500b2o!"));
    let (Identity::Settles { generation, .. } | Identity::Dies { generation }) = found else {
        panic!("{found}")
    };
    assert!(generation > 1900, "{found}");
}

#[test]
fn a_switch_engine_grows() {
    let found = identity(&parse("3obo$o$3b2o$b2obo$obobo!"));
    assert!(matches!(found, Identity::Grows { period: 144, gain: 16, .. }), "{found}");
}

#[test]
fn bounded_worlds_have_fates_of_their_own() {
    let fate = |name, side, edges| {
        let world = World::new(&named(name), Rule::default(), size(side, side), edges).unwrap();
        identify(world, None, |_| true).unwrap()
    };
    assert_eq!(fate("glider", 8, Edges::Wrap), identity(&named("glider")));
    assert_eq!(fate("blinker", 3, Edges::Dead), Identity::Oscillator { period: 2, cells: 3 });
    assert_eq!(fate("glider", 5, Edges::Klein), identity(&named("glider")));
    let crashed = fate("glider", 8, Edges::Dead);
    assert!(matches!(crashed, Identity::Settles { cells: 4, period: Some(1), .. }), "{crashed}");
}

#[test]
fn orientations_mirror_then_turn_clockwise() {
    let hook = parse("3o$o!");
    let oriented = |quarter_turns, mirrored| hook.oriented(Orientation { quarter_turns, mirrored });
    assert_eq!(oriented(1, false), parse("2o$bo$bo!"));
    assert_eq!(oriented(2, false), parse("2bo$3o!"));
    assert_eq!(oriented(7, false), parse("o$o$2o!"));
    assert_eq!(oriented(0, true), parse("3o$2bo!"));
    assert_eq!(oriented(1, true), parse("bo$bo$2o!"));
}

#[test]
fn soups_have_their_density_and_are_the_same_everywhere() {
    let population =
        |density| Pattern::soup(size(200, 100), density, Symmetry::None, 7).population();
    assert_eq!([0.0, -1.0, f64::NAN, 1.0, 9.0].map(population), [0, 0, 0, 20_000, 20_000]);
    assert!((5_800..6_200).contains(&population(0.3)));
    assert_ne!(soup(size(16, 16), 1), soup(size(16, 16), 2));
    assert_eq!(soup(size(8, 3), 1).to_rle(), "x = 8, y = 3\n6bo$obobo$2o!\n");
}

#[test]
fn soups_have_their_symmetry_and_no_more() {
    let all = [0, 1, 2, 3].map(|turns| [false, true].map(|mirrored| (turns, mirrored))).concat();
    for (name, expected) in [
        ("none", vec![(0, false)]),
        ("mirror", vec![(0, false), (0, true)]),
        ("flip", vec![(0, false), (2, true)]),
        ("both", vec![(0, false), (0, true), (2, false), (2, true)]),
        ("half-turn", vec![(0, false), (2, false)]),
        ("quarter-turn", vec![(0, false), (1, false), (2, false), (3, false)]),
        ("diagonal", vec![(0, false), (3, true)]),
        ("kaleidoscope", all.clone()),
    ] {
        for size in [size(16, 16), size(15, 15), size(24, 16)] {
            let soup = Pattern::soup(size, 0.5, name.parse().unwrap(), 3);
            let keeps = |&(quarter_turns, mirrored): &(u8, bool)| {
                shape(&soup.oriented(Orientation { quarter_turns, mirrored })) == shape(&soup)
            };
            assert_eq!(all.iter().copied().filter(keeps).collect::<Vec<_>>(), expected, "{name}");
        }
    }
}

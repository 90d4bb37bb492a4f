//! Patterns and rules.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use lifesynth::unstable::life::{Board, Dimensions, Factor, Orientation, Sight, Symmetry};
use lifesynth::{Edges, Pattern, Rule, Size, World};

use super::{Verdict, fit_to_show};

/// Larger patterns are read but not run, which would only make the search slow.
const MOST_CELLS: u64 = 3000;
const GENERATIONS: u32 = 3;

pub fn pattern(bytes: &[u8]) -> Verdict {
    let pattern = Pattern::parse(bytes).inspect_err(|_| {
        match Pattern::parse_with_rule(bytes, &"345/2/4".parse().unwrap()) {
            Ok(forced) => use_pattern(&forced),
            Err(refusal) => fit_to_show(&refusal.to_string()),
        }
    })?;
    use_pattern(&pattern);
    // No mutation finds a checksum, so whole gzip files are made here.
    if bytes.len().is_multiple_of(8) && !bytes.starts_with(&[0x1F, 0x8B]) {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::none());
        gzip.write_all(bytes).unwrap();
        assert_eq!(Pattern::parse(&gzip.finish().unwrap()).as_ref(), Ok(&pattern));
    }
    Ok(pattern.bounds().map(drop)?)
}

fn use_pattern(pattern: &Pattern) {
    let flip = Orientation { quarter_turns: 1, mirrored: true };
    if pattern.is_a_tree() {
        assert_eq!(Pattern::parse(pattern.to_text().as_bytes()).as_ref(), Ok(pattern));
        assert_eq!(pattern.oriented(flip).oriented(flip), *pattern);
        // It may reach the edge of the plane.
        let _ = World::infinite(pattern, Rule::default()).and_then(|mut it| it.leap_within(3, 1));
        let (size, zoom, stride) = (Size { width: 5, height: 4 }, Factor::Fit, Factor::ONE);
        let (rule, edges) = (Rule::default(), Edges::Infinite);
        let sight = Sight { size, grid: size, rule, edges, zoom, stride, follow: false };
        let mut board = Board::from_afar(&sight, Some(pattern), &[]);
        board.orient(flip);
        board.step();
        let _ = (board.behind(), board.overview());
    }
    if let Some(rule) = pattern.rule().filter(|rule| rule.is_3d() && !pattern.is_a_tree()) {
        assert_eq!(
            Pattern::parse(pattern.to_rle().as_bytes()).unwrap().population(),
            pattern.population()
        );
        return steps_alike_whole_and_on_a_board(pattern, rule);
    }
    if pattern.population() > MOST_CELLS || pattern.is_a_tree() {
        return;
    }
    let (size, rule) = (pattern.size(), pattern.rule().cloned().unwrap_or_default());
    for (x, y, state) in pattern.cells() {
        assert!(
            x < size.width && y < size.height && (1..rule.states()).contains(&u16::from(state))
        );
    }
    let reread = Pattern::parse(pattern.to_rle().as_bytes()).unwrap();
    assert!(reread.size() == size && reread.cells().eq(pattern.cells()), "{}", pattern.to_rle());
    assert_eq!(reread.rule().cloned().unwrap_or_default(), rule);
    assert_eq!(reread.bounds().ok().flatten(), pattern.bounds().ok().flatten());
    assert_eq!(pattern.oriented(flip).oriented(flip), *pattern);

    steps_alike_on_plane_and_grid(pattern, &rule);
    let edges = pattern.bounds().ok().flatten().map_or(Edges::Infinite, |bounds| bounds.edges);
    let mut board = Board::new(Size { width: 9, height: 7 }, rule, edges);
    board.stamp(pattern, -2, 1);
    board.step();
    assert!(board.to_pattern().population() >= board.population().into());
}

pub fn rule(bytes: &[u8]) -> Verdict {
    let rule: Rule = str::from_utf8(bytes)?.parse()?;
    assert_eq!(rule.to_string().parse().as_ref(), Ok(&rule));
    let soup = Pattern::soup(Size { width: 8, height: 8 }, 0.4, Symmetry::None, 1);
    match rule.is_3d() {
        true => steps_alike_whole_and_on_a_board(&soup, &rule),
        false => steps_alike_on_plane_and_grid(&soup, &rule),
    }
    Ok(())
}

/// In 3D, where what is written must also come back cell for cell.
fn steps_alike_whole_and_on_a_board(pattern: &Pattern, rule: &Rule) {
    let size = Dimensions { face: Size { width: 13, height: 12 }, depth: Some(11) };
    let Ok(mut world) = World::layered(pattern, rule.clone(), size, Edges::Wrap) else { return };
    let start = world.to_pattern().unwrap();
    assert_eq!(start.population(), pattern.spots().count() as u64);
    assert_eq!(Pattern::parse(start.to_rle().as_bytes()).as_ref(), Ok(&start));
    let mut board = Board::stacked(size, rule.clone(), Edges::Wrap);
    board.stamp(&start, 0, 0);
    world.step().unwrap();
    board.step();
    assert_eq!(board.to_pattern(), world.to_pattern().unwrap());
    board.creature(6, 6);
}

/// The kinds of storage share little code, so each checks the others.
fn steps_alike_on_plane_and_grid(pattern: &Pattern, rule: &Rule) {
    let evolved = |world: &mut World| {
        (0..GENERATIONS).for_each(|_| world.step().unwrap());
        let mut cells: Vec<_> = world.cells().collect();
        cells.sort_unstable();
        cells
    };
    let on_plane = evolved(&mut World::infinite(pattern, rule.clone()).unwrap());
    if rule.states() == 2 {
        let mut world = World::infinite(pattern, rule.clone()).unwrap();
        world.leap_within(GENERATIONS.into(), 64).unwrap();
        let mut leapt: Vec<_> = world.cells().collect();
        leapt.sort_unstable();
        assert_eq!(leapt, on_plane);
    }
    let Size { width, height } = pattern.size();
    if width.max(height) <= 200 {
        let room = Size { width: width + 2 * GENERATIONS, height: height + 2 * GENERATIONS };
        let on_grid = evolved(&mut World::new(pattern, rule.clone(), room, Edges::Dead).unwrap());
        let margin = i64::from(GENERATIONS);
        assert!(on_grid.iter().map(|(x, y, state)| (x - margin, y - margin, *state)).eq(on_plane));
    }
}

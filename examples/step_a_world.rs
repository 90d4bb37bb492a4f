//! Runs a pattern on a small torus and draws its first generations.
//!
//! ```text
//! cargo run --example step_a_world [FILE]
//! ```

use std::error::Error;
use std::{env, fs};

use lifesynth::{Edges, Pattern, Size, World};

const SIZE: Size = Size { width: 40, height: 16 };

fn main() -> Result<(), Box<dyn Error>> {
    let pattern = match env::args_os().nth(1) {
        Some(path) => Pattern::parse(&fs::read(path)?)?,
        None => Pattern::named("r-pentomino").ok_or("no such pattern")?,
    };
    let rule = pattern.rule().cloned().unwrap_or_default();
    let mut world = World::new(&pattern, rule, SIZE, Edges::Wrap)?;

    while world.generation() < 40 {
        world.step()?;
        if world.generation().is_multiple_of(10) {
            println!("generation {}: {} cells", world.generation(), world.population());
            draw(&world);
        }
    }
    print!("{}", world.to_pattern()?.to_rle());
    Ok(())
}

fn draw(world: &World) {
    let mut rows = [['.'; SIZE.width as usize]; SIZE.height as usize];
    for (x, y, state) in world.cells() {
        rows[y as usize][x as usize] = if state == 1 { 'O' } else { '+' };
    }
    for row in rows {
        println!("{}", String::from_iter(row));
    }
}

//! A board of three dimensions: a stack of layers, each of which is a board of its own.
//!
//! As a whole it shows the cells that are alive in any layer. Where a cell of it is set, rows count
//! on through the layers: the first row of the second follows the last row of the first.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::{Board, History, Source, Viewport};
use crate::life::volume::{Spot, Volume};
use crate::life::{Bounds, Creature, Dimensions, Edges, Pattern, Rule};

/// A world whose cells are all back after so many generations has settled.
const SETTLED_PERIOD: usize = 4;

/// The cells of a stack, which its layers share.
#[derive(Clone, Debug)]
pub(super) struct Solid {
    pub volume: Volume,
    creatures: OnceLock<FxHashMap<Spot, Creature>>,
}

impl Solid {
    pub fn new(volume: Volume) -> Arc<Self> {
        Arc::new(Self { volume, creatures: OnceLock::new() })
    }

    /// What the nearest live cell at a column and row of some layers is part of.
    pub fn creature(
        &self,
        world: &Viewport,
        (x, y): (u32, u32),
        layers: impl Iterator<Item = u32>,
    ) -> Creature {
        let survey = || self.volume.creatures(world.rule(), world.edges()).into_iter().collect();
        let spot = layers.map(|z| [x, y, z]).find(|spot| self.volume.get(*spot));
        let creature = |spot| self.creatures.get_or_init(survey).get(&spot).copied();
        spot.map_or(Creature::None, |spot| creature(spot).unwrap_or(Creature::Chaos))
    }
}

impl Board {
    /// An empty board under a 3D rule.
    pub fn stacked(size: Dimensions, rule: Rule, edges: Edges) -> Self {
        let volume = Volume::new(size.sides().map(|side| side.max(1)));
        let (face, histories) = (volume.face(), volume.sides()[2] as usize);
        let source = Source::Stack(Solid::new(volume), vec![History::new(face); histories]);
        Self::of(Viewport::new(face, rule, edges), History::new(face), source)
    }

    fn volume(&self) -> Option<&Volume> {
        match &self.0.source {
            Source::Stack(solid, _) | Source::Layer(solid, _) => Some(&solid.volume),
            _ => None,
        }
    }

    /// Its size, with the layers of the 3D world that it is, or is one of.
    pub fn dimensions(&self) -> Dimensions {
        Dimensions { face: self.size(), depth: self.volume().map(|volume| volume.sides()[2]) }
    }

    /// Which layer of a stack it is, from 0.
    pub fn layer_index(&self) -> Option<u32> {
        if let Source::Layer(_, z) = self.0.source { Some(z) } else { None }
    }

    /// The live cells of any layer of the same 3D world.
    pub fn cells_in_layer(&self, z: u32) -> impl Iterator<Item = (u32, u32)> {
        self.volume().into_iter().flat_map(move |volume| volume.cells_in(z))
    }

    /// One layer, from 0, or the last if there are fewer. A flat board is its own only layer.
    pub fn layer(&self, z: u32) -> &Self {
        let Source::Stack(solid, histories) = &self.0.source else { return self };
        let layers = self.0.derived.layers.get_or_init(|| vec![OnceLock::new(); histories.len()]);
        let z = z.min(histories.len() as u32 - 1);
        layers[z as usize].get_or_init(|| {
            let picture = solid.volume.flattened(z..z + 1);
            let world =
                Viewport::showing(&picture, self.rule().clone(), self.edges(), self.generation());
            Self::of(world, histories[z as usize].clone(), Source::Layer(solid.clone(), z))
        })
    }

    /// Whether it is a stack that has died, or only stands and flickers.
    pub fn has_settled(&self) -> bool {
        let step = |volume: Volume, _| volume.stepped(self.rule(), self.edges());
        self.volume()
            .is_some_and(|volume| (0..SETTLED_PERIOD).fold(volume.clone(), step) == *volume)
    }

    /// As [`Self::stamp`], with the pattern's first layer at `layer`, or else in the middle.
    pub fn stamp_in(&mut self, pattern: &Pattern, (left, top): (i32, i32), layer: Option<u32>) {
        let edges = self.edges();
        let stamped = self.change_stack(false, |volume| {
            let mut next = volume.clone();
            let layer = layer.map_or(volume.centre(pattern.sides())[2], i64::from);
            next.add(pattern.spots(), [left.into(), top.into(), layer], edges);
            next
        });
        if !stamped {
            self.stamp(pattern, left, top);
        }
    }

    /// Adds the cells of another board in the middle of a stack, and cuts off any that do not fit.
    pub fn take_cells_of(&mut self, other: &Self) {
        let cells = other.to_pattern();
        self.change_stack(false, |volume| {
            let mut next = volume.clone();
            next.add(cells.spots(), volume.centre(cells.sides()), Edges::Dead);
            next
        });
    }

    /// All the layers with their rule and grid; `None` unless it is a stack.
    pub(super) fn stack_to_pattern(&self) -> Option<Pattern> {
        let Source::Stack(solid, _) = &self.0.source else { return None };
        let pattern = Pattern::of_volume(solid.volume.clone()).with_rule(self.rule().clone());
        Some(pattern.with_bounds(Bounds { size: self.size(), edges: self.edges() }))
    }

    /// False unless it is a stack.
    pub(super) fn set_in_stack(&mut self, x: u32, row: u32, alive: bool) -> bool {
        let (Source::Stack(solid, _), height) = (&self.0.source, self.size().height) else {
            return false;
        };
        let (y, z, [width, _, depth]) = (row % height, row / height, solid.volume.sides());
        if x < width
            && z < depth
            && solid.volume.get([x, y, z]) != alive
            && let (world, history, Source::Stack(solid, histories)) = self.edit()
        {
            let solid = Arc::make_mut(solid);
            solid.volume.set([x, y, z], alive);
            solid.creatures.take();
            histories[z as usize].restart(x, y, alive);
            let is_seen = (0..depth).any(|z| solid.volume.get([x, y, z]));
            if is_seen != world.is_alive(x, y) {
                world.set(x, y, is_seen);
                history.restart(x, y, is_seen);
            }
        }
        true
    }

    /// False unless it is a stack.
    pub(super) fn step_stack(&mut self) -> bool {
        let (rule, edges, stride) = (self.rule().clone(), self.edges(), self.0.world.stride);
        self.change_stack(true, |volume| {
            (1..stride).fold(volume.stepped(&rule, edges), |volume, _| volume.stepped(&rule, edges))
        })
    }

    /// Replaces the cells, by a step or else an edit. False unless it is a stack.
    pub(super) fn change_stack(
        &mut self,
        is_step: bool,
        change: impl FnOnce(&Volume) -> Volume,
    ) -> bool {
        if !matches!(self.0.source, Source::Stack(..)) {
            return false;
        }
        let (world, history, Source::Stack(solid, histories)) = self.edit() else { return false };
        let (next, depth) = (change(&solid.volume), histories.len() as u32);
        let layers = (0..).zip(histories).map(|(z, history)| (z..z + 1, history));
        for (layers, history) in layers.chain([(0..depth, history)]) {
            let (before, after) = (solid.volume.flattened(layers.clone()), next.flattened(layers));
            if is_step { history.advance(before, after) } else { history.redraw(before, &after) }
        }
        world.repaint(&next.flattened(0..depth));
        world.generation += if is_step { world.stride } else { 0 };
        *solid = Solid::new(next);
        true
    }
}

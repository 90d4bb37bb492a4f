//! The sizes past which comes a refusal.

/// Cells along a side of the largest board.
pub const MAX_BOARD_SIDE: u32 = 256;
/// Size of the largest pattern file, after decompression.
pub const MAX_PATTERN_MEGABYTES: u64 = 64;
/// Cells along a side of the largest bounded world.
pub const MAX_WORLD_SIDE: u32 = 4096;
/// Cells in a pattern or world: 16 million, counted so that the largest bounded world may be full.
pub const MAX_CELLS: u64 = 1 << 24;
/// Storage of the infinite plane.
pub(super) const MAX_PLANE_MEGABYTES: usize = 512;
/// Tiles of a plane that is played, of which seeking, undo and "keep that" hold some 200 copies.
pub(super) const MAX_PLAYED_TILES: usize = 2048;
/// Cells that are kept on each side of the board when a played plane needs more tiles than that.
pub const PLAYED_REACH: u32 = 1024;
/// Storage of HashLife.
pub(super) const MAX_HASH_MEGABYTES: usize = 512;
/// Different squares in the tree of a pattern or world, which take some 30 bytes each.
pub(super) const MAX_SQUARES: usize = 2_000_000;
/// Storage of HashLife while a piece plays, which leaves room for copies of the world.
pub(super) const PLAYED_HASH_MEGABYTES: usize = 320;
/// Different squares in a world that is played from afar, or tiles if HashLife cannot run it.
pub(super) const MAX_AFAR_SQUARES: usize = 500_000;
pub(super) const MAX_AFAR_TILES: usize = 8192;
/// Futures that HashLife computes for one step of such a world: some tens of seconds' worth.
pub(super) const MAX_STEP_WORK: u64 = 1 << 27;
/// The generation at which such a world stops.
pub(super) const MAX_GENERATION: u64 = 1 << 60;
/// The longest stride that a board takes itself, as so many ordinary steps.
pub const MAX_NEAR_STRIDE: u64 = 16;
/// The longest stride in a world that HashLife cannot run.
pub const MAX_TILE_STRIDE: u64 = 4096;
/// Cells along a side of the largest 3D world, as in Golly.
pub const MAX_3D_SIDE: u32 = 100;

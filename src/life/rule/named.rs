//! Well-known rules by name.

/// A rule with a name.
#[derive(Clone, Copy, Debug)]
pub struct NamedRule {
    /// What `--rule` takes.
    pub name: &'static str,
    /// Its canonical spelling.
    pub rule: &'static str,
    /// How it behaves, in a line.
    pub about: &'static str,
}

const fn named(name: &'static str, rule: &'static str, about: &'static str) -> NamedRule {
    NamedRule { name, rule, about }
}

/// The rules known by name.
pub const RULES: &[NamedRule] = &[
    named("life", "B3/S23", "Conway's Game of Life"),
    named("highlife", "B36/S23", "Like Life, with a small pattern that copies itself"),
    named("drylife", "B37/S23", "Like Life, but large soups keep burning"),
    named("pedestrian-life", "B38/S23", "Like Life, with guns that arise by themselves"),
    named("day-and-night", "B3678/S34678", "Islands and lakes that obey the same laws"),
    named("morley", "B368/S245", "Settles quickly, and has slow spaceships"),
    named("2x2", "B36/S125", "Leaves many small oscillators"),
    named("34-life", "B34/S34", "Small patterns oscillate and large ones boil"),
    named("amoeba", "B357/S1358", "Seething blobs with wandering outlines"),
    named("diamoeba", "B35678/S5678", "Solid diamonds with restless rims"),
    named("anneal", "B4678/S35678", "Smooths noise into rounded patches"),
    named("coral", "B3/S45678", "Grows slowly into a fixed texture"),
    named("maze", "B3/S12345", "Grows corridors, then stands still"),
    named("mazectric", "B3/S1234", "A maze with longer, straighter corridors"),
    named("life-without-death", "B3/S012345678", "Only ever gains cells"),
    named("long-life", "B345/S5", "Has oscillators of very long periods"),
    named("seeds", "B2/S", "No cell survives, yet nearly everything explodes"),
    named("serviettes", "B234/S", "A block opens into lace"),
    named("replicator", "B1357/S1357", "Every pattern becomes copies of itself"),
    named("gnarl", "B1/S1", "One cell grows into a fractal"),
    named("hex-life", "B2/S34H", "Sparse oscillators on a hexagonal grid"),
    named("just-friends", "B2-a/S12", "Birth from two neighbours that do not touch"),
    named("brians-brain", "/2/3", "Cells fire once and rest; nearly everything moves"),
    named("star-wars", "345/2/4", "Fixed walls and streams of fast ships"),
    named("frogs", "12/34/3", "Small hopping spaceships"),
    named("sticks", "3456/2/6", "Straight walls that send out sparks"),
    named("transers", "345/26/5", "Ships that build as they travel"),
    named("lava", "12345/45678/8", "Slow flows that cool behind their fronts"),
    named("fireworks", "2/13/21", "Bursts with long trails"),
];

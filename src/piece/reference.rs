//! Every parameter with its default, for lists and the manual.

use super::{Key, Param, Piece, Section};

pub struct Described {
    pub section: Section,
    /// Its key, with `N` for the number of its track or other item.
    pub name: String,
    pub default: String,
    pub param: &'static Param,
}

impl Piece {
    #[doc(hidden)]
    pub fn reference() -> Vec<Described> {
        let mut blank = Self::blank();
        Section::LISTS.into_iter().for_each(|it| blank.renew(it, 1));
        let describe = |key: Key| Described {
            section: key.section(),
            name: key.to_string().replace(".1.", ".N."),
            default: key.param().show(&blank.get(key)),
            param: key.param(),
        };
        blank.keys().into_iter().map(describe).collect()
    }
}

//! The public Scala files in `../shared/data/scala`.

use std::path::{Path, PathBuf};

use lifesynth::unstable::files::preset::{read_keymap, read_scale};

use crate::support::*;

fn files(extension: &str) -> Vec<PathBuf> {
    let folders =
        Path::new("../shared/data/scala").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files =
        folders.flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

#[test]
#[ignore = "needs ../shared/data"]
fn every_valid_tuning_loads_and_plays() {
    let (scales, keymaps) = (files("scl"), files("kbm"));
    assert_eq!(scales.len() + keymaps.len(), 41);
    for path in scales {
        if path.ends_with("sparschuh-stanhope.scl") {
            assert!(
                read_scale(&path).unwrap_err().to_string().contains("`697//441` is not a pitch")
            );
            continue;
        }
        let mut piece = piece("garden", "");
        piece.set("scale", read_scale(&path).unwrap().to_string()).unwrap();
        assert!(!play(&piece, 8 * BAR).is_empty(), "{}", path.display());
    }
    for path in keymaps {
        if path.ends_with("mapping-whitekeys-from-59-a440.kbm") {
            assert!(read_keymap(&path).unwrap_err().to_string().contains("69 is not mapped"));
            continue;
        }
        let mut piece = piece("garden", "scale=chromatic");
        piece.set("keymap", read_keymap(&path).unwrap().to_string()).unwrap();
        assert!(!play(&piece, 8 * BAR).is_empty(), "{}", path.display());
    }
}

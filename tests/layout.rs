//! Imports point one way, in the order in which `lib.rs` declares the modules.

#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::{Path, PathBuf};

/// What only `devices` may name.
const HARDWARE: [&str; 9] = [
    "alsa::",
    "cpal::",
    "midir::",
    "minifb::",
    "pulseaudio::",
    "rusty_link::",
    "use jack::",
    "x11_dl::",
    "UdpSocket",
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn a_module_imports_only_those_above_it_and_only_devices_touch_hardware() {
    let root = fs::read_to_string("src/lib.rs").unwrap();
    let modules: Vec<&str> =
        root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    assert_eq!((modules.first(), modules.last()), (Some(&"text"), Some(&"cli")));
    for (place, module) in modules.iter().enumerate() {
        for path in sources(&Path::new("src").join(module)) {
            let text = fs::read_to_string(&path).unwrap();
            for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
                for rest in line.split("crate::").skip(1) {
                    let named = rest.split(|it: char| !it.is_alphabetic()).next().unwrap();
                    assert!(modules[..=place].contains(&named), "{}: {line}", path.display());
                }
                let is_hardware = HARDWARE.iter().any(|name| line.contains(name));
                assert!(*module == "devices" || !is_hardware, "{}: {line}", path.display());
            }
        }
    }
}

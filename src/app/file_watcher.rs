//! Tells when a file has been changed and has come to rest.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use notify_debouncer_mini::notify::{self, EventKindMask, RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{
    Config, DebounceEventResult, DebouncedEvent, DebouncedEventBatch, DebouncedEventKind,
    Debouncer, new_debouncer_opt,
};

/// How long a file must rest, since editors write it in several steps.
const REST: Duration = Duration::from_millis(100);

/// Watches until it is dropped.
pub struct FileWatcher {
    _debouncer: Debouncer<RecommendedWatcher>,
}

impl FileWatcher {
    /// Watches folders, since editors replace files: that of `path`, and that of any file that it
    /// links to.
    pub fn start(path: &Path, changed: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let paths: Vec<PathBuf> =
            [std::path::absolute(path), path.canonicalize()].into_iter().flatten().collect();
        let names: Vec<_> =
            paths.iter().filter_map(|it| it.file_name().map(OsStr::to_owned)).collect();
        let listener = move |events: DebounceEventResult| {
            let is_ours = |path: &Path| names.iter().any(|name| path.file_name() == Some(name));
            let has_rested =
                |it: &DebouncedEvent| it.kind == DebouncedEventKind::Any && is_ours(&it.path);
            // After an error or an overflow, events may have been lost.
            if !matches!(&events, Ok(DebouncedEventBatch::Events(all)) if !all.iter().any(has_rested))
            {
                changed();
            }
        };
        // Without the mask, reading the file would count as an event.
        let changes = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let config = Config::default().with_timeout(REST).with_notify_config(changes);
        let mut debouncer = new_debouncer_opt(config, listener)?;
        for folder in paths.iter().filter_map(|path| path.parent()) {
            debouncer.watcher().watch(folder, RecursiveMode::NonRecursive)?;
        }
        Ok(Self { _debouncer: debouncer })
    }
}

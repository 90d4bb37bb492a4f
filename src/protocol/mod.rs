//! What the parts say to each other: commands, events and snapshots.

//! Tracks, harmony, gardener and form: commands in, events out.

//! The only importer of cpal, midir, jack, minifb and sockets.

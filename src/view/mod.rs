//! A snapshot in, pixels and hit areas out.

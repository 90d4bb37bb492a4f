//! Input in, requests out.

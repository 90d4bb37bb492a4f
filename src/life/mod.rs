//! Cells, rules, worlds, creatures and pattern text.

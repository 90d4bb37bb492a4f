//! The macros with which parameters are declared.

use super::{Param, Value};
use crate::text::Invalid;

/// A struct whose fields are parameters, reached by their place in its table.
pub trait Settings {
    fn params(&self) -> &'static [Param];
    /// The value of a field; [`Value::Unset`] past the last.
    fn get(&self, field: usize) -> Value;
    /// Checks and stores a value. A refused one changes nothing.
    fn set(&mut self, field: usize, value: &Value) -> Result<(), Invalid>;
}

/// Declares a struct and its parameter table at once. Each field is written
/// `name "key": Type = default, Param::…;` and its doc comment is the user's help.
macro_rules! settings {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $($(#[doc = $help:literal])+ $field:ident $key:literal: $type:ty = $default:expr, $param:expr;)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, PartialEq)]
        pub struct $name {
            $($(#[doc = $help])+ pub $field: $type,)+
        }

        impl $name {
            pub const PARAMS: &'static [$crate::piece::Param] =
                &[$($param.called($key, concat!($($help),+))),+];
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default),+ }
            }
        }

        impl $crate::piece::Settings for $name {
            fn params(&self) -> &'static [$crate::piece::Param] {
                Self::PARAMS
            }

            fn get(&self, field: usize) -> $crate::piece::Value {
                let fields: &[fn(&Self) -> $crate::piece::Value] =
                    &[$(|settings| $crate::piece::Setting::write(&settings.$field)),+];
                fields.get(field).map_or($crate::piece::Value::Unset, |get| get(self))
            }

            fn set(
                &mut self,
                field: usize,
                value: &$crate::piece::Value,
            ) -> Result<(), $crate::text::Invalid> {
                type Store = fn(&mut $name, &$crate::piece::Value) -> Result<(), $crate::text::Invalid>;
                let fields: &[Store] = &[$(|settings, value| {
                    $crate::piece::Setting::read(value).map(|read| settings.$field = read)
                }),+];
                let (param, store) = Self::PARAMS.get(field).zip(fields.get(field))
                    .ok_or_else(|| $crate::text::Invalid::because("no such parameter"))?;
                store(self, &param.check(value)?)
            }
        }
    };
}
pub(crate) use settings;

/// Declares an enum that is written as one of a few names. `$kind` is what errors call it.
macro_rules! choice {
    (
        $(#[$attribute:meta])*
        pub enum $name:ident $kind:literal {
            $($(#[doc = $help:literal])+ $variant:ident $word:literal,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[doc = $help])+ $variant,)+
        }

        #[allow(dead_code, reason = "not every choice is listed with its help")]
        impl $name {
            pub(crate) const ALL: &'static [Self] = &[$(Self::$variant),+];
            pub(crate) const PARAM: $crate::piece::Param =
                $crate::piece::Param::named(|| $crate::piece::names(Self::ALL));

            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }

            pub(crate) fn help(self) -> &'static str {
                match self { $(Self::$variant => concat!($($help),+).trim()),+ }
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::text::Invalid;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let mut all = Self::ALL.iter().copied();
                all.find(|each| $crate::text::same_name(each.name(), text)).ok_or_else(|| {
                    $crate::text::Invalid($crate::text::unknown_name($kind, text, [$($word),+]))
                })
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.pad(self.name())
            }
        }

        $crate::piece::text_settings!($name);
    };
}
pub(crate) use choice;

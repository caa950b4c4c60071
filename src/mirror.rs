//! Public twins of internal enums.
//!
//! The passes match on their enums exhaustively, so that a new variant shows every place that must learn of it. Users
//! must not, or a new variant would break them. So they get a `#[non_exhaustive]` twin.

/// Defines an enum, and `inner`, which gives the internal variant of the same name.
macro_rules! mirror {
    ($(#[$meta:meta])* $name:ident for $inner:ty { $($(#[$variant_meta:meta])* $variant:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)*
        }

        impl $name {
            pub(crate) const fn inner(self) -> $inner {
                match self {
                    $($name::$variant => <$inner>::$variant,)*
                }
            }
        }
    };
}

pub(crate) use mirror;

//! Enums that people choose by name.

/// Declares an enum whose values have one spelling on the command line, in files and in JSON.
macro_rules! keywords {
    ($(#[$meta:meta])* $vis:vis enum $name:ident as $noun:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $word:literal $(| $alias:literal)*,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[non_exhaustive]
        $vis enum $name {
            $($(#[$variant_meta])* #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            /// Every value.
            $vis const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The name by which it is chosen.
            $vis fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }

            /// The value with this name or alias, in any letter case.
            pub(crate) fn named(text: &str) -> Option<Self> {
                match text.trim().to_lowercase().replace(['_', ' '], "-").as_str() {
                    $($word $(| $alias)* => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                Self::named(text).ok_or_else(|| {
                    $crate::Error::new(
                        $crate::Code::BadValue,
                        format!("{} is not {}", $crate::text::quoted(text), $noun),
                        format!("Use one of: {}.", $crate::text::listed(Self::ALL.iter().map(|v| v.as_str()))),
                    )
                })
            }
        }
    };
}

/// Lets serde read these types from a string, as they are typed on the command line.
#[cfg(feature = "app")]
macro_rules! from_string {
    ($($name:ident),*) => {$(
        impl TryFrom<String> for $name {
            type Error = $crate::Error;

            fn try_from(text: String) -> $crate::Result<Self> {
                text.parse()
            }
        }
    )*};
}

#[cfg(feature = "app")]
pub(crate) use from_string;
pub(crate) use keywords;

//! Gives a type one spelling, in JSON and in messages.

/// Prints an enum as the name that serde gives its variant.
macro_rules! shown_as_serialized {
    ($name:ty) => {
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, f)
            }
        }
    };
}
pub(crate) use shown_as_serialized;

/// Lets serde carry a type as the string that it parses from and prints as.
macro_rules! carried_as_string {
    ($($name:ty),*) => {$(
        impl TryFrom<String> for $name {
            type Error = <$name as std::str::FromStr>::Err;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                text.parse()
            }
        }

        impl From<$name> for String {
            fn from(value: $name) -> Self {
                value.to_string()
            }
        }
    )*};
}

pub(crate) use carried_as_string;

//! Reads Waybill's own messages with little code.
//!
//! For each type, `serde_json` compiles in a copy of its parser, and a second way to read the type, from
//! an array. In the extension's WASM that comes to hundreds of kilobytes. Here the text is parsed once into
//! a tree, and a type gets only the one visit that it asks for. That is slower, so a page's facts do without.

use std::iter::{Once, once};

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};
use serde_json::{Error, Result, Value};

pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T> {
    from_value(&text.parse()?)
}

pub fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T> {
    T::deserialize(Tree(value))
}

#[derive(Clone, Copy)]
struct Tree<'a>(&'a Value);

impl<'a> Tree<'a> {
    fn items(self) -> Result<SeqDeserializer<impl Iterator<Item = Self>, Error>> {
        let items = self.0.as_array().ok_or_else(|| Error::custom("expected an array"))?;
        Ok(SeqDeserializer::new(items.iter().map(Tree)))
    }

    fn members(self) -> Result<MapDeserializer<'a, impl Iterator<Item = (&'a str, Self)>, Error>> {
        let members = self.0.as_object().ok_or_else(|| Error::custom("expected an object"))?;
        Ok(MapDeserializer::new(members.iter().map(|(name, value)| (name.as_str(), Tree(value)))))
    }

    /// A bare name counts as an object in which that name is null.
    fn variant(self) -> Result<MapDeserializer<'a, Once<(&'a str, Self)>, Error>> {
        let only = self.0.as_object().filter(|members| members.len() == 1);
        let (name, value) = match (self.0, only.and_then(|members| members.iter().next())) {
            (Value::String(name), _) => (name, &Value::Null),
            (_, Some(member)) => member,
            _ => return Err(Error::custom("expected a name, or an object with one member")),
        };
        Ok(MapDeserializer::new(once((name.as_str(), Tree(value)))))
    }
}

impl<'a> IntoDeserializer<'a, Error> for Tree<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! as_serde_json_does {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
            self.0.$method(visitor)
        }
    )*};
}

impl<'a> Deserializer<'a> for Tree<'a> {
    type Error = Error;

    as_serde_json_does! {
        deserialize_any deserialize_ignored_any deserialize_unit deserialize_bool deserialize_identifier
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_f32 deserialize_f64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
        deserialize_char deserialize_str deserialize_string deserialize_bytes deserialize_byte_buf
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.items()?.deserialize_any(visitor)
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.members()?)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_enum(MapAccessDeserializer::new(self.variant()?))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Serialize};
    use serde_json::json;

    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Shape {
        Bare,
        One(Option<u64>),
        Two(f32, String),
        Named { inner: Vec<Shape>, rest: BTreeMap<String, Value> },
    }

    #[test]
    fn every_shape_comes_back_as_it_was_written() {
        let inner = vec![
            Shape::Bare,
            Shape::One(None),
            Shape::One(Some(u64::MAX)),
            Shape::Two(0.1, "é\"".into()),
        ];
        let shape = Shape::Named { inner, rest: [("any".into(), json!([{ "a": null }]))].into() };
        assert_eq!(from_str::<Shape>(&serde_json::to_string(&shape).unwrap()).unwrap(), shape);
    }

    #[test]
    fn another_shape_is_an_error() {
        for text in [
            "7",
            "{}",
            r#""Other""#,
            r#""Two""#,
            r#"{"Bare": 1}"#,
            r#"{"Bare": null, "One": 1}"#,
            r#"{"One": -1}"#,
            r#"{"Two": [1]}"#,
            r#"{"Two": [1, "a", 2]}"#,
            r#"{"Named": [[], {}]}"#,
            r#"{"Named": {"inner": []}}"#,
        ] {
            assert!(from_str::<Shape>(text).is_err(), "{text}");
        }
    }
}

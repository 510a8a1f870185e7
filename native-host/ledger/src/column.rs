//! Typed values in text columns.

use std::str::FromStr;

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use rusqlite::{Error, Result, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A value stored as JSON.
pub(super) struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, assign: Assign<'_>) -> Result<()> {
        serde_json::to_string(&self.0)
            .map_err(|error| Error::ToSqlConversionFailure(error.into()))?
            .to_sql(assign)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

/// A value stored as the text that it parses from.
pub(super) struct Parsed<T>(pub T);

impl<T: FromStr<Err: std::error::Error + Send + Sync + 'static>> FromSql for Parsed<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map(Self).map_err(FromSqlError::other)
    }
}

pub(super) fn json<T: DeserializeOwned>(row: &Row, column: &str) -> Result<T> {
    row.get(column).map(|Json(value)| value)
}

pub(super) fn parsed<T>(row: &Row, column: &str) -> Result<T>
where
    Parsed<T>: FromSql,
{
    row.get(column).map(|Parsed(value)| value)
}

/// Like [`parsed`], for a column that may be null.
pub(super) fn optional<T>(row: &Row, column: &str) -> Result<Option<T>>
where
    Parsed<T>: FromSql,
{
    row.get(column).map(|value: Option<Parsed<T>>| value.map(|Parsed(value)| value))
}

/// A variant without fields, stored under the name that it has in JSON.
pub(super) fn variant<T: DeserializeOwned>(row: &Row, column: &str) -> Result<T> {
    let name = row.get::<_, String>(column)?;
    Ok(serde_json::from_value(name.into()).map_err(FromSqlError::other)?)
}

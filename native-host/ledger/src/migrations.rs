//! The schema, as the steps that lead to it. A released step is never edited: add another.

use rusqlite::{Connection, TransactionBehavior};

use super::{Error, Result};

const STEPS: &[&str] = &[
    include_str!("001.sql"),
    include_str!("002.sql"),
    include_str!("003.sql"),
    include_str!("004.sql"),
    include_str!("005.sql"),
    include_str!("006.sql"),
];

/// "Wayb" in ASCII.
const APPLICATION_ID: u32 = 0x5761_7962;

/// How many steps the file has had. It writes nothing, so a refused file stays untouched.
pub(super) fn version(connection: &Connection) -> Result<usize> {
    let query = "SELECT user_version, application_id, schema_version \
        FROM pragma_user_version, pragma_application_id, pragma_schema_version";
    let (version, application, changes): (u32, u32, u32) =
        connection.prepare_cached(query)?.query_row([], |row| row.try_into())?;
    if version as usize > STEPS.len() {
        Err(Error::Newer(version))
    } else if application != APPLICATION_ID && changes > 0 {
        Err(Error::Foreign)
    } else {
        Ok(version as usize)
    }
}

/// Takes the missing steps, all or none.
pub(super) fn apply(connection: &mut Connection) -> Result<()> {
    if version(connection)? == STEPS.len() {
        return Ok(());
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for step in &STEPS[version(&transaction)?..] {
        transaction.execute_batch(step)?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", STEPS.len() as u32)?;
    Ok(transaction.commit()?)
}

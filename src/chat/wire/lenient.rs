//! Fields whose loss must not cost the owner the rest of a message.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// A value of an unexpected shape counts as absent.
pub fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned + Default,
{
    let value = Value::deserialize(deserializer)?;
    Ok(T::deserialize(value).unwrap_or_default())
}

/// A list in which each item of an unexpected shape is left as a blank one.
pub fn each_or_default<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned + Default,
{
    let values: Vec<Value> = or_default(deserializer)?;
    let mut items = Vec::new();
    for value in values {
        items.push(T::deserialize(value).unwrap_or_default());
    }
    Ok(items)
}

//! Reading a provider's JSON. Each leaves out different fields, or sends them as null or as another type.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

pub fn read<T: DeserializeOwned + Default>(json: &Value) -> T {
    T::deserialize(json).unwrap_or_default()
}

/// For `deserialize_with`: one odd field counts as absent, and does not cost the rest of the reply.
pub fn field<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned + Default,
{
    let json = Value::deserialize(deserializer)?;
    Ok(serde_json::from_value(json).unwrap_or_default())
}

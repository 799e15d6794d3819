//! The store in one DynamoDB table, as `template.yaml` declares it.

mod condition;
mod errors;
mod item;
mod table;

pub use table::DynamoDb;

//! Stateful stand-ins for Telegram, GitHub, a model and Lambda, served on loopback. The benchmark uses them too.

#[path = "fakes/blog.rs"]
pub mod blog;
#[path = "fakes/door.rs"]
pub mod door;
#[path = "fakes/faults.rs"]
pub mod faults;
#[path = "fakes/git.rs"]
pub mod git;
#[path = "fakes/github.rs"]
pub mod github;
#[path = "fakes/host.rs"]
pub mod host;
#[path = "fakes/lambda.rs"]
pub mod lambda;
#[path = "fakes/model.rs"]
pub mod model;
#[path = "fakes/table.rs"]
pub mod table;
#[path = "fakes/telegram.rs"]
pub mod telegram;
#[path = "fakes/wire.rs"]
pub mod wire;

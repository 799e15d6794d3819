//! The blog's posts, pages and photos, and where each lives.

pub mod addresses;
pub mod article;
pub mod convention;
pub mod discovery;
pub mod evidence;
pub mod facts;
pub mod filing;
pub mod image_names;
pub mod layout;
pub mod loading;
pub mod names;
pub mod neighbours;
pub mod page;
pub mod photos;
pub mod portrait;
pub mod posts;
pub mod search;
pub mod site;
pub mod stamp;
pub mod tags;
pub mod voice;

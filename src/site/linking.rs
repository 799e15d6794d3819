//! What links lead to, and keeping them and the indexes right.

mod anchors;
pub mod index;
pub mod photo_place;
pub mod prune;
mod published_pages;
pub mod relink;
pub mod repoint;
pub mod routes;
pub mod sitemap;
pub mod unlink;

//! From notes to a commit: writing, the leak guard, translating, landing and results.

pub mod archive;
pub mod article_view;
pub mod attachments;
pub mod authoring;
pub mod draft_lookup;
pub mod draft_outlook;
pub mod draft_translation;
pub mod draft_view;
pub mod fitting;
pub mod hold;
pub mod landing;
pub mod leak_guard;
pub mod offer;
pub mod post_revision;
pub mod proposal;
pub mod published;
pub mod publishing;
pub mod removed_posts;
pub mod results;
pub mod served_page;
pub mod timers;
pub mod translating;
pub mod translation_notes;

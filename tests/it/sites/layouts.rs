//! The small blogs, built by their real generators after the bot has worked on them.

use super::{Generator, node, visible};
use crate::blogs::{left_to_the_site, publish_tea_with_a_photo};
use crate::fakes::blog::Files;
use crate::small_blogs::{self, OLD_TEXT, SmallBlog};
use crate::world::assert_has;
use regex::regex;
use std::collections::BTreeMap;

fn generator(name: &str) -> Generator {
    let command = |words: &[&str], output| Generator {
        files: Files::new(),
        command: words.iter().map(|word| word.to_string()).collect(),
        output,
        packages: None,
    };
    match name {
        "astro" => node("node", "astro/astro.js", "dist", Files::new()),
        "vitepress" => node(
            "node",
            "vitepress/bin/vitepress.js",
            ".vitepress/dist",
            Files::new(),
        ),
        "hugo" => command(&["hugo"], "public"),
        _ => command(&["jekyll", "build"], "_site"),
    }
}

fn page_at<'a>(pages: &'a BTreeMap<String, String>, address: &str) -> Option<&'a String> {
    pages
        .get(address)
        .or(pages.get(&format!("{address}index.html")))
}

async fn prove(blog: SmallBlog) {
    let name = blog.name;
    let generator = generator(blog.generator);
    let world = left_to_the_site(blog.files).await;
    if !blog.translations.is_empty() {
        world.say("/translate").await;
        world.tap("Translate").await;
    }
    publish_tea_with_a_photo(&world).await;

    let pages = generator.build(world.files());
    let page = |address: &str| {
        page_at(&pages, address)
            .unwrap_or_else(|| panic!("{name}: no {address} among {:?}", pages.keys()))
    };
    assert_has(visible(page(blog.old_addresses[0])), &[OLD_TEXT]);
    for address in blog.translations {
        assert!(!page(address).contains(OLD_TEXT), "{name}: {address}");
    }
    for address in blog.new_addresses {
        let (_, main) = page(address).split_once("<main").unwrap();
        let source = &regex!(r#"<img[^>]* src="([^"]+)""#).captures(main).unwrap()[1];
        // VitePress writes a small image into the page itself.
        let is_served = source.starts_with("data:")
            || pages.contains_key(source)
            || pages.contains_key(&format!("{address}{source}"));
        assert!(is_served, "{name}: {address} shows {source}");
    }

    world.tap("Unpublish").await;
    let pages = generator.build(world.files());
    assert!(page_at(&pages, blog.old_addresses[0]).is_some(), "{name}");
    for address in blog.new_addresses {
        assert!(page_at(&pages, address).is_none(), "{name}: {address}");
    }
}

#[tokio::test]
#[ignore = "needs the generators: run .ci/sites"]
async fn every_small_blog_builds_at_the_addresses_that_were_reported() {
    for blog in small_blogs::all() {
        prove(blog).await;
    }
}

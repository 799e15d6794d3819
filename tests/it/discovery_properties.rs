//! Whatever a repository holds, its layout is one that the bot can read its own posts back from.

use oncepress::site::config::Config;
use oncepress::site::content::discovery::Given;
use oncepress::site::content::discovery::inquiry::Answers;
use oncepress::site::content::layout::BlogSettings;
use oncepress::site::content::site::{Opening, Site};
use oncepress::site::content::{addresses, names, posts};
use oncepress::site::ids::BlobId;
use oncepress::site::text::language::Language;
use oncepress::site::tree::{File, Tree};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

/// Each with the folder that holds its content.
const SITES: &[(&str, &str, &str)] = &[
    (".vitepress/config.ts", "", ""),
    (
        "hugo.toml",
        "defaultContentLanguage = 'ko'\n[languages.ko]\n[languages.en]",
        "content/",
    ),
    ("hugo.toml", "", "content/"),
    ("_config.yml", "", ""),
    (
        "_config.yml",
        "plugins: [jekyll-polyglot]\nlanguages: [ko, en]\ndefault_lang: ko",
        "",
    ),
    ("astro.config.mjs", "", "src/content/"),
    ("astro.config.mjs", "", "src/pages/"),
];
const FOLDERS: &[&str] = &[
    "blog/", "posts/", "_posts/", "tech/", "blog-en/", "en/", "ko/", "cs/", "2024/", "a/",
];
const NAMES: &[&str] = &[
    "a.md",
    "a.en.md",
    "a-en.md",
    "en.md",
    "index.md",
    "2024-01-02-a.md",
    "a.md.draft",
];
const LANGUAGES: &[&[&str]] = &[&[], &["ko"], &["ko", "en"]];
const POST: &str = "---\ntitle: 글\ndate: 2024-01-02\n---\n본문이다.";

fn open(files: Vec<(String, &str)>, languages: &[&str]) -> Option<Site> {
    let mut texts = HashMap::new();
    let mut entries = Vec::new();
    for (path, text) in files {
        let id = BlobId::of(text);
        texts.insert(id.clone(), text.to_owned());
        entries.push((
            path,
            File {
                id,
                size: 1,
                is_executable: false,
                is_link: false,
            },
        ));
    }
    let given = Given {
        blog: &BlogSettings {
            languages: languages
                .iter()
                .filter_map(|tag| Language::parse(tag))
                .collect(),
            zone: jiff::tz::TimeZone::UTC,
            url: None,
        },
        config: &Config::default(),
        answers: &Answers::new(),
        now: jiff::Timestamp::UNIX_EPOCH,
    };
    match Site::open(&Arc::new(Tree::from_iter(entries)), &texts, given) {
        Opening::Done { site, .. } => site.ok(),
        Opening::Lacking(ids) => panic!("every text was given, but {ids:?} is lacking"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_new_post_replaces_no_file_and_is_read_back_in_its_language(
        (config_path, config, content) in select(SITES),
        pages in prop::collection::vec((prop::collection::vec(select(FOLDERS), 0..3), select(NAMES)), 0..6),
        languages in select(LANGUAGES),
    ) {
        let mut files = vec![(config_path.to_owned(), config)];
        files.extend(pages.iter().map(|(folders, name)| (format!("{content}{}{name}", folders.concat()), POST)));
        let site = open(files, languages).expect("a layout, since no oncepress.toml can be wrong");

        let listed: Vec<_> = posts::all(&site).into_iter().flat_map(|post| post.files).map(|file| file.path).collect();
        prop_assert_eq!(listed.iter().collect::<BTreeSet<_>>().len(), listed.len());
        let now = jiff::Timestamp::UNIX_EPOCH.to_zoned_datetime(jiff::tz::TimeZone::UTC);
        let post = names::unused(&site, &site.layout.folders[0], "A", &now);
        for folder in site.layout.folders_of("blog").filter(|folder| folder.is_written) {
            let path = folder.path_of(&post);
            prop_assert!(!site.tree.has(&path), "{path}");
            let read = site.layout.post_at(&path).map(|(id, own)| (id, &own.language));
            prop_assert_eq!(read, Some((post.clone(), &folder.language)), "{}", &path);
            prop_assert!(!addresses::route(&site.layout, &path, None).contains([':', '{']), "{path}");
        }
    }
}

//! The starter VitePress blog that `oncepress try` makes.

use crate::repo::LocalGit;
use crate::site::text::language::Language;
use anyhow::{Context, ensure};
use serde_json::json;
use std::path::Path;

const PACKAGE: &str = r#"{
  "private": true,
  "scripts": { "dev": "vitepress dev", "build": "vitepress build" },
  "devDependencies": { "vitepress": "^1.6.4" }
}
"#;
const IGNORED: &str = "node_modules\n.vitepress/cache\n.vitepress/dist\n";

struct File {
    path: String,
    content: String,
}

impl File {
    fn new(path: impl Into<String>, content: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            content: content.into(),
        }
    }

    fn write_into(&self, folder: &Path) -> std::io::Result<()> {
        let path = folder.join(&self.path);
        std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
        std::fs::write(path, &self.content)
    }
}

/// The first language is the source, and lives at the root.
pub async fn create(folder: &Path, languages: &[Language]) -> anyhow::Result<()> {
    if let Ok(mut entries) = folder.read_dir() {
        ensure!(
            entries.next().is_none(),
            "{} has files but is not a Git repository; choose another folder",
            folder.display()
        );
    }
    let mut files = vec![
        File::new("package.json", PACKAGE),
        File::new(".gitignore", IGNORED),
        site_config(languages),
    ];
    for (position, language) in languages.iter().enumerate() {
        let prefix = if position == 0 {
            String::new()
        } else {
            format!("{language}/")
        };
        files.extend(index_pages(language, &prefix));
    }
    for file in files {
        file.write_into(folder)
            .with_context(|| format!("cannot write {}", folder.join(&file.path).display()))?;
    }
    Ok(LocalGit::create(folder, "Start the blog").await?)
}

fn site_config(languages: &[Language]) -> File {
    let mut locales = serde_json::Map::new();
    for (position, language) in languages.iter().enumerate() {
        let name = if position == 0 {
            "root"
        } else {
            language.tag()
        };
        let locale = json!({ "label": language.described(), "lang": language.tag() });
        locales.insert(name.to_owned(), locale);
    }
    let locales = json!(locales);
    let config = format!(
        "export default {{\n  title: 'oncepress',\n  cleanUrls: true,\n  locales: {locales},\n}}\n"
    );
    File::new(".vitepress/config.mjs", config)
}

/// The home page, and an empty table of posts for each section.
fn index_pages(language: &Language, prefix: &str) -> Vec<File> {
    let [blog, tech, title, summary, date] = match language.primary() {
        "ko" => ["블로그", "기술", "제목", "요약", "날짜"],
        "ja" => ["ブログ", "技術", "タイトル", "概要", "日付"],
        _ => ["Blog", "Tech", "Title", "Summary", "Date"],
    };
    let home = format!("# oncepress\n\n- [{blog}](./blog/)\n- [{tech}](./tech/)\n");
    let mut pages = vec![File::new(format!("{prefix}index.md"), home)];
    for (section, heading) in [("blog", blog), ("tech", tech)] {
        let table = format!("# {heading}\n\n| {title} | {summary} | {date} |\n|:---|:---|:---:|\n");
        pages.push(File::new(format!("{prefix}{section}/index.md"), table));
    }
    pages
}

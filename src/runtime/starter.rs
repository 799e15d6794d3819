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

pub async fn create(folder: &Path, languages: &[Language]) -> anyhow::Result<()> {
    let is_free = folder
        .read_dir()
        .map_or(true, |mut entries| entries.next().is_none());
    ensure!(
        is_free,
        "{} has files but is not a Git repository; choose another folder",
        folder.display()
    );
    let mut locales = serde_json::Map::new();
    let mut files = vec![
        ("package.json".to_owned(), PACKAGE.to_owned()),
        (".gitignore".to_owned(), IGNORED.to_owned()),
    ];
    for (position, language) in languages.iter().enumerate() {
        let (locale, prefix) = if position == 0 {
            ("root", String::new())
        } else {
            (language.tag(), format!("{language}/"))
        };
        let [blog, tech, title, summary, date] = match language.primary() {
            "ko" => ["블로그", "기술", "제목", "요약", "날짜"],
            "ja" => ["ブログ", "技術", "タイトル", "概要", "日付"],
            _ => ["Blog", "Tech", "Title", "Summary", "Date"],
        };
        locales.insert(
            locale.to_owned(),
            json!({ "label": language.described(), "lang": language.tag() }),
        );
        files.push((
            format!("{prefix}index.md"),
            format!("# oncepress\n\n- [{blog}](./blog/)\n- [{tech}](./tech/)\n"),
        ));
        for (section, heading) in [("blog", blog), ("tech", tech)] {
            files.push((
                format!("{prefix}{section}/index.md"),
                format!("# {heading}\n\n| {title} | {summary} | {date} |\n|:---|:---|:---:|\n"),
            ));
        }
    }
    files.push((
        ".vitepress/config.mjs".into(),
        format!(
            "export default {{\n  title: 'oncepress',\n  cleanUrls: true,\n  locales: {},\n}}\n",
            json!(locales)
        ),
    ));
    for (path, content) in files {
        let path = folder.join(path);
        let written = std::fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| std::fs::write(&path, content));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(LocalGit::create(folder, "Start the blog").await?)
}

//! Blogs that existed before the bot, each laid out in another way. The real generators can build them all.

use crate::fakes::blog::{self, Files, files};

pub const OLD_TEXT: &str = "지난 가을에 담근 김치가 알맞게 익었다.";

pub struct SmallBlog {
    pub name: &'static str,
    pub generator: &'static str,
    pub files: Files,
    /// Of the one post that is listed, in each language that it has.
    pub old_addresses: &'static [&'static str],
    /// Of a post named `tea` with a photo, whose own name is `*`.
    pub new_files: &'static [&'static str],
    pub new_addresses: &'static [&'static str],
    /// How the new post's text starts the photo's address.
    pub photo_link: &'static str,
    /// What `/translate` adds.
    pub translations: &'static [&'static str],
}

/// `keys` are separated by semicolons.
pub fn post(keys: &str) -> String {
    let lines: String = keys
        .split_terminator("; ")
        .map(|key| format!("{key}\n"))
        .collect();
    format!("---\ntitle: 김장\n{lines}---\n\n{OLD_TEXT}\n")
}

fn with_image(post: String, link: &str) -> String {
    format!("{post}\n![항아리]({link})\n")
}

fn with_photo(mut site: Files, path: &str) -> Files {
    site.insert(path.into(), blog::photo(8, 8, 10));
    site
}

/// One collection named `blog`, shown at `/read/ID/`. `loader` may override the usual options.
pub fn astro<T: Into<Vec<u8>>>(
    loader: &str,
    fields: &str,
    more: impl IntoIterator<Item = (&'static str, T)>,
) -> Files {
    let collections = format!(
        "import {{ defineCollection, z }} from 'astro:content'
        import {{ glob }} from 'astro/loaders'
        const usual = {{ pattern: '**/*.md', base: 'src/content/blog' }}
        export const collections = {{
          blog: defineCollection({{
            loader: glob({{ ...usual, {loader} }}),
            schema: ({{ image }}) => z.object({{ title: z.string(), {fields} }}),
          }}),
        }}"
    );
    let mut site = files([
        ("package.json", r#"{"type": "module"}"#),
        ("astro.config.mjs", ASTRO_CONFIG),
        ("src/content.config.ts", &collections),
        ("src/lib/entries.ts", ASTRO_ENTRIES),
        ("src/pages/read/[...id].astro", ASTRO_ROUTE),
    ]);
    site.extend(files(more));
    site
}

const ASTRO_CONFIG: &str = "export default { vite: { resolve: { preserveSymlinks: true } } }";
const ASTRO_ENTRIES: &str = "import { getCollection } from 'astro:content'
export const shown = () => getCollection('blog', (entry) => !entry.data.draft)";
const ASTRO_ROUTE: &str = "---
import { render } from 'astro:content'
import { shown } from '../../lib/entries'
export async function getStaticPaths() {
  return (await shown()).map((entry) => ({ params: { id: entry.id }, props: entry }))
}
const { Content } = await render(Astro.props)
---
<main><Content /></main>";
const ASTRO_LANGUAGE_ROUTE: &str = "---
import { render } from 'astro:content'
import { shown } from '@/lib/entries'
export async function getStaticPaths() {
  return (await shown()).map((entry) => {
    const [lang, ...rest] = entry.id.split('/')
    return { params: { lang, name: rest.join('/') }, props: entry }
  })
}
const { Content } = await render(Astro.props)
---
<main><Content /></main>";

pub fn hugo<T: Into<Vec<u8>>>(
    config: &str,
    more: impl IntoIterator<Item = (&'static str, T)>,
) -> Files {
    let mut site = files([
        ("hugo.toml", config),
        ("layouts/single.html", "<main>{{ .Content }}</main>"),
    ]);
    site.extend(files(more));
    site
}

pub fn jekyll<T: Into<Vec<u8>>>(
    config: &str,
    more: impl IntoIterator<Item = (&'static str, T)>,
) -> Files {
    let config =
        format!("defaults: [{{ scope: {{ path: '' }}, values: {{ layout: page }} }}]\n{config}");
    let mut site = files([
        ("_config.yml", config.as_str()),
        ("_layouts/page.html", "<main>{{ content }}</main>"),
    ]);
    site.extend(files(more));
    site
}

pub fn all() -> Vec<SmallBlog> {
    [
        astro_blogs(),
        hugo_blogs(),
        jekyll_blogs(),
        vitepress_blogs(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn astro_blogs() -> Vec<SmallBlog> {
    let mut by_language = astro(
        "",
        "cover: image().optional(), draft: z.boolean().optional()",
        [
            (
                "astro.config.mjs",
                ASTRO_CONFIG.replace(
                    "vite:",
                    "i18n: { locales: ['en', 'ko'], defaultLocale: 'ko' }, vite:",
                ),
            ),
            (
                "tsconfig.json",
                r#"{"compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["src/*"]}}}"#.into(),
            ),
            (
                "src/pages/[lang]/log/[name].astro",
                ASTRO_LANGUAGE_ROUTE.into(),
            ),
            (
                "src/content/blog/ko/old.md",
                with_image(
                    post("slug: ko/kimchi; cover: ../../../art/jar.jpg"),
                    "@/art/jar.jpg",
                ),
            ),
            (
                "src/content/blog/ko/unfinished.md",
                post("draft: true").replace("김장", "초고"),
            ),
        ],
    );
    by_language.remove("src/pages/read/[...id].astro");
    let bundles = astro(
        "base: './writing'",
        "out: z.string().optional(), pubDate: z.string(), kept: z.boolean()",
        [(
            "writing/2024/old/index.md",
            post("pubDate: 'Nov 20 2024'; kept: true"),
        )],
    );
    vec![
        SmallBlog {
            name: "Astro, with a route for each language and slugs that are ids",
            generator: "astro",
            files: with_photo(by_language, "src/art/jar.jpg"),
            old_addresses: &["/ko/log/kimchi/"],
            new_files: &[
                "src/art/*",
                "src/content/blog/en/tea.md",
                "src/content/blog/ko/tea.md",
            ],
            new_addresses: &["/ko/log/tea/", "/en/log/tea/"],
            photo_link: "@/art/",
            translations: &["/en/log/kimchi/"],
        },
        SmallBlog {
            name: "Astro, with bundles by year outside src",
            generator: "astro",
            files: bundles,
            old_addresses: &["/read/2024/old/"],
            new_files: &["writing/2025/tea/*", "writing/2025/tea/index.md"],
            new_addresses: &["/read/2025/tea/"],
            photo_link: "./2025-",
            translations: &[],
        },
    ]
}

fn hugo_blogs() -> Vec<SmallBlog> {
    let split = hugo(
        "defaultContentLanguage = 'ko'\n[permalinks.page]\nstories = '/:year/:contentbasename/'",
        [
            (
                "config/_default/languages.ko.toml",
                "weight = 1\n[params]\nmainSections = ['stories']".into(),
            ),
            ("config/_default/languages.en-GB.toml", "weight = 2".into()),
            (
                "content/stories/old/index.md",
                format!("+++\ntitle = '김장'\ndate = 2024-12-31T23:00:00-05:00\n+++\n{OLD_TEXT}"),
            ),
            ("content/stories/old/recipe.md", post("")),
            ("content/manual/setup.md", post("")),
        ],
    );
    let mounted = hugo(
        "defaultContentLanguage = 'ko-kr'\ndefaultContentLanguageInSubdir = true
        [languages.ko-kr]\ncontentDir = 'content/ko'\n[languages.en]\ncontentDir = 'content/english'",
        [(
            "content/ko/post/old.md",
            format!("{{\n  \"title\": \"김장\"\n}}\n{OLD_TEXT}\n\n![항아리](/pics/2024/jar.jpg)\n"),
        )],
    );
    vec![
        SmallBlog {
            name: "Hugo, with a split configuration, a main section and bundles",
            generator: "hugo",
            files: split,
            old_addresses: &["/2024/old/"],
            new_files: &[
                "content/stories/tea/*",
                "content/stories/tea/index.en-gb.md",
                "content/stories/tea/index.md",
            ],
            new_addresses: &["/2025/tea/", "/en-gb/2025/tea/"],
            photo_link: "2025-",
            translations: &["/en-gb/2024/old/"],
        },
        SmallBlog {
            name: "Hugo, with a folder for each language and JSON front matter",
            generator: "hugo",
            files: with_photo(mounted, "static/pics/2024/jar.jpg"),
            old_addresses: &["/ko-kr/post/old/"],
            new_files: &[
                "content/english/post/tea.md",
                "content/ko/post/tea.md",
                "static/pics/*",
            ],
            new_addresses: &["/ko-kr/post/tea/", "/en/post/tea/"],
            photo_link: "/pics/",
            translations: &["/en/post/old/"],
        },
    ]
}

fn jekyll_blogs() -> Vec<SmallBlog> {
    let polyglot = jekyll(
        "plugins: [jekyll-polyglot]\nlanguages: [en, ko]\ndefault_lang: ko\nparallel_localization: false\npermalink: pretty",
        [
            ("_posts/2024-1-2-old.md", post("categories: Food")),
            ("_posts/notes.md", post("")),
        ],
    );
    let collection = jekyll(
        "collections_dir: all\ncollections: { essays: { output: true, permalink: '/e/:name/' } }",
        [("all/_essays/Old_One.md", post("date: 2024-01-02"))],
    );
    vec![
        SmallBlog {
            name: "Jekyll, with jekyll-polyglot",
            generator: "jekyll",
            files: polyglot,
            old_addresses: &["/food/2024/01/02/old/"],
            new_files: &[
                "_posts/2025-03-04-tea.md",
                "_posts/en/2025-03-04-tea.md",
                "images/*",
            ],
            new_addresses: &["/2025/03/04/tea/", "/en/2025/03/04/tea/"],
            photo_link: "/images/",
            translations: &["/en/food/2024/01/02/old/"],
        },
        SmallBlog {
            name: "Jekyll, with its posts in a collection",
            generator: "jekyll",
            files: collection,
            old_addresses: &["/e/old-one/"],
            new_files: &["all/_essays/tea.md", "images/*"],
            new_addresses: &["/e/tea/"],
            photo_link: "/images/",
            translations: &[],
        },
    ]
}

fn vitepress_blogs() -> Vec<SmallBlog> {
    let config = "import { shared } from './shared'
        export default {
          ...shared,
          rewrites: { 'ko/:rest*': ':rest*' },
          locales: { root: { label: '한국어', lang: 'ko-KR' }, en: { label: 'English', lang: 'en-US' } },
        }";
    let site = files([
        (".vitepress/config.mts", config.into()),
        (
            ".vitepress/shared.ts",
            "export const shared = { srcDir: 'pages', srcExclude: ['**/bin/**'] }".into(),
        ),
        ("pages/ko/index.md", "# 집".into()),
        ("pages/ko/kitchen/old.md", post("date: 2024-01-02")),
        ("pages/ko/kitchen/bin/gone.md", post("date: 2024-01-03")),
        ("pages/ko/about/me.md", post("")),
    ]);
    vec![SmallBlog {
        name: "VitePress, with srcDir, srcExclude and a rewrite",
        generator: "vitepress",
        files: site,
        old_addresses: &["/kitchen/old.html"],
        new_files: &[
            "pages/en/kitchen/tea.md",
            "pages/ko/kitchen/tea.md",
            "pages/public/images/*",
        ],
        new_addresses: &["/kitchen/tea.html", "/en/kitchen/tea.html"],
        photo_link: "/images/",
        translations: &["/en/kitchen/old.html"],
    }]
}

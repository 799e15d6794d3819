//! Hazards published through the bot and built by the real generators. `.ci/sites` installs those and runs this.

mod hand_written;
mod layouts;
mod more_generators;

use crate::fakes::blog::{self, Files, files};
use crate::world::{World, assert_has, assert_lacks};
use hand_written::HandWritten;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Lines that must be shown exactly as typed.
const LITERAL: &[&str] = &[
    "HashMap<Key, Vec<u8>> 를 쓴다",
    "<프로젝트명> 폴더와 <api-key> 자리",
    "</section> 만 남았다",
    "<summary> 를 열고 안 닫았다",
    "<MyChart :data=\"rows\" @click=\"go\" /> 를 넣었다",
    "<script>window.RAN = 1</script>",
    "<style>main { display: none }</style>",
    "<iframe src=\"https://example.com\"></iframe>",
    "<b onmouseover=\"window.RAN = 1\">굵게</b>",
    "[누르기](javascript:window.RAN=1)",
    "<!-- 닫지 않은 주석",
    "<!--@include: ./included.txt--> 를 적는다",
    "<<< ./included.txt",
    "<<<<<<< HEAD 와 >>>>>>> main",
    "${{ github.ref }} 와 {{ 111 * 111 }} 그리고 {{ 만",
    "{% if user %} 와 {{< figure >}} 와 {{% note %}}",
    "{# 주석 #} 이라고 쓴다",
    "DELETE /orders/{orderId}",
    "응답은 {\"ok\": true}",
    "{: onclick=\"window.RAN = 1\"}",
    "::: v-pre",
    "redis 키는 session:100:lock 과 /users/:id:/x",
    "http://localhost:5173/admin 과 HTTP://localhost:80 에 접속",
    "https://example.com/{{id}}/x 로 보낸다",
    "routes[key](request) 를 부른다",
    "[ERROR]: connection.refused",
    "3~4분이던 것이 10~12분이 되었다",
    "git checkout -- a 와 --no-verify 와 i--;",
    "PID 는 $$ 이고 다시 $$ 이다",
    "ps aux | grep nginx",
    "__main__.py 와 __FILE__ 과 2*3*4",
    "*.js,*.ts 그리고 char *p, *q",
    r"C:\Users\me\.ssh 와 \\server\share",
    "<std::vec::Vec> 타입",
];

/// Markdown, and the text that it must show.
const RENDERED: &[(&str, &str)] = &[
    (
        "`{{ .Release.Name }}` 과 `{% raw %}` 과 `{{<` 이다",
        "{{ .Release.Name }} 과 {% raw %} 과 {{< 이다",
    ),
    (
        "`<!--@include: ./included.txt-->` 이다",
        "<!--@include: ./included.txt--> 이다",
    ),
    (
        "주소는 https://example.com/u/`<id>` 이다",
        "https://example.com/u/<id> 이다",
    ),
    (
        "```yaml\nrun: ${{ matrix.os }} {% endraw %} {{< ref \"x\" >}}\n```",
        "run: ${{ matrix.os }} {% endraw %} {{< ref \"x\" >}}",
    ),
    (
        "```html\n<!--@include: ./included.txt-->\n<p>{{ a }}</p>\n```",
        "<!--@include: ./included.txt--> <p>{{ a }}</p>",
    ),
    (
        "```ts-vue {2}\nlet n = {{ 111 * 111 }}\n```",
        "let n = {{ 111 * 111 }}",
    ),
    ("```List<int>\nint a;", "int a;"),
    ("- 항목\n\n      name: {{ name }}", "name: {{ name }}"),
    (
        "::: details 예시\n```md\n::: tip\n:::\nVec<String>\n```\n:::",
        "::: tip ::: Vec<String>",
    ),
    (
        "<details>\n<summary>더 보기</summary>\n\n```html\n<script>window.RAN = 1</script>\n```\n\n</details>",
        "<script>window.RAN = 1</script>",
    ),
    ("## Result<T, E> 와 {.red}", "Result<T, E> 와 {.red}"),
    ("## 같은 {#same}\n\n## 또 {#same}", "또 {#same}"),
    (
        "표는 이렇다\n| `a|b` | 뜻 |\n|---|---|\n| `x || y` | 첫 줄<br>Box<T> |",
        "x || y",
    ),
    (
        "**캐시(cache)**는 *\"빠름\"*이고 ~~\"느림\"~~은 아니다",
        "캐시(cache)는 \"빠름\"이고 \"느림\"은 아니다",
    ),
    ("これは**「重要」**です", "これは「重要」です"),
    (
        "[관리 화면](http://localhost:8080) 과 [없는 글](./gone.md) 과 ![없는 그림](./gone.png)",
        "관리 화면 과 없는 글 과 없는 그림",
    ),
    ("각주[^1] 이다\n\n[^1]: Vec<String>", "Vec<String>"),
];

const TITLES: &[&str] = &[
    "Box<dyn Error> 정리: {{ a }} #2",
    "</script> 를 \"닫는\" [법] *별*",
    "index",
    "2.50",
    "C# 100% 정복?",
];

const HEXO: &str = "hexo/bin/hexo";
const ELEVENTY: &str = "@11ty/eleventy/cmd.cjs";

struct Generator {
    files: Files,
    command: Vec<String>,
    output: &'static str,
    packages: Option<PathBuf>,
}

fn tools() -> PathBuf {
    std::env::var("SITE_TOOLS")
        .expect("run .ci/sites, which installs the generators")
        .into()
}

fn node(folder: &str, script: &str, output: &'static str, files: Files) -> Generator {
    let packages = tools().join(folder).join("node_modules");
    let command = match script {
        HEXO => "generate",
        ELEVENTY => "--quiet",
        _ => "build",
    };
    Generator {
        files,
        command: vec![
            "node".into(),
            packages.join(script).display().to_string(),
            command.into(),
        ],
        output,
        packages: Some(packages),
    }
}

impl Generator {
    /// Every built page by its path.
    fn build(&self, site: Files) -> BTreeMap<String, String> {
        let folder = tempfile::tempdir().unwrap();
        for (path, content) in site {
            let path = folder.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| std::fs::write(path, content))
                .unwrap();
        }
        #[cfg(unix)]
        if let Some(packages) = &self.packages {
            std::fs::create_dir(folder.path().join("node_modules")).unwrap();
            for package in packages.read_dir().unwrap().map(Result::unwrap) {
                std::os::unix::fs::symlink(
                    package.path(),
                    folder.path().join("node_modules").join(package.file_name()),
                )
                .unwrap();
            }
        }
        let mut command = Command::new(&self.command[0]);
        let built = command
            .args(&self.command[1..])
            .current_dir(&folder)
            .env("ASTRO_TELEMETRY_DISABLED", "1")
            .env("NO_UPDATE_NOTIFIER", "1")
            .env("LANG", "C.UTF-8")
            .output()
            .unwrap();
        // Hexo logs a post that fails, and goes on.
        assert!(
            built.status.success() && !String::from_utf8_lossy(&built.stderr).contains("FATAL"),
            "the build failed:\n{}",
            String::from_utf8_lossy(&[built.stdout, built.stderr].concat())
        );
        let mut pages = BTreeMap::new();
        collect(&folder.path().join(self.output), "", &mut pages);
        pages
    }
}

fn collect(folder: &Path, prefix: &str, pages: &mut BTreeMap<String, String>) {
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let path = format!("{prefix}/{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            collect(&entry.path(), &path, pages);
        } else {
            pages.insert(
                path,
                String::from_utf8_lossy(&std::fs::read(entry.path()).unwrap()).into(),
            );
        }
    }
}

/// Typographic quotes count as the quotes that were typed.
fn visible(page: &str) -> String {
    let main = page
        .split_once("<main")
        .and_then(|(_, rest)| rest.split_once('>')?.1.rsplit_once("</main>"))
        .expect("a page with <main>")
        .0;
    let text = regex::Regex::new(r#"<([^>"]|"[^"]*")*>"#)
        .unwrap()
        .replace_all(&main.replace("<br", " <br"), "")
        .into_owned();
    let text = html_escape::decode_html_entities(&text)
        .replace(['“', '”'], "\"")
        .replace(['\u{200b}', '\u{2060}'], "");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn addresses(result: &str) -> Vec<String> {
    let paths = result
        .lines()
        .filter_map(|line| line.split_once("https://blog.example.com"))
        .map(|(_, path)| path.to_owned());
    paths
        .map(|path| {
            if path.ends_with('/') {
                path + "index.html"
            } else {
                path.trim_end_matches(".html").to_owned() + ".html"
            }
        })
        .collect()
}

async fn prove(generator: Generator, by_hand: HandWritten) {
    let included = ["", "content/", "src/content/"]
        .map(|content| (format!("{content}blog/included.txt"), "WAS_INCLUDED"));
    let world = World::with(
        generator
            .files
            .clone()
            .into_iter()
            .chain(files(included))
            .collect(),
        &[("BLOG_LANGUAGES", "ko,en")],
    )
    .await;
    let publish = async |title: &str, body: &str| {
        let (title, description) = (
            serde_json::Value::from(title),
            serde_json::Value::from(format!("\"<i>{title}")),
        );
        let result = world.say(&format!("/write ---\ntitle: {title}\ndescription: {description}\ndate: 2024-02-29 01:00\n---\n첫 문단이다.\n\n{body}")).await;
        assert_eq!(addresses(&result).len(), 2, "{body}: {result}");
        addresses(&result)
    };
    let mut expected = Vec::new();
    for (number, (body, shown)) in LITERAL
        .iter()
        .map(|line| (*line, *line))
        .chain(RENDERED.iter().copied())
        .enumerate()
    {
        expected.push((
            publish(
                &format!("위험 {number}"),
                &format!("{body}\n\n마지막 문단이다."),
            )
            .await,
            shown,
        ));
    }
    for title in TITLES {
        expected.push((publish(title, "마지막 문단이다.").await, title));
    }
    let mut picture = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(4, 4)
        .write_to(&mut picture, image::ImageFormat::Png)
        .unwrap();
    let photo = world.services().telegram.upload(picture.into_inner());
    let with_photo = addresses(&world.send(serde_json::json!({ "photo": [photo], "caption": "/write ---\ntitle: 사진\ndate: 2024-01-01\n---\n사진이다." })).await);
    let (deleted, hidden) = (
        publish("지울 글", "지운다.").await,
        publish("숨길 글", "숨긴다.").await,
    );
    let moved = publish("옮길 글", "옮긴다.").await;
    let linking = publish(
        "잇는 글",
        &format!(
            "[하나]({}) 와 [둘]({}) 과 [아래](#끝-부분)\n\n## 끝 부분\n\n[셋]({}) 이다.",
            deleted[0], hidden[0], moved[0]
        ),
    )
    .await;

    let pages = generator.build(world.files());
    let page = |path: &String| {
        pages.get(path).unwrap_or_else(|| {
            panic!(
                "no page at {path} among {:?}",
                pages.keys().collect::<Vec<_>>()
            )
        })
    };
    let mut wrong = Vec::new();
    for (paths, shown) in &expected {
        let text = visible(page(&paths[0]));
        wrong.extend(
            (!text.contains(shown) || !text.contains("마지막 문단이다."))
                .then(|| format!("{shown:?} is shown as {text:?}")),
        );
        for path in paths {
            assert_lacks(
                page(path),
                &[
                    "WAS_INCLUDED",
                    "12321",
                    "<script>window.RAN",
                    "<iframe",
                    "<b onmouseover",
                    "<p onclick",
                    "href=\"javascript",
                    "<style>main",
                ],
            );
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    let attribute = |page: &str, pattern: &str| {
        let value = regex::Regex::new(pattern)
            .unwrap()
            .captures(
                &page
                    .split_once("<main")
                    .unwrap()
                    .1
                    .replace(r#" class="""#, ""),
            )
            .unwrap()[1]
            .to_owned();
        percent_encoding::percent_decode_str(&value)
            .decode_utf8_lossy()
            .into_owned()
    };
    let photo = attribute(page(&with_photo[1]), r#"<img[^>]* src="([^"]+)""#);
    // Docusaurus writes a small image into the page itself.
    assert!(pages.contains_key(&photo) || photo.starts_with("data:image/png"));
    for (path, target) in linking.iter().zip(&deleted) {
        assert_has(
            page(path),
            &[&format!(
                "id=\"{}\"",
                attribute(page(path), r##"<a href="[^"#]*#([^"]+)""##)
            )],
        );
        assert_has(
            attribute(page(path), r#"<a href="([./][^"]+)""#),
            &[target
                .trim_end_matches("index.html")
                .trim_end_matches(".html")
                .trim_start_matches("/en")
                .trim_start_matches("/blog")],
        );
    }

    for (path, text) in by_hand.files {
        world.push(path, text);
    }
    for (command, title, button) in [
        ("/delete", "지울 글", "Delete"),
        ("/unpublish", "숨길 글", "Unpublish"),
    ] {
        world.say(&format!("{command} {title}")).await;
        world.tap(title).await;
        world.tap(button).await;
    }
    world.open("옮길 글").await;
    world.revise("옮길-글", "new-name").await;
    let renamed = addresses(&world.tap("Apply").await);
    world.say("/translate").await;
    world.tap("Translate").await;

    let pages = generator.build(world.files());
    assert!(
        deleted
            .iter()
            .chain(&hidden)
            .all(|path| !pages.contains_key(path))
    );
    assert_has(&pages[&linking[0]], &["하나 와 둘 과"]);
    assert_has(visible(&pages[&renamed[0]]), &["옮긴다."]);
    for leading_there in moved.iter().chain(&linking) {
        assert_has(&pages[leading_there], &["new-name"]);
    }
    let translated = pages
        .iter()
        .find(|(path, _)| {
            path.contains("/en/") && path.contains("by-hand") && path.ends_with(".html")
        })
        .unwrap()
        .1;
    assert_has(translated, by_hand.html);
    assert_lacks(visible(translated), &["상자", "영상", "이어서", "keep:"]);
}

#[tokio::test]
#[ignore = "needs the generators: run .ci/sites"]
async fn vitepress() {
    prove(
        node(
            "node",
            "vitepress/bin/vitepress.js",
            ".vitepress/dist",
            blog::vitepress(),
        ),
        hand_written::VITEPRESS,
    )
    .await;
}

#[tokio::test]
#[ignore = "needs the generators: run .ci/sites"]
async fn vitepress_2() {
    prove(
        node(
            "vitepress-2",
            "vitepress/bin/vitepress.js",
            ".vitepress/dist",
            blog::vitepress(),
        ),
        hand_written::VITEPRESS,
    )
    .await;
}

#[tokio::test]
#[ignore = "needs the generators: run .ci/sites"]
async fn hugo() {
    let files = files([
        (
            "hugo.toml",
            "baseURL = 'https://blog.example.com/'\ndefaultContentLanguage = 'ko'\n[languages.ko]\nweight = 1\n[languages.en]\nweight = 2\n",
        ),
        (
            "layouts/_default/single.html",
            "<meta name=description content='{{ .Description }}'><main><h1>{{ .Title }}</h1>{{ .Content }}</main>",
        ),
    ]);
    prove(
        Generator {
            files,
            command: vec!["hugo".into()],
            output: "public",
            packages: None,
        },
        hand_written::HUGO,
    )
    .await;
}

#[tokio::test]
#[ignore = "needs the generators: run .ci/sites"]
async fn jekyll() {
    let files = files([
        ("_config.yml", "title: Log\n"),
        (
            "_layouts/post.html",
            "<main><h1>{{ page.title | escape }}</h1>{{ content }}</main>",
        ),
        (
            "_posts/2020-01-01-first.md",
            "---\nlayout: post\ntitle: First\n---\nText.\n",
        ),
    ]);
    prove(
        Generator {
            files,
            command: vec!["jekyll".into(), "build".into()],
            output: "_site",
            packages: None,
        },
        hand_written::JEKYLL,
    )
    .await;
}

#[tokio::test]
#[ignore = "needs the generators: run .ci/sites"]
async fn astro() {
    prove(
        node("node", "astro/astro.js", "dist", astro_site("md", "")),
        hand_written::ASTRO,
    )
    .await;
}

fn astro_site(extension: &str, integrations: &str) -> Files {
    let collections = "import { defineCollection, z } from 'astro:content'\nimport { glob } from 'astro/loaders'\n\
        const schema = z.object({ title: z.string(), pubDate: z.date(), description: z.string().optional() })\n\
        export const collections = { posts: defineCollection({ loader: glob({ pattern: '**/*.md', base: './src/content' }), schema }) }\n";
    let route = "---\nimport { getCollection, render } from 'astro:content'\n\
        export const getStaticPaths = async () => (await getCollection('posts')).map((post) => ({ params: { id: post.id }, props: { post } }))\n\
        const { Content } = await render(Astro.props.post)\n---\n<main><h1>{Astro.props.post.data.title}</h1><Content /></main>\n";
    let config = format!(
        "import mdx from '@astrojs/mdx'\nexport default {{ integrations: [{integrations}], vite: {{ resolve: {{ preserveSymlinks: true }} }} }}\n"
    );
    let collections = collections.replace("*.md", &format!("*.{extension}"));
    files([
        ("package.json", "{\"type\":\"module\"}"),
        ("astro.config.mjs", &config),
        ("src/content.config.ts", &collections),
        ("src/pages/[...id].astro", route),
    ])
}

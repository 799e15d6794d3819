//! A trilingual VitePress blog, and an article for it.

use image::ImageEncoder;
use std::collections::BTreeMap;

pub type Files = BTreeMap<String, Vec<u8>>;

pub const PREFIXES: [&str; 3] = ["", "en/", "ja/"];
pub const OLD_POST: &str = "tech/인증서 갱신 (자동), 첫 시도.md";
pub const NOTE: &str = "배포가 가끔 멈춰서 원인을 찾았다";
pub const TITLE: &str = "가끔 멈추는 배포";
pub const NEW_POST: &str = "tech/가끔-멈추는-배포.md";

pub const ARTICLE: &str = "---
title: 가끔 멈추는 배포
description: 열 번에 한 번 멈추던 배포의 원인과 해결
tags: [Deploy, Debugging]
---

지난주부터 배포가 열 번에 한 번꼴로 멈췄다. 다시 돌리면 지나갔기 때문에 한동안 그냥 두었다.

## 단서

로그의 마지막 줄은 늘 `waiting for lock` 이었다. [잠금 문서](https://example.com/locks)를 읽고 나서야 뜻을 알았다.

```sh
flock -w 30 /run/deploy.lock ./deploy.sh # 잠금
```

| 시도 | 결과 |
|:---|---:|
| 첫 번째 | 실패 |
| 두 번째 | 성공 |

## 해결

- 잠금에 제한 시간을 두었다.
- 죽은 작업이 남긴 잠금은 지우게 했다.

그 뒤로 스무 번을 배포하는 동안 한 번도 멈추지 않았다.
";

pub fn post(title: &str, date: &str, body: &str) -> String {
    format!(
        "---\ntitle: \"{title}\"\ndate: {date}\nauthor: 주인\ntags: [Ops]\n---\n\n# {title}\n\n{body}\n"
    )
}

pub fn files<P: Into<String>, T: Into<Vec<u8>>>(files: impl IntoIterator<Item = (P, T)>) -> Files {
    files
        .into_iter()
        .map(|(path, content)| (path.into(), content.into()))
        .collect()
}

pub fn vitepress() -> Files {
    let mut site = files([
        (
            ".vitepress/config.mts",
            "export default { title: 'Log', cleanUrls: true }\n",
        ),
        (
            "public/images/both.svg",
            "<svg xmlns='http://www.w3.org/2000/svg'/>",
        ),
        (
            "public/images/only.svg",
            "<svg xmlns='http://www.w3.org/2000/svg'></svg>",
        ),
    ]);
    let link = "./인증서%20갱신%20(자동),%20첫%20시도.md";
    for prefix in PREFIXES {
        let index = format!(
            "# Tech\n\nNotes from work.\n\n## Servers\n\n| Title | Summary | Date |\n|---|---|---|\n\
             | [인증서 갱신]({link}) | 자동화 | 2026-03-01 |\n\n## Debugging\n\n| Date | Title | Summary |\n|---|---|---|\n\
             | 2026.04.02 | [느린 쿼리](./slow-query) | 색인 |\n\n## Tools\n\n| Part | Name |\n|---|---|\n| Site | VitePress |\n"
        );
        let pages = [
            ("index.md", "# Log\n".to_owned()),
            ("blog/index.md", "# Blog\n".to_owned()),
            (
                "blog/봄비.md",
                post("봄비", "2026-05-03", "하루 종일 비가 왔다."),
            ),
            ("tech/index.md", index),
            (
                OLD_POST,
                post(
                    "인증서 갱신",
                    "2026-03-01",
                    "![전](/images/both.svg)\n\n## 준비\n\n![후](/images/only.svg)",
                ),
            ),
            (
                "tech/slow-query.md",
                post(
                    "느린 쿼리",
                    "2026-04-02",
                    &format!("[지난 글]({link})에 이어서 쓴다.\n\n![그림](/images/both.svg)"),
                ),
            ),
        ];
        site.extend(files(
            pages.map(|(path, text)| (format!("{prefix}{path}"), text)),
        ));
    }
    site
}

pub fn with_posts(count: usize) -> Files {
    let mut site = vitepress();
    for (prefix, number) in PREFIXES
        .into_iter()
        .flat_map(|prefix| (0..count).map(move |number| (prefix, number)))
    {
        let body = format!("{prefix}{number}번째 기록이다. ").repeat(40);
        site.insert(
            format!("{prefix}blog/log-{number}.md"),
            post(&format!("기록 {number}호"), "2025-06-01", &body).into(),
        );
    }
    site
}

/// Sideways, with a location, as a phone saves it.
pub fn photo(width: u32, height: u32, shade: u8) -> Vec<u8> {
    let exif = [
        &b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0"[..],
        b"GPS 37.55N",
    ]
    .concat();
    let mut file = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut file);
    encoder.set_exif_metadata(exif).unwrap();
    encoder
        .write_image(
            &vec![shade; (width * height) as usize],
            width,
            height,
            image::ExtendedColorType::L8,
        )
        .unwrap();
    file
}

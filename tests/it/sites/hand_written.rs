//! Posts that use each generator's own syntax, as their owners write them.

pub struct HandWritten {
    /// The post's name holds `by-hand`.
    pub files: &'static [(&'static str, &'static str)],
    /// What the built translation must hold.
    pub html: &'static [&'static str],
}

pub const VITEPRESS: HandWritten = HandWritten {
    files: &[
        (
            "blog/Box.vue",
            "<template><aside class=\"box\"><slot /></aside></template>",
        ),
        ("blog/snippet.js", "snippet()"),
        (
            "blog/by-hand.md",
            r#"---
title: 손으로 쓴 글
---
<script setup>
import Box from './Box.vue'

const count = 6 * 7
</script>

## 새 기능 <Badge text="beta" />

값은 {{ count }} 이고 `<script>` 는 코드다. [문서](https://example.com){.wide} 를 본다.

<Box>

상자 안의 **글**이다.

</Box>

<<< snippet.js

<!--@include: ./included.txt-->
"#,
        ),
    ],
    html: &[
        "VPBadge",
        " 42 ",
        "<aside class=\"box\">",
        "class=\"wide\"",
        "snippet<",
        "WAS_INCLUDED",
    ],
};

pub const HUGO: HandWritten = HandWritten {
    files: &[
        (
            "layouts/shortcodes/box.html",
            "<aside>{{ .Inner | markdownify }}</aside>",
        ),
        ("layouts/shortcodes/katex.html", "<!-- math -->"),
        ("content/about.md", "---\ntitle: 소개\n---\n소개다.\n"),
        (
            "content/blog/by-hand.md",
            r#"---
title: 손으로 쓴 글
date: 2024-01-01
---
[소개]({{< ref "/about.md" >}}#top)를 먼저 본다. 그림은 `{{</* figure src="/a.png" */>}}` 로 넣는다.

{{< figure src="/a.png" >}}

{{< katex >}}

{{< box >}}
   상자 안의 글이다.

둘째 문단이다.
{{< /box >}}

{{< highlight text >}}
a --force <b>

그대로
{{< /highlight >}}
"#,
        ),
    ],
    html: &[
        "href=\"/about/#top\"",
        "<code>{{&lt; figure src=",
        "<figure>",
        "<aside>",
        "a --force &lt;b&gt;",
        "그대로",
    ],
};

pub const JEKYLL: HandWritten = HandWritten {
    files: &[
        ("_includes/box.html", "<aside>{{ include.text }}</aside>"),
        (
            "_posts/2021-01-01-by-hand.md",
            r#"---
layout: post
title: 손으로 쓴 글
---
[첫 글]({% post_url 2020-01-01-first %})에 이어서 쓴다.
{: .lead}

{% include box.html text="included" %}

<figure>
    <figcaption>영상의 설명과 __init__ 이다.</figcaption>
</figure>

{% raw %}`printf("{%d}")`{% endraw %} 에 이어서 [첫 글][first]도 본다.

[first]: {{ site.baseurl }}/2020/01/01/first.html

{% highlight text %}
a | b

그대로
{% endhighlight %}

{% raw %}
```yaml
run: ${{ matrix.os }}
```
{% endraw %}
"#,
        ),
    ],
    html: &[
        "first.html\"",
        "<p class=\"lead\">",
        " __init__ ",
        "{%d}",
        "<a href=\"/2020/01/01/first.html\">",
        "<aside>included</aside>",
        "a | b",
        "그대로",
        "${{ matrix.os }}",
    ],
};

pub const ASTRO: HandWritten = HandWritten {
    files: &[(
        "src/content/blog/by-hand.md",
        "---\ntitle: 손으로 쓴 글\npubDate: 2024-01-01\n---\n영상이다.\n\n\
         <div style=\"width: 100%\">\n  <iframe src=\"https://example.com\"></iframe>\n</div>\n",
    )],
    html: &[
        "<div style=\"width: 100%\">",
        "<iframe src=\"https://example.com\"></iframe>",
    ],
};

pub const HEXO: HandWritten = HandWritten {
    files: &[
        ("source/_posts/by-hand/a.png", "A"),
        ("source/_posts/by-hand/b.png", "B"),
        (
            "source/_posts/by-hand.md",
            r#"---
title: 손으로 쓴 글
date: 2021-01-01 12:00:00
---
{% post_link first %} 에 이어서 쓴다.

{% post_link 지울-글 하나 %} 와 {% post_link "옮길 글" 둘 %} 와 {% post_link 옮길-글 셋 %} 이다.

<!-- more -->

![그림](a.png)

{% asset_img b.png %}

{% blockquote %}
상자 안의 글이다.
{% endblockquote %}

{% codeblock %}
a --force 그대로
{% endcodeblock %}
"#,
        ),
    ],
    html: &[
        "/2020/01/01/first/",
        "src=\"/2021/01/01/by-hand/a.png",
        "src=\"/2021/01/01/by-hand/b.png",
        "id=\"more\"",
        "<blockquote>",
        "그대로",
    ],
};

pub const ELEVENTY: HandWritten = HandWritten {
    files: &[(
        "src/blog/by-hand.md",
        r#"---
title: 손으로 쓴 글
date: 2021-01-01
---
{{ page.fileSlug }} 에 이어서 쓴다.

{% box %}상자 안의 글이다.{% endbox %}

{% raw %}
```yaml
run: ${{ matrix.os }}
```
{% endraw %}
"#,
    )],
    html: &["<p>by-hand ", "<aside>", "${{ matrix.os }}"],
};

pub const DOCUSAURUS: HandWritten = HandWritten {
    files: &[
        (
            "blog/linking.md",
            "---\ntitle: 파일로 잇는 글\ndate: 2021-01-02\n---\n[첫 글](./first.md)이다.\n",
        ),
        (
            "i18n/en/docusaurus-plugin-content-blog/linking.md",
            "---\ntitle: By file\ndate: 2021-01-02\n---\nThe [first](../../../blog/first.md).\n",
        ),
        (
            "blog/_box.js",
            "export default ({ children }) => <aside>{children}</aside>",
        ),
        (
            "blog/by-hand.mdx",
            r#"---
title: 손으로 쓴 글
date: 2021-01-01
---
import Box from './_box.js';

export const Mark = ({ children }) => {
  const style = { color: 'red' };

  return <mark style={style}>{children}</mark>;
};

[첫 글](./first.md)에 이어서 <Mark>{6 * 7}</Mark> 을 적는다.

{/* truncate */}

<Box onClick={() => 1 > 0}>

상자 안의 **글**이다.

</Box>
"#,
        ),
    ],
    html: &["<aside>", ">42</mark>", "/en/first/"],
};

pub const ASTRO_MDX: HandWritten = HandWritten {
    files: &[
        ("src/components/Box.astro", "<aside><slot /></aside>"),
        (
            "src/content/blog/by-hand.mdx",
            "---\ntitle: 손으로 쓴 글\npubDate: 2024-01-01\n---\nimport Box from '../../components/Box.astro'\n\n\
             <Box>\n  상자 안의 값은 {6 * 7} 이다.\n</Box>\n",
        ),
    ],
    html: &["<aside>", " 42 "],
};

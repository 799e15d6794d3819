//! What the bot asks and says about a site's layout and its schema.

use super::{Locale, some_of};
use crate::site::problem::{Demand, Topic, Unfit};

impl Locale {
    pub fn question(self, topic: Topic) -> String {
        match topic {
            Topic::Site => self.which_site(),
            Topic::Section => self.which_section(),
            Topic::Language => self.which_language(),
            Topic::Address => self.is_this_the_address(),
        }
    }

    pub fn unfit(self, Unfit { key, demand, .. }: &Unfit) -> String {
        match demand {
            Demand::Text => self.needs_text(key),
            Demand::Number => self.needs_a_number(key),
            Demand::Date => self.needs_a_date(key),
            Demand::Image => self.needs_an_image(key),
            Demand::OneOf(choices) => self.needs_one_of(key, some_of(choices)),
            Demand::Keys(keys) => self.needs_keys(key, keys.join(": …, ")),
            Demand::Length { allowed, length } => self.needs_a_length(key, allowed, length),
            Demand::Items(allowed) => self.needs_items(key, allowed),
        }
    }
}

phrases! {
    unsupported_generator(name, supported):
        "This site is built with {name}, which I cannot write for, so nothing was changed. I work with {supported}.",
        "{name} 사이트는 지원하지 않아 아무것도 바꾸지 않았습니다. 지원하는 생성기: {supported}",
        "{name} のサイトには対応していないため、何も変更していません。対応しているのは {supported} です。";
    unreadable_settings(path, why):
        "I cannot read the site's configuration in {path}:\n{why}",
        "사이트 설정 파일 {path} 내용을 읽을 수 없습니다:\n{why}",
        "サイトの設定ファイル {path} を読めません:\n{why}";
    not_built(folder):
        "The site would not make a page of a new Markdown post in {folder}/, so nothing was committed. If it does, give that section's url in oncepress.toml.",
        "{folder}/ 폴더의 새 Markdown 글은 사이트에 빌드되지 않아 커밋하지 않았습니다. 빌드되는 곳이라면 oncepress.toml에 그 섹션의 url을 적어 주세요.",
        "{folder}/ の新しい Markdown 記事はサイトにビルドされないため、コミットしていません。ビルドされる場所なら、oncepress.toml にそのセクションの url を書いてください。";
    language_not_built(language):
        "The site does not build pages in {language}, so nothing was committed. Add that language to the site's configuration, or change BLOG_LANGUAGES.",
        "사이트가 {language} 페이지를 빌드하지 않아 커밋하지 않았습니다. 사이트 설정에 이 언어를 추가하거나 BLOG_LANGUAGES를 바꿔 주세요.",
        "サイトが {language} のページをビルドしないため、コミットしていません。サイトの設定にこの言語を追加するか、BLOG_LANGUAGES を変えてください。";
    unknown_origin():
        "The theme would look for this photo on its CDN unless I give its full address. Set BLOG_URL, or url in the site's configuration.",
        "사진의 전체 주소를 적지 않으면 테마가 CDN에서 찾게 됩니다. BLOG_URL이나 사이트 설정의 url을 지정해 주세요.",
        "写真の完全な URL を書かないと、テーマが CDN を探してしまいます。BLOG_URL かサイト設定の url を指定してください。";

    which_site():
        "This repository holds more than one site. Which is your blog?",
        "이 저장소에 사이트가 여럿 있습니다. 어느 것이 블로그인가요?",
        "このリポジトリには複数のサイトがあります。ブログはどれですか？";
    which_section():
        "Your posts are in more than one folder. Where should /post write?",
        "글이 여러 폴더에 있습니다. /post 는 어디에 쓸까요?",
        "記事が複数のフォルダーにあります。/post はどこに書きますか？";
    which_language():
        "Which language do you write this blog in? For another, set BLOG_LANGUAGES.",
        "이 블로그는 어느 언어로 쓰시나요? 다른 언어라면 BLOG_LANGUAGES를 지정해 주세요.",
        "このブログはどの言語で書いていますか？ほかの言語なら BLOG_LANGUAGES を指定してください。";
    is_this_the_address():
        "I cannot tell where the site shows your posts. Tap below if they appear at this address. Otherwise give the section's url in oncepress.toml.",
        "사이트가 글을 어디에 보여 주는지 알 수 없습니다. 글이 아래 주소에 나온다면 눌러 주세요. 아니라면 oncepress.toml에 섹션의 url을 적어 주세요.",
        "サイトが記事をどこに表示するのか判別できません。記事が下のアドレスに出るならタップしてください。違う場合は oncepress.toml にセクションの url を書いてください。";
    asked_once():
        "I will remember your answer, and go on from here.",
        "답을 기억해 두고 하던 일을 이어 갑니다.",
        "答えを覚えて、続きを進めます。";

    needs_text(key): "The site requires {key}, as text.", "사이트에 {key} 값(텍스트)이 필요합니다.", "サイトには {key}（テキスト）が必要です。";
    needs_a_number(key): "The site requires {key}, as a number.", "사이트에 {key} 값(숫자)이 필요합니다.", "サイトには {key}（数値）が必要です。";
    needs_a_date(key): "The site requires {key}, as a date.", "사이트에 {key} 값(날짜)이 필요합니다.", "サイトには {key}（日付）が必要です。";
    needs_an_image(key):
        "The site requires an image as {key}. A photo in the post would serve.",
        "사이트에 {key} 이미지가 필요합니다. 글에 사진을 넣으면 그 사진을 씁니다.",
        "サイトには {key} の画像が必要です。記事に写真があればそれを使います。";
    needs_one_of(key, choices):
        "The site requires {key} to be one of: {choices}",
        "{key} 값은 다음 중 하나여야 합니다: {choices}",
        "{key} は次のいずれかである必要があります: {choices}";
    needs_keys(key, keys):
        "The site requires {key}, in the form {{{keys}: …}}.",
        "사이트에 {key} 값이 {{{keys}: …}} 형태로 필요합니다.",
        "サイトには {key} が {{{keys}: …}} の形で必要です。";
    needs_a_length(key, allowed, length):
        "The site allows {allowed} characters in {key}, and this has {length}.",
        "{key} 길이는 {allowed}자여야 하는데 지금은 {length}자입니다.",
        "{key} は {allowed} 文字にする必要がありますが、今は {length} 文字です。";
    needs_items(key, allowed):
        "The site requires {allowed} items in {key}.",
        "{key} 항목은 {allowed}개여야 합니다.",
        "{key} の項目は {allowed} 個にする必要があります。";
    type_a_value(key):
        "Nothing is published yet. Reply to this message with “{key}: …”.",
        "아직 발행하지 않았습니다. 이 메시지에 “{key}: …” 형태로 답장해 주세요.",
        "まだ公開していません。このメッセージに「{key}: …」の形で返信してください。";
    choose_a_value(key):
        "Nothing is published yet. Tap a value, or reply to this message with “{key}: …”.",
        "아직 발행하지 않았습니다. 값을 누르거나 이 메시지에 “{key}: …” 형태로 답장해 주세요.",
        "まだ公開していません。値をタップするか、このメッセージに「{key}: …」の形で返信してください。";
    photos_not_served():
        "I found no folder that the site copies photos from. Add one with addPassthroughCopy, or name it as images in oncepress.toml.",
        "사이트가 사진을 복사해 가는 폴더를 찾지 못했습니다. addPassthroughCopy로 추가하거나 oncepress.toml의 images에 적어 주세요.",
        "サイトが写真をコピーするフォルダーが見つかりません。addPassthroughCopy で追加するか、oncepress.toml の images に書いてください。";
}

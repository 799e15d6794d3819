//! Why a change to the site cannot be made, and what to do about it.

use super::{Locale, some_of};
use crate::limits;
use crate::site::generators;
use crate::site::problem::Problem;

impl Locale {
    pub fn problem(self, problem: &Problem) -> String {
        match problem {
            Problem::UnknownGenerator => self.unknown_generator(),
            Problem::UnsupportedGenerator(name) => {
                self.unsupported_generator(name, generators::ALL.map(|own| own.name()).join(", "))
            }
            Problem::UnreadableSettings { path, why } => self.unreadable_settings(path, why),
            Problem::Undecided(question) => self.question(question.topic),
            Problem::NotBuilt(folder) => self.not_built(folder),
            Problem::LanguageNotBuilt(language) => self.language_not_built(language),
            Problem::UnknownOrigin => self.unknown_origin(),
            Problem::BadConfig(mistake) => self.bad_config(mistake),
            Problem::UnclosedFrontMatter => self.unclosed_front_matter(),
            Problem::UnclosedComment => self.unclosed_comment(),
            Problem::BadFrontMatter(key) => self.bad_front_matter(key),
            Problem::RepeatedKey(key) => self.repeated_key(key),
            Problem::UnreadableDate(date) => self.unreadable_date(date),
            Problem::AmbiguousDate(date) => self.ambiguous_date(date),
            Problem::AmbiguousDay(one, other) => self.ambiguous_day(one, other),
            Problem::AmbiguousHour(hour) => self.ambiguous_hour(hour, hour + 12),
            Problem::AmbiguousZone(zone) => self.ambiguous_zone(zone),
            Problem::FutureDate(date) => self.future_date(date),
            Problem::WouldHide(date) => self.would_hide(date),
            Problem::NoSuchSection(sections) => self.unknown_section(sections.join(", ")),
            Problem::NoSuchTable(headings) if headings.is_empty() => self.no_tables(),
            Problem::NoSuchTable(headings) => self.no_such_table(headings.join(", ")),
            Problem::NameTaken(other) => self.name_taken(other),
            Problem::EmptyPost => self.empty_post(),
            Problem::SymbolicLink(path) => self.symbolic_link(path),
            Problem::PhotosNotServed => self.photos_not_served(),
            Problem::HasAssetFolder(path) => self.has_asset_folder(path),
            Problem::PostTooLarge => self.post_too_large(limits::POST_BYTES >> 10),
            Problem::Unfit(unfit) => self.unfit(unfit),
            Problem::NoSuchPost => self.no_such_post(),
            Problem::NoSuchLanguage(language) => self.no_such_language(language),
            Problem::TangledFrontMatter(path) => self.tangled_front_matter(path),
            Problem::AmbiguousPost => self.ambiguous_post(),
            Problem::NotOurCommit => self.not_our_commit(),
            Problem::NotEditable(path) => self.not_editable(path),
            Problem::Clash(paths) => self.clash(some_of(paths)),
        }
    }
}

phrases! {
    unknown_generator():
        "I do not recognise the site's generator. Add oncepress.toml to the repository's root with generator = \"vitepress\" (or \"hugo\", \"jekyll\", \"astro\", \"hexo\", \"eleventy\", \"docusaurus\") and, if the pages are in a folder, content = \"docs\".",
        "사이트 생성기를 알 수 없습니다. 저장소 루트에 oncepress.toml을 만들고 generator = \"vitepress\"(또는 \"hugo\", \"jekyll\", \"astro\", \"hexo\", \"eleventy\", \"docusaurus\")를, 페이지가 폴더 안에 있다면 content = \"docs\"도 적으세요.",
        "サイトジェネレーターを判別できません。リポジトリ直下の oncepress.toml に generator = \"vitepress\"（または \"hugo\"、\"jekyll\"、\"astro\"、\"hexo\"、\"eleventy\"、\"docusaurus\"）を、ページがフォルダー内なら content = \"docs\" も書いてください。";
    bad_config(mistake): "oncepress.toml has a mistake:\n{mistake}", "oncepress.toml에 잘못된 곳이 있습니다:\n{mistake}", "oncepress.toml に誤りがあります:\n{mistake}";
    unclosed_front_matter():
        "The front matter is never closed. Put a line of --- after its last key.",
        "프런트매터가 닫히지 않았습니다. 마지막 키 다음 줄에 ---를 넣으세요.",
        "フロントマターが閉じられていません。最後のキーの次の行に --- を入れてください。";
    unclosed_comment():
        "A line starts a comment with %%, and nothing closes it, so nothing was published. Close it with %%, or put the sign in backticks.",
        "%%로 시작한 주석이 닫히지 않아 발행하지 않았습니다. %%로 닫거나, 기호라면 백틱으로 감싸 주세요.",
        "%% で始まるコメントが閉じられていないため、公開していません。%% で閉じるか、記号ならバッククォートで囲んでください。";
    comments_left_out(count):
        "Comments between %% marks were left out: {count}",
        "%% 사이의 주석 {count}개를 뺐습니다.",
        "%% で囲まれたコメントを {count} 件除きました。";
    bad_front_matter(key):
        "The front matter's {key} runs on too long. Check that --- closes the front matter before the text.",
        "프런트매터의 {key} 값이 너무 깁니다. 본문 앞에서 ---로 프런트매터를 닫았는지 확인하세요.",
        "フロントマターの {key} が長すぎます。本文の前で --- により閉じているか確認してください。";
    repeated_key(key):
        "The front matter gives {key} twice, with different values. Keep one.",
        "프런트매터에 {key} 키가 서로 다른 값으로 두 번 있습니다. 하나만 남기세요.",
        "フロントマターに {key} が別の値で 2 回あります。1 つにしてください。";
    unreadable_date(date):
        "I cannot read “{date}” as a date. Write it like 2030-01-31.",
        "“{date}”: 날짜로 읽을 수 없습니다. 2030-01-31처럼 적어 주세요.",
        "「{date}」を日付として読めません。2030-01-31 のように書いてください。";
    ambiguous_date(date):
        "In the date “{date}” either number could be the month. Write it like 2030-01-31.",
        "“{date}”: 어느 쪽이 월인지 알 수 없는 날짜입니다. 2030-01-31처럼 적어 주세요.",
        "日付「{date}」はどちらが月かわかりません。2030-01-31 のように書いてください。";
    future_date(date):
        "The date {date} is in the future, so the site would hide the post. It is in /drafts, and /schedule publishes it on time.",
        "{date}: 미래 날짜여서 사이트에 글이 보이지 않게 됩니다. /drafts 에 보관했으니 /schedule 로 예약하세요.",
        "{date} は未来の日付のため、サイトに表示されません。/drafts に保存したので /schedule で予約してください。";
    empty_post(): "The post has no text, so nothing was published.", "본문이 없어 발행하지 않았습니다.", "本文がないため公開していません。";
    post_too_large(limit):
        "A post can be at most {limit} KB. Split it into several.",
        "글은 {limit} KB까지입니다. 여러 편으로 나눠 주세요.",
        "記事は {limit} KB までです。複数に分けてください。";
    no_such_post(): "That post is no longer in the repository.", "그 글은 이제 저장소에 없습니다.", "その記事はもうリポジトリにありません。";
    no_such_language(language):
        "That text is in {language}, and the post has no such version to correct. Nothing was changed.",
        "{language} 언어로 된 글인데, 고칠 {language} 번역이 없습니다. 아무것도 바꾸지 않았습니다.",
        "{language} の文章ですが、この記事にその言語の版はありません。何も変更していません。";
    tangled_front_matter(path):
        "I cannot change the front matter of {path} without changing its other keys, perhaps because of an anchor or a repeated key. Nothing was changed.",
        "{path}: 앵커나 중복된 키 때문에 다른 항목을 건드리지 않고는 프런트매터를 고칠 수 없습니다. 아무것도 바꾸지 않았습니다.",
        "{path} のフロントマターは、アンカーや重複したキーのため、ほかの項目に触れずには変更できません。何も変更していません。";
    ambiguous_post():
        "That button could mean more than one post, so nothing was changed. Rename one of the files.",
        "이 버튼에 해당하는 글이 둘 이상이라 아무것도 바꾸지 않았습니다. 한쪽 파일 이름을 바꿔 주세요.",
        "このボタンに当たる記事が複数あるため、何も変更していません。どちらかのファイル名を変えてください。";
    not_our_commit():
        "I did not make that commit in this repository, so nothing was changed.",
        "이 저장소에서 봇이 만든 커밋이 아니어서 아무것도 바꾸지 않았습니다.",
        "このリポジトリでボットが作ったコミットではないため、何も変更していません。";
    not_editable(path):
        "I cannot change {path} safely: it is not UTF-8, or the change cuts into its MDX or components. Nothing was changed.",
        "{path}: UTF-8이 아니거나 MDX, 컴포넌트를 건드리게 되어 안전하게 고칠 수 없습니다. 아무것도 바꾸지 않았습니다.",
        "{path} は UTF-8 でないか、MDX やコンポーネントにかかる変更のため、安全に変更できません。何も変更していません。";
    clash(paths):
        "Nothing was changed, because this clashes with later edits that would be lost: {paths}",
        "이후의 수정과 충돌해 그 내용을 잃게 되므로 아무것도 바꾸지 않았습니다: {paths}",
        "その後の編集と競合して内容が失われるため、何も変更していません: {paths}";
    would_hide(date):
        "The date {date} is in the future, so the site would hide the post until then.",
        "{date}: 미래 날짜여서 그때까지 사이트에서 글이 사라집니다.",
        "{date} は未来の日付のため、その日までサイトから記事が消えてしまいます。";
    no_tables():
        "That section's index has no tables of posts to choose from, so nothing was changed.",
        "그 섹션의 목록 페이지에는 고를 수 있는 표가 없어 아무것도 바꾸지 않았습니다.",
        "そのセクションの一覧ページには選べる表がないため、何も変更していません。";
    no_such_table(headings):
        "The index has no such table, so nothing was changed. It has: {headings}",
        "목록 페이지에 그런 표가 없어 아무것도 바꾸지 않았습니다. 있는 표: {headings}",
        "一覧ページにその表がないため、何も変更していません。ある表: {headings}";
    name_taken(other):
        "That name is taken by {other}. Choose another slug.",
        "{other}에서 이미 쓰는 이름입니다. 다른 슬러그를 정해 주세요.",
        "その名前は {other} で使われています。別のスラッグを指定してください。";
    ambiguous_day(one, other):
        "That could be {one} or {other}. Send it again with the date.",
        "{one}인지 {other}인지 알 수 없습니다. 날짜를 적어 다시 보내 주세요.",
        "{one} と {other} のどちらかわかりません。日付を書いて送り直してください。";
    ambiguous_hour(early, late):
        "Is that {early}:00 or {late}:00? Send it again with am or pm.",
        "오전 {early}시인가요, 오후 {early}시({late}:00)인가요? 오전이나 오후를 붙여 다시 보내 주세요.",
        "午前{early}時と午後{early}時（{late}:00）のどちらですか？ 午前か午後を付けて送り直してください。";
    ambiguous_zone(zone):
        "{zone} is the name of several time zones. Give a city, such as America/Chicago, or an offset, such as UTC+8.",
        "{zone} 시간대는 여러 곳에 있습니다. America/Chicago 같은 이름이나 UTC+8 같은 시차로 적어 주세요.",
        "{zone} は複数のタイムゾーンの略称です。America/Chicago のような名前か、UTC+8 のような時差で指定してください。";
    symbolic_link(path):
        "{path} is a symbolic link, which this change would replace. Nothing was committed.",
        "{path} 파일은 심볼릭 링크여서 이 변경으로 덮어쓰게 됩니다. 커밋하지 않았습니다.",
        "{path} はシンボリックリンクで、この変更では上書きされてしまいます。コミットしていません。";
    has_asset_folder(path):
        "{path} shares its folder of files with other posts, so I cannot rename it. Nothing was changed.",
        "{path} 글은 파일 폴더를 다른 글과 함께 쓰고 있어 이름을 바꿀 수 없습니다. 아무것도 바꾸지 않았습니다.",
        "{path} はファイルのフォルダーをほかの記事と共有しているため、名前を変えられません。何も変更していません。";
}

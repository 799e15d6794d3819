//! Publishing, removing and translating posts, and their builds.

use super::Locale;

impl Locale {
    /// `subject` is that of the commit which was reversed, such as `Unpublish: Tea`.
    pub(in crate::bot) fn undone_commit(self, subject: &str) -> String {
        let mut rest = subject;
        let mut is_redone = false;
        while let Some(earlier) = rest.strip_prefix("Undo: ") {
            is_redone = !is_redone;
            rest = earlier;
        }
        let (verb, title) = rest.split_once(": ").unwrap_or((rest, ""));
        match (verb, is_redone) {
            ("Translate", _) => self.undone_translation(),
            ("Publish" | "Publish again", false) | ("Delete" | "Unpublish", true) => {
                self.undone_publish(title)
            }
            ("Publish" | "Publish again", true) | ("Delete" | "Unpublish", false) => {
                self.undone_removal(title)
            }
            _ => self.undone(title),
        }
    }
}

phrases! {
    stage_writing(): "1/3 Writing…", "1/3 글을 쓰는 중…", "1/3 執筆中…";
    stage_translating(): "2/3 Translating…", "2/3 번역하는 중…", "2/3 翻訳中…";
    stage_committing(): "3/3 Committing…", "3/3 커밋하는 중…", "3/3 コミット中…";
    commit(): "Commit", "커밋", "コミット";
    empty_conversation():
        "There is nothing to publish yet. Tell me something first.",
        "아직 발행할 내용이 없습니다. 먼저 이야기를 들려주세요.",
        "まだ公開する内容がありません。先に何か話してください。";
    already_published():
        "This is already published, so nothing was added.",
        "이미 발행한 글이라 새로 올리지 않았습니다.",
        "公開済みのため、新たには投稿していません。";
    later_messages_are_open():
        "That post was written before your latest messages. They are kept: /post publishes them.",
        "이 글은 최근 메시지보다 먼저 쓰였습니다. 그 메시지는 남아 있으니 /post 로 발행하세요.",
        "この記事は最近のメッセージより前に書かれました。メッセージは残っているので /post で公開できます。";
    exists_unpublished(title):
        "🙈 “{title}” is in the repository but unpublished, so nothing was added.",
        "🙈 “{title}” 글은 저장소에 있지만 비공개 상태여서 새로 올리지 않았습니다.",
        "🙈「{title}」はリポジトリにありますが非公開のため、新たには投稿していません。";
    last_post_is_gone():
        "There is nothing to publish: your last post is no longer in the repository, and nothing has been said since.",
        "발행할 내용이 없습니다. 마지막 글은 이제 저장소에 없고, 그 뒤로 온 메시지도 없습니다.",
        "公開する内容がありません。最後の記事はもうリポジトリになく、その後のメッセージもありません。";
    languages_left(languages):
        "Left outdated: {languages}. /translate offers to review it.",
        "오래된 번역으로 남았습니다: {languages}. /translate 에서 검토할 수 있습니다.",
        "古い翻訳のまま残っています: {languages}。/translate から確認できます。";
    would_update(pages): "These would be updated: {pages}", "갱신할 파일: {pages}", "更新するファイル: {pages}";
    would_replace(page):
        "{page} may have been edited by hand. This part would be translated again:",
        "{page} 파일은 직접 고쳤을 수 있습니다. 다음 부분을 다시 번역합니다:",
        "{page} は手で直されているかもしれません。次の部分を翻訳し直します:";
    need_review(pages):
        "These are outdated and hold your own words, so they change only after a review: {pages}",
        "다음 번역은 오래되었지만 직접 쓴 내용이 있어 검토한 뒤에만 바꿉니다: {pages}",
        "次の翻訳は古くなっていますが、ご自身の文章を含むため、確認のあとでのみ変更します: {pages}";
    title_too_long(limit):
        "What follows the command is the title, of at most {limit} characters. To publish your own text, use /write.",
        "명령 뒤에는 {limit}자 이내의 제목만 적습니다. 직접 쓴 글은 /write 로 발행하세요.",
        "コマンドのあとには {limit} 文字以内のタイトルを書きます。自分の文章は /write で公開してください。";
    write_usage():
        "Put your Markdown after /write, or send one .md file with /write as its caption.",
        "/write 뒤에 마크다운을 적거나, .md 파일 하나에 /write 캡션을 달아 보내세요.",
        "/write のあとに Markdown を書くか、.md ファイル 1 つに /write というキャプションを付けて送ってください。";
    unknown_section(known):
        "The blog has no such section. It has: {known}",
        "블로그에 그런 섹션이 없습니다. 있는 섹션: {known}",
        "ブログにそのセクションはありません。あるのは: {known}";
    languages_missing(languages):
        "⚠️ The translation into {languages} failed, so it was left out.",
        "⚠️ {languages} 번역에 실패해서 빼고 올렸습니다.",
        "⚠️ {languages} への翻訳に失敗したため、除いて公開しました。";
    translations_owed(languages):
        "Translations are owed: {languages}. Add a model with MODEL_API_KEY (Gemini) or MODEL_API_URL, then send /translate.",
        "{languages} 번역이 남아 있습니다. MODEL_API_KEY(Gemini)나 MODEL_API_URL로 모델을 설정하고 /translate 를 보내세요.",
        "{languages} の翻訳が残っています。MODEL_API_KEY（Gemini）か MODEL_API_URL でモデルを設定し、/translate を送ってください。";
    dead_links(targets):
        "These links led nowhere and became plain text: {targets}",
        "연결되지 않는 링크를 일반 텍스트로 바꿨습니다: {targets}",
        "リンク先がないため、通常の文字にしました: {targets}";
    links_turned_to_text(pages): "Links were removed in: {pages}", "링크를 없앤 페이지: {pages}", "リンクを外したページ: {pages}";
    dropped_keys(keys):
        "These front-matter keys could run code, move the page or break the site's schema, so they were left out: {keys}",
        "코드를 실행하거나 페이지를 옮기거나 사이트 스키마에 어긋나는 프런트매터 키를 뺐습니다: {keys}",
        "コードの実行、ページの移動、スキーマ違反につながるフロントマターのキーを除きました: {keys}";
    dropped_tags(tags):
        "The site's schema does not allow these tags, so they were left out: {tags}",
        "사이트 스키마가 허용하지 않는 태그를 뺐습니다: {tags}",
        "サイトのスキーマで使えないタグを除きました: {tags}";
    languages_unbuilt(languages):
        "Not written in {languages}, which the site does not build. Add it to the site's configuration, or take it out of BLOG_LANGUAGES.",
        "사이트가 빌드하지 않는 언어는 쓰지 않았습니다: {languages}. 사이트 설정에 추가하거나 BLOG_LANGUAGES에서 빼 주세요.",
        "サイトがビルドしない言語は書いていません: {languages}。サイトの設定に追加するか、BLOG_LANGUAGES から外してください。";
    revised(title): "✏️ Revised: {title}", "✏️ 수정했습니다: {title}", "✏️ 修正しました: {title}";
    deleted(title): "🗑 Deleted: {title}", "🗑 삭제했습니다: {title}", "🗑 削除しました: {title}";
    unpublished(title): "🙈 Unpublished: {title}", "🙈 비공개로 바꿨습니다: {title}", "🙈 非公開にしました: {title}";
    undone(title):
        "↩️ Undone. The blog is as it was before that change to “{title}”.",
        "↩️ 되돌렸습니다. “{title}” 글을 바꾸기 전 상태입니다.",
        "↩️ 元に戻しました。「{title}」を変更する前の状態です。";
    post_writes_it_again():
        "If it is the next thing that you send, /post writes it again from the same notes.",
        "바로 이어서 /post 를 보내면 같은 메모로 다시 씁니다.",
        "続けて /post を送ると、同じメモから書き直します。";
    nothing_changed(): "Nothing was changed.", "아무것도 바꾸지 않았습니다.", "何も変更していません。";
    nothing_to_change():
        "The repository is already that way, so nothing was committed.",
        "저장소가 이미 그 상태여서 커밋하지 않았습니다.",
        "リポジトリはすでにその状態のため、コミットしていません。";
    no_posts():
        "No post has those words in its title, tags or text.",
        "제목, 태그, 본문에 그 말이 든 글이 없습니다.",
        "タイトル・タグ・本文にその語を含む記事はありません。";
    posts_heading(count): "Posts: {count}", "글 {count}개", "記事 {count} 件";
    pick_to_delete(count):
        "Choose the post to delete ({count} found).",
        "삭제할 글을 고르세요 ({count}개).",
        "削除する記事を選んでください（{count} 件）。";
    pick_to_unpublish(count):
        "Choose a post to take off the site, or one marked 🙈 to put back ({count} found).",
        "사이트에서 내릴 글을 고르세요. 🙈 표시가 있는 글은 다시 올릴 수 있습니다 ({count}개).",
        "非公開にする記事を選んでください。🙈 の記事は再公開できます（{count} 件）。";
    hidden(): "unpublished", "비공개", "非公開";
    reply_to_revise(): "Reply to this message to revise the post.", "글을 고치려면 이 메시지에 답장하세요.", "記事を直すにはこのメッセージに返信してください。";
    confirm_delete(languages): "Delete this post ({languages})?", "이 글({languages})을 삭제할까요?", "この記事（{languages}）を削除しますか？";
    confirm_unpublish(languages):
        "Take this post ({languages}) off the site? Its files stay in the repository.",
        "이 글({languages})을 사이트에서 내릴까요? 파일은 저장소에 남습니다.",
        "この記事（{languages}）をサイトから外しますか？ ファイルはリポジトリに残ります。";
    will_remove_rows(pages):
        "It is taken out of these lists: {pages}",
        "다음 목록에서 뺍니다: {pages}",
        "次の一覧から外します: {pages}";
    will_unlink(pages):
        "Links to it become plain text in: {pages}",
        "이 글로 가는 링크를 일반 텍스트로 바꿉니다: {pages}",
        "この記事へのリンクを通常の文字にします: {pages}";
    will_remove_images(images):
        "Images that nothing else uses go too: {images}",
        "다른 곳에서 쓰지 않는 이미지도 지웁니다: {images}",
        "ほかで使われていない画像も削除します: {images}";
    mentioned_in_settings(files):
        "⚠️ It is named in configuration or outside a link, which I do not edit. Change that yourself: {files}",
        "⚠️ 설정이나 링크가 아닌 곳에 이 글이 나옵니다. 그곳은 건드리지 않으니 직접 고쳐 주세요: {files}",
        "⚠️ 設定やリンク以外の場所にこの記事があります。そこは変更しないので手で直してください: {files}";
    all_translated(): "Every translation is up to date.", "모든 번역이 최신입니다.", "翻訳はすべて最新です。";
    translations_to_do(missing, stale, calls, tokens):
        "Translations missing: {missing}. Out of date: {stale}. That is about {calls} model calls and up to {tokens} tokens of text.",
        "빠진 번역 {missing}개, 오래된 번역 {stale}개입니다. 모델 호출 약 {calls}회, 본문 최대 {tokens} 토큰 분량입니다.",
        "未翻訳が {missing} 件、古い翻訳が {stale} 件あります。モデルの呼び出しは約 {calls} 回、本文は最大 {tokens} トークンです。";
    translating_pages(done, total): "Translating… {done}/{total}", "번역하는 중… {done}/{total}", "翻訳中… {done}/{total}";
    translated(pages):
        "🌐 Pages translated: {pages}",
        "🌐 페이지 {pages}개를 번역했습니다",
        "🌐 {pages} ページを翻訳しました";
    nothing_translated():
        "No translation passed the checks, so nothing was committed.",
        "검사를 통과한 번역이 없어 커밋하지 않았습니다.",
        "検査を通った翻訳がないため、コミットしていません。";
    live(): "🟢 This is live on the site.", "🟢 사이트에 반영되었습니다.", "🟢 サイトに反映されました。";
    build_failed(commit):
        "🔴 The site's build failed for commit {commit}.",
        "🔴 커밋 {commit}의 사이트 빌드가 실패했습니다.",
        "🔴 コミット {commit} のサイトのビルドに失敗しました。";
    later_build_failed(commit):
        "🔴 A later commit took over the build of {commit}, and that build failed. Either commit may be the cause.",
        "🔴 {commit}의 빌드를 이어받은 다음 커밋의 빌드가 실패했습니다. 두 커밋 중 어느 쪽이든 원인일 수 있습니다.",
        "🔴 {commit} のビルドを引き継いだ後続コミットのビルドに失敗しました。どちらのコミットも原因になりえます。";
    build_unfinished(commit):
        "The build of commit {commit} did not finish, so I cannot tell whether it is on the site.",
        "커밋 {commit}의 빌드가 끝나지 않아 사이트에 반영되었는지 알 수 없습니다.",
        "コミット {commit} のビルドが完了しなかったため、サイトに反映されたかわかりません。";
    listed_under(table):
        "Listed under “{table}”.",
        "목록의 “{table}” 표에 넣었습니다.",
        "一覧の「{table}」に載せました。";
    blog_is_empty(): "The blog has no posts yet.", "블로그에 아직 글이 없습니다.", "ブログにはまだ記事がありません。";
    undone_publish(title):
        "↩️ Undone. “{title}” is off the site again.",
        "↩️ 되돌렸습니다. “{title}” 글을 사이트에서 내렸습니다.",
        "↩️ 元に戻しました。「{title}」をサイトから外しました。";
    undone_removal(title):
        "↩️ Undone. “{title}” is back.",
        "↩️ 되돌렸습니다. “{title}” 글이 돌아왔습니다.",
        "↩️ 元に戻しました。「{title}」が戻りました。";
    undone_translation():
        "↩️ Undone. The translations are as they were before.",
        "↩️ 되돌렸습니다. 번역이 이전 상태로 돌아갔습니다.",
        "↩️ 元に戻しました。翻訳は以前の状態です。";
    deployed():
        "🟢 The site has been deployed with this commit.",
        "🟢 이 커밋으로 사이트가 배포되었습니다.",
        "🟢 このコミットでサイトがデプロイされました。";
    deployed_without_the_page(url):
        "🟠 The site was deployed, but {url} does not show this. I will keep looking for a day.",
        "🟠 사이트는 배포되었지만 {url} 에 이 내용이 보이지 않습니다. 하루 동안 계속 확인하겠습니다.",
        "🟠 サイトはデプロイされましたが、{url} にこの内容が表示されません。1日の間、確認を続けます。";
    page_has_not_appeared(url):
        "🟠 {url} does not show this yet, and I can see no deploy of it. I will keep looking for a day.",
        "🟠 {url} 에 아직 이 내용이 보이지 않고, 배포 기록도 찾지 못했습니다. 하루 동안 계속 확인하겠습니다.",
        "🟠 {url} にまだこの内容が表示されず、デプロイも確認できません。1日の間、確認を続けます。";
    live_elsewhere(found, expected):
        "🟢 This is live at {found}, not at {expected} as I said.",
        "🟢 안내한 {expected} 대신 {found} 에 반영되었습니다.",
        "🟢 お伝えした {expected} ではなく {found} に反映されました。";
    correct_the_pattern(pattern):
        "To make my links right, give this section url = \"{pattern}\" in oncepress.toml.",
        "링크가 맞도록 oncepress.toml의 이 섹션에 url = \"{pattern}\" 줄을 넣어 주세요.",
        "リンクを正しくするには、oncepress.toml のこのセクションに url = \"{pattern}\" を書いてください。";
    may_relink(pages):
        "Links by file name become addresses in these pages, wherever a language's build would no longer find the file: {pages}",
        "번역 뒤에 빌드가 파일을 찾지 못하게 되면, 다음 페이지의 파일 이름 링크를 주소로 바꿉니다: {pages}",
        "翻訳後にビルドがファイルを見つけられなくなる場合、次のページのファイル名リンクを URL に変えます: {pages}";
    relinked(pages):
        "Links by file name became addresses in: {pages}",
        "파일 이름 링크를 주소로 바꾼 페이지: {pages}",
        "ファイル名リンクを URL に変えたページ: {pages}";
    address_unknown():
        "only the site's build knows its address",
        "주소는 사이트를 빌드할 때 정해집니다",
        "URL はサイトのビルド時に決まります";
    not_on_the_site_until(date):
        "not on the site before {date}",
        "{date} 전에는 사이트에 나오지 않습니다",
        "{date} まではサイトに表示されません";
}

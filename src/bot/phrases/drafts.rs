//! Drafts, schedules, revisions and the leak guard.

use super::Locale;
use crate::site::leaks::Kind;

impl Locale {
    pub(in crate::bot) fn leak(self, kind: Kind) -> String {
        match kind {
            Kind::OwnSecret => self.leaked_own_secret(),
            Kind::PrivateKey => self.leaked_key(),
            Kind::Token => self.leaked_token(),
            Kind::Password => self.leaked_password(),
            Kind::Email => self.leaked_email(),
            Kind::IpAddress => self.leaked_address(),
            Kind::Word => self.leaked_word(),
        }
    }
}

phrases! {
    drafting(): "Writing a draft…", "초안을 쓰는 중…", "下書きを作成中…";
    revising(): "Revising…", "고치는 중…", "修正中…";
    draft_hint():
        "This draft is private. Reply to this message to revise it, or with /schedule and a time. Use /new before you start on another subject.",
        "이 초안은 공개되지 않았습니다. 이 메시지에 답장해서 고치거나 /schedule 과 시각을 보내 예약하세요. 다른 주제를 시작하기 전에는 /new 를 입력하세요.",
        "この下書きは非公開です。このメッセージへの返信で修正でき、/schedule と時刻で予約できます。別の話題を始める前には /new を入力してください。";
    drafts_heading(count): "Drafts: {count}", "초안 {count}개", "下書き {count} 件";
    no_drafts(): "There is no draft. /draft writes one.", "초안이 없습니다. /draft 로 쓸 수 있습니다.", "下書きはありません。/draft で作れます。";
    no_such_draft():
        "There is no draft that this applies to. /drafts lists them, and /draft writes one.",
        "해당하는 초안이 없습니다. /drafts 에서 확인하거나 /draft 로 쓰세요.",
        "該当する下書きがありません。/drafts で確認するか、/draft で作成してください。";
    draft_gone():
        "That draft is gone or has changed. /drafts lists the current ones.",
        "그 초안은 없어졌거나 바뀌었습니다. /drafts 에서 확인하세요.",
        "その下書きは削除または変更されています。/drafts で確認してください。";
    draft_has_changed():
        "The draft has changed since that message. This is how it stands now.",
        "그 메시지 이후 초안이 바뀌었습니다. 현재 내용입니다.",
        "そのメッセージのあとで下書きが変わりました。現在の内容です。";
    discarded(title): "Discarded: {title}", "버렸습니다: {title}", "破棄しました: {title}";
    scheduled_for(title, moment):
        "⏰ “{title}” will be published at {moment}. /schedule with another time moves it.",
        "⏰ “{title}” 글을 {moment}에 발행합니다. /schedule 과 다른 시각을 보내면 옮길 수 있습니다.",
        "⏰「{title}」を {moment} に公開します。/schedule で時刻を変更できます。";
    unscheduled(title):
        "“{title}” is no longer scheduled, and stays a draft.",
        "“{title}” 예약을 취소했습니다. 초안은 그대로 있습니다.",
        "「{title}」の予約を取り消しました。下書きは残っています。";
    time_has_passed(moment): "{moment} has already passed.", "{moment}: 이미 지난 시각입니다.", "{moment} はすでに過ぎています。";
    schedule_usage(zone):
        "Give a time in {zone}: /schedule 18:30, /schedule tomorrow 9:00, /schedule 2030-01-31 9:00 or /schedule in 2h.",
        "{zone} 기준 시각을 적어 주세요: /schedule 18:30, /schedule 내일 9:00, /schedule 2030-01-31 9:00, /schedule +2h",
        "{zone} の時刻を指定してください: /schedule 18:30、/schedule 明日 9:00、/schedule 2030-01-31 9:00、/schedule +2h";
    would_change(title): "Changes to “{title}”", "“{title}” 변경 내용", "「{title}」の変更内容";
    revision_hint():
        "Nothing has changed yet. Reply to this message to refine it.",
        "아직 아무것도 바뀌지 않았습니다. 더 고치려면 이 메시지에 답장하세요.",
        "まだ何も変更していません。さらに直すにはこのメッセージに返信してください。";
    revision_usage():
        "Reply with what to change, in text or voice, or with a .md file. A revision cannot add photos.",
        "바꿀 내용을 글이나 음성으로 답장하거나 .md 파일을 보내 주세요. 수정할 때 사진은 추가할 수 없습니다.",
        "変更内容を文章か音声で返信するか、.md ファイルを送ってください。修正で写真は追加できません。";
    send_it_back():
        "Edit the title, description, tags or text, and send the file back to replace the post.",
        "제목, 설명, 태그, 본문을 고쳐서 파일을 다시 보내면 글을 교체합니다.",
        "タイトル・説明・タグ・本文を編集してファイルを送り返すと、記事を置き換えます。";
    held():
        "🔒 Nothing has been committed, because the post holds:",
        "🔒 글에 다음 내용이 있어 아직 커밋하지 않았습니다:",
        "🔒 記事に次の内容があるため、まだコミットしていません:";
    leaked_own_secret():
        "one of this bot's own secrets, which is never published",
        "이 봇의 비밀 값 (절대 발행하지 않습니다)",
        "このボット自身の秘密情報（決して公開しません）";
    leaked_key(): "a private key", "개인 키", "秘密鍵";
    leaked_token(): "a token", "토큰", "トークン";
    leaked_password(): "a password", "비밀번호", "パスワード";
    leaked_email(): "an e-mail address", "이메일 주소", "メールアドレス";
    leaked_address(): "a public IP address", "공인 IP 주소", "グローバル IP アドレス";
    leaked_word(): "a private word", "가릴 단어", "伏せる語";
    holds_own_secret():
        "a file in this commit holds one of the bot's own secrets; remove it by hand and replace the secret",
        "이 커밋의 파일에 봇의 비밀 값이 있습니다. 직접 지우고 비밀 값을 교체하세요",
        "このコミットのファイルにボットの秘密情報があります。手で削除し、値を作り直してください";
    masks(words):
        "A post that holds one of these is stopped first: {words}",
        "다음 단어가 든 글은 먼저 확인을 받습니다: {words}",
        "次の語を含む記事は公開前に確認します: {words}";
    no_masks():
        "No private words. Add some with /mask word, another word",
        "가릴 단어가 없습니다. /mask 단어, 다른 단어 처럼 추가하세요.",
        "伏せる語はありません。/mask 語, 別の語 のように追加できます。";
    mask_limits(at_once, most):
        "A private word has 2 to 100 characters. Give up to {at_once} at a time, and {most} in all. Nothing was added.",
        "가릴 단어는 2~100자이며 한 번에 {at_once}개, 모두 {most}개까지입니다. 아무것도 추가하지 않았습니다.",
        "伏せる語は 2〜100 文字で、一度に {at_once} 個、合計 {most} 個までです。何も追加していません。";
}

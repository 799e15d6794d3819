//! The leak guard, and private words.

use super::Locale;
use crate::site::text::leaks::Kind;

impl Locale {
    pub(in crate::bot) fn leak(self, kind: Kind) -> String {
        match kind {
            Kind::OwnSecret => self.leaked_own_secret(),
            Kind::PrivateKey => self.leaked_key(),
            Kind::Token => self.leaked_token(),
            Kind::Password => self.leaked_password(),
            Kind::Email => self.leaked_email(),
            Kind::IpAddress => self.leaked_address(),
            Kind::Phone => self.leaked_phone(),
            Kind::Card => self.leaked_card(),
            Kind::IdNumber => self.leaked_id_number(),
            Kind::Word => self.leaked_word(),
        }
    }
}

phrases! {
    held():
        "🔒 Nothing has been committed, because the text holds:",
        "🔒 글에 다음 내용이 있어 아직 커밋하지 않았습니다:",
        "🔒 記事に次の内容があるため、まだコミットしていません:";
    held_until(moment):
        "🔒 The draft is set for {moment}, but goes out then only if you have decided on these:",
        "🔒 초안을 {moment}에 예약했지만, 다음 내용을 어떻게 할지 정해야 발행합니다:",
        "🔒 下書きは {moment} に予約しましたが、次の内容の扱いを決めるまで公開しません:";
    hold_hint():
        "You can also reply to this message to revise the text.",
        "이 메시지에 답장해서 글을 고칠 수도 있습니다.",
        "このメッセージに返信して文章を直すこともできます。";
    hold_hint_for_several():
        "Tap those that may stay, and then mask the rest. You can also reply to this message to revise the text.",
        "그대로 둘 항목을 누른 뒤 나머지를 가리세요. 이 메시지에 답장해서 글을 고칠 수도 있습니다.",
        "残すものを押してから、残りを伏せてください。このメッセージに返信して文章を直すこともできます。";
    more_findings(count):
        "And {count} more. Masking covers them too; otherwise I show them next.",
        "{count}개가 더 있습니다. 가리면 함께 가리고, 아니면 이어서 보여 드립니다.",
        "ほかに {count} 件あります。伏せる場合は一緒に伏せ、そうでなければ続けて表示します。";
    finding_is_kept(finding): "{finding} (stays)", "{finding} (그대로 둠)", "{finding}（残す）";
    shown_masked():
        "🔒 The new text holds something private, shown masked here. Apply asks about it first.",
        "🔒 새 내용에 공개하면 안 될 수 있는 값이 있어 가려서 보여 드립니다. 적용을 누르면 먼저 여쭙니다.",
        "🔒 新しい文章に非公開かもしれない値があるため、伏せて表示しています。適用の前に確認します。";
    masked_in_translation(languages):
        "🔒 The translator spelled out something private, which I masked in: {languages}",
        "🔒 번역문에 가려야 할 내용이 나와서 가렸습니다: {languages}",
        "🔒 訳文に伏せるべき内容が出たため、伏せました: {languages}";
    stand_in_is_private(stand_in):
        "“{stand_in}” holds a private word, so it cannot take one's place. Nothing was added.",
        "“{stand_in}”에 가릴 단어가 들어 있어 대신 쓸 수 없습니다. 아무것도 추가하지 않았습니다.",
        "「{stand_in}」には伏せる語が含まれるため、代わりには使えません。何も追加していません。";
    leaked_phone(): "a phone number", "전화번호", "電話番号";
    leaked_card(): "a card number", "카드 번호", "カード番号";
    leaked_id_number(): "an identity or account number", "신분증이나 계좌 번호", "身分証や口座の番号";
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
        "No private words. Add some with /mask word, another word = what to put in its place",
        "가릴 단어가 없습니다. /mask 단어, 다른 단어 = 대신 쓸 말 처럼 추가하세요.",
        "伏せる語はありません。/mask 語, 別の語 = 代わりの語 のように追加できます。";
    mask_limits(at_once, most):
        "A private word has 2 to 100 characters. Give up to {at_once} at a time, and {most} in all. Nothing was added.",
        "가릴 단어는 2~100자이며 한 번에 {at_once}개, 모두 {most}개까지입니다. 아무것도 추가하지 않았습니다.",
        "伏せる語は 2〜100 文字で、一度に {at_once} 個、合計 {most} 個までです。何も追加していません。";
}

//! Help, and the command menu.

use super::Locale;
use crate::bot::request::command::Command;

impl Locale {
    /// `None` for what the menu leaves out.
    pub(in crate::bot) fn command(self, command: &Command) -> Option<String> {
        Some(match command {
            Command::Post => self.about_post(),
            Command::TechPost => self.about_techpost(),
            Command::Write => self.about_write(),
            Command::Draft => self.about_draft(),
            Command::Drafts => self.about_drafts(),
            Command::Schedule => self.about_schedule(),
            Command::New => self.about_new(),
            Command::Notes => self.about_notes(),
            Command::Posts => self.about_posts(),
            Command::Delete => self.about_delete(),
            Command::Unpublish => self.about_unpublish(),
            Command::Translate => self.about_translate(),
            Command::Read => self.about_read(),
            Command::Feeds => self.about_feeds(),
            Command::Mask => self.about_mask(),
            Command::Unmask => self.about_unmask(),
            Command::Jobs => self.about_jobs(),
            Command::Cancel => self.about_cancel(),
            Command::Usage => self.about_usage(),
            Command::Help => self.about_help(),
            Command::Start | Command::Other(_) => return None,
        })
    }
}

phrases! {
    introduction():
        "Tell me what happened, in text, photos or voice. Then type /post, and our conversation becomes an article in every language of your blog, in one commit. Reply to a post's message to revise it.",
        "있었던 일을 글이나 사진, 음성으로 들려주세요. /post 를 입력하면 대화가 블로그의 모든 언어로 된 글이 되어 커밋 하나로 올라갑니다. 글을 고치려면 그 글의 메시지에 답장하세요.",
        "あったことを文章や写真、音声で聞かせてください。/post と入力すると、会話がブログのすべての言語の記事になり、1 つのコミットで公開されます。記事を直すには、その記事のメッセージに返信してください。";
    your_id(id): "Your Telegram id is {id}.", "텔레그램 ID: {id}", "あなたの Telegram ID は {id} です。";
    unknown_command(name):
        "There is no /{name}. /help lists the commands.",
        "/{name} 명령은 없습니다. /help 에서 명령을 확인하세요.",
        "/{name} というコマンドはありません。/help で一覧を見られます。";
    section_command(name): "publish the conversation in {name}", "대화를 {name} 섹션에 발행", "会話を {name} に公開";
    about_post(): "publish the conversation; a title may follow", "대화를 글로 발행 (제목 지정 가능)", "会話を記事として公開（タイトル指定可）";
    about_techpost(): "publish it as a technical article", "대화를 기술 글로 발행", "会話を技術記事として公開";
    about_write(): "publish your own Markdown, as text or a file", "직접 쓴 마크다운이나 파일을 발행", "自分で書いた Markdown やファイルを公開";
    about_draft(): "write the article, but keep it private", "글을 쓰되 초안으로 보관", "記事を書いて下書きに保存";
    about_drafts(): "list the drafts", "초안 목록", "下書きの一覧";
    about_schedule(): "publish a draft at a set time", "초안 발행 예약", "下書きの公開を予約";
    about_new(): "start a new conversation", "새 대화 시작", "新しい会話を始める";
    about_notes(): "collect messages without answers, or stop", "답변 없이 메모만 모으기 켜기/끄기", "返答なしでメモを集めるモードの切り替え";
    about_posts():
        "search your posts, to read, revise or remove one",
        "글 검색 (읽기, 수정, 삭제)",
        "記事を検索（閲覧・修正・削除）";
    about_delete(): "delete a post in every language", "모든 언어에서 글 삭제", "記事をすべての言語から削除";
    about_unpublish(): "take a post off the site, or put it back", "글을 비공개로 하거나 다시 발행", "記事の非公開と再公開";
    about_translate(): "fill in missing and outdated translations", "빠졌거나 오래된 번역 채우기", "足りない翻訳と古い翻訳を補う";
    about_read(): "draft a post from a link and your comment", "링크와 의견으로 초안 쓰기", "リンクとコメントから下書きを作る";
    about_feeds(): "show what is new in your feeds", "피드의 새 글 보기", "フィードの新着を見る";
    about_mask(): "add or list words that must stay private", "공개하면 안 되는 단어 추가, 보기", "公開してはいけない語の追加と一覧";
    about_unmask(): "remove a private word", "가릴 단어에서 빼기", "伏せる語から外す";
    about_jobs():
        "show what is under way or has failed",
        "진행 중이거나 실패한 작업 보기",
        "処理中・失敗した作業を見る";
    about_cancel(): "stop the post that is under way", "진행 중인 글 취소", "作成中の記事を中止";
    about_usage(): "show model calls, tokens and cost", "모델 호출, 토큰, 비용 보기", "モデルの呼び出し・トークン・費用を見る";
    about_help(): "explain the bot", "도움말", "ヘルプ";
    did_you_mean(typed, meant):
        "There is no /{typed}. Did you mean /{meant}? Nothing was done, and the message was not kept.",
        "/{typed} 명령은 없습니다. 혹시 /{meant} 인가요? 아무것도 실행하지 않았고, 메시지도 저장하지 않았습니다.",
        "/{typed} というコマンドはありません。/{meant} のことですか？ 何も実行せず、メッセージも保存していません。";
    kept_as_a_message(typed, meant):
        "/{typed} is no command, so I took this as a message. Did you mean /{meant}?",
        "/{typed} 명령은 없어서 일반 메시지로 받았습니다. 혹시 /{meant} 인가요?",
        "/{typed} はコマンドではないため、メッセージとして受け取りました。/{meant} のことですか？";
    sender_is_anonymous():
        "I cannot tell who you are while you post as the group. Turn off Remain anonymous in your admin rights.",
        "그룹 이름으로 보내면 누구인지 알 수 없습니다. 관리자 권한에서 익명 유지를 꺼 주세요.",
        "グループ名義の投稿では誰かわかりません。管理者権限の「匿名のままにする」をオフにしてください。";
    working_on_a_copy(clone, copy):
        "{clone} is left as it is. I am working on a copy of its last commit, in {copy}, which is removed when you leave.",
        "{clone} 폴더는 그대로 둡니다. 마지막 커밋의 사본({copy})에서 작업하며, 사본은 끝낼 때 지웁니다.",
        "{clone} は変更しません。最後のコミットのコピー（{copy}）で作業し、終了時に削除します。";
    made_a_starter(folder):
        "Made a starter blog in {folder}.",
        "{folder} 폴더에 예제 블로그를 만들었습니다.",
        "{folder} にサンプルのブログを作りました。";
    try_with_a_model():
        "Tell me something, then type /post.",
        "무엇이든 이야기한 뒤 /post 를 입력하세요.",
        "何か話してから /post と入力してください。";
    try_without_a_model():
        "No model is set, so messages are kept as notes. Type some, then /post.",
        "모델이 없어 메시지를 메모로 모읍니다. 몇 줄 적은 뒤 /post 를 입력하세요.",
        "モデルが未設定なので、メッセージはメモとして集めます。いくつか書いてから /post と入力してください。";
    try_keys():
        "A number picks a choice, /help lists the commands, and Ctrl-D ends.",
        "번호로 선택하고, /help 로 명령을 보고, Ctrl-D로 끝냅니다.",
        "番号で選択、/help でコマンド一覧、Ctrl-D で終了します。";
}

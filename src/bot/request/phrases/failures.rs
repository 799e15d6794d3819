//! What went wrong with a service, and the cure.

use super::Locale;
use crate::failure::{Cause, Failure, Service};

impl Locale {
    pub fn failure(self, failure: &Failure) -> String {
        let Failure {
            service,
            cause,
            detail,
        } = failure;
        let explained = match (cause, service) {
            (Cause::Unavailable | Cause::NoAnswer, _) => self.unavailable(service),
            (Cause::RateLimited(wait), _) => self.rate_limited(service, wait.as_secs().max(1)),
            (Cause::BadCredentials, Service::GitHub) => self.bad_github_token(),
            (Cause::BadCredentials, Service::Model) => self.bad_model_key(),
            (Cause::BadCredentials | Cause::NotFound, Service::Telegram) => {
                self.bad_telegram_token()
            }
            (Cause::NoAccess | Cause::NotFound, Service::GitHub) => self.no_repository_access(),
            (Cause::BadCredentials | Cause::NoAccess | Cause::NotFound, Service::Store) => {
                self.no_store_access()
            }
            (Cause::NotFound, Service::Model) => self.no_such_model(),
            (Cause::Moved, Service::GitHub) => self.repository_moved(),
            (Cause::ProtectedBranch, _) => self.protected_branch(),
            (Cause::EmptyRepository, _) => self.empty_repository(),
            (Cause::UncommittedEdits, _) => self.uncommitted_edits(),
            (Cause::BusyBranch, _) => self.busy_branch(),
            (Cause::UnknownBranch, _) => self.unknown_branch(),
            (Cause::DailyQuota, _) => self.daily_quota(),
            (Cause::OverBudget, _) => self.over_budget(),
            (Cause::CutOff, _) => self.cut_off(),
            (Cause::Filtered, _) => self.filtered(),
            (Cause::TooLarge, Service::Model) => self.context_too_small(),
            (Cause::NewerFormat, _) => self.newer_format(),
            (_, Service::File) => self.file_unusable(),
            (_, Service::Web) => self.page_unreadable(),
            (
                Cause::BadCredentials
                | Cause::NoAccess
                | Cause::NotFound
                | Cause::Moved
                | Cause::TooLarge
                | Cause::Rejected,
                _,
            ) => self.rejected(service),
        };
        if detail.is_empty() {
            explained
        } else {
            format!("{explained} ({detail})")
        }
    }
}

phrases! {
    unavailable(service): "{service} is not answering properly.", "{service} 서비스가 제대로 응답하지 않습니다.", "{service} が正しく応答しません。";
    rate_limited(service, seconds):
        "{service} has reached its rate limit and asks for a wait of {seconds} s.",
        "{service} 호출 한도에 걸려 {seconds}초를 기다려야 합니다.",
        "{service} のレート制限により {seconds} 秒待つ必要があります。";
    bad_github_token():
        "GitHub refused the token. Make a new one with write access to Contents, and set GITHUB_TOKEN.",
        "GitHub가 토큰을 거부했습니다. Contents 쓰기 권한이 있는 토큰을 새로 만들어 GITHUB_TOKEN에 설정하세요.",
        "GitHub がトークンを拒否しました。Contents の書き込み権限があるトークンを作り、GITHUB_TOKEN に設定してください。";
    bad_model_key():
        "The model server refused the key. Check MODEL_API_KEY.",
        "모델 서버가 키를 거부했습니다. MODEL_API_KEY를 확인하세요.",
        "モデルのサーバーがキーを拒否しました。MODEL_API_KEY を確認してください。";
    bad_telegram_token():
        "Telegram refused the token. Copy it again from @BotFather into TELEGRAM_BOT_TOKEN.",
        "텔레그램이 토큰을 거부했습니다. @BotFather에서 다시 복사해 TELEGRAM_BOT_TOKEN에 설정하세요.",
        "Telegram がトークンを拒否しました。@BotFather からコピーし直して TELEGRAM_BOT_TOKEN に設定してください。";
    no_repository_access():
        "GitHub gives no access to that repository or branch. Check BLOG_REPO and BLOG_BRANCH, and give the token write access to Contents.",
        "저장소나 브랜치에 접근할 수 없습니다. BLOG_REPO와 BLOG_BRANCH를 확인하고 토큰에 Contents 쓰기 권한을 주세요.",
        "リポジトリかブランチにアクセスできません。BLOG_REPO と BLOG_BRANCH を確認し、トークンに Contents の書き込み権限を付けてください。";
    no_store_access():
        "The table cannot be used. Check TABLE_NAME, the AWS region and the credentials.",
        "테이블을 쓸 수 없습니다. TABLE_NAME과 AWS 리전, 자격 증명을 확인하세요.",
        "テーブルを使えません。TABLE_NAME、AWS リージョン、認証情報を確認してください。";
    no_such_model():
        "The model server does not know that model or address. Check MODEL_API_URL and the model names.",
        "모델 서버에 그런 모델이나 주소가 없습니다. MODEL_API_URL과 모델 이름을 확인하세요.",
        "そのモデルか URL が見つかりません。MODEL_API_URL とモデル名を確認してください。";
    protected_branch():
        "The branch is protected. Let the token's user bypass its rules, or set BLOG_BRANCH to another branch.",
        "보호된 브랜치입니다. 토큰 사용자가 규칙을 우회하도록 허용하거나 BLOG_BRANCH를 다른 브랜치로 바꾸세요.",
        "ブランチが保護されています。トークンのユーザーにルールのバイパスを許可するか、BLOG_BRANCH を変更してください。";
    empty_repository():
        "The repository is empty. Push your site to it first.",
        "저장소가 비어 있습니다. 먼저 사이트를 푸시하세요.",
        "リポジトリが空です。先にサイトをプッシュしてください。";
    uncommitted_edits():
        "You have uncommitted edits in a file that this would change. Commit or stash them.",
        "바꿔야 할 파일에 커밋하지 않은 수정이 있습니다. 커밋하거나 stash 하세요.",
        "変更対象のファイルに未コミットの編集があります。コミットするか stash してください。";
    busy_branch():
        "A commit could be lost now: the branch is in the middle of a rebase or merge, or is checked out in another work tree. Finish that first.",
        "브랜치가 rebase나 merge 도중이거나 다른 작업 트리에 체크아웃되어 있어 지금 커밋하면 사라질 수 있습니다. 그 작업을 먼저 끝내세요.",
        "ブランチが rebase や merge の途中か、別の作業ツリーでチェックアウトされているため、今コミットすると失われるおそれがあります。先に終えてください。";
    unknown_branch():
        "I cannot tell which branch of the clone is the blog's. Set BLOG_BRANCH.",
        "클론의 어느 브랜치가 블로그인지 알 수 없습니다. BLOG_BRANCH를 설정하세요.",
        "クローンのどのブランチがブログか判断できません。BLOG_BRANCH を設定してください。";
    daily_quota():
        "The model's daily quota or credit is used up. Wait for it to reset, or choose another model.",
        "모델의 일일 할당량이나 크레딧을 다 썼습니다. 초기화를 기다리거나 다른 모델을 고르세요.",
        "モデルの 1 日の割り当てかクレジットを使い切りました。リセットを待つか、別のモデルを選んでください。";
    over_budget():
        "This would exceed the monthly token budget. Raise MODEL_MONTHLY_TOKENS, or wait for next month.",
        "월 토큰 예산을 넘게 됩니다. MODEL_MONTHLY_TOKENS를 올리거나 다음 달을 기다리세요.",
        "月間のトークン予算を超えます。MODEL_MONTHLY_TOKENS を増やすか、来月までお待ちください。";
    cut_off():
        "The model's text was cut off, so none of it was used. If it happens again, raise the output limit with MODEL_EXTRA_BODY.",
        "모델의 글이 중간에 끊겨 쓰지 않았습니다. 반복되면 MODEL_EXTRA_BODY로 출력 한도를 올리세요.",
        "モデルの文章が途中で切れたため使用していません。繰り返す場合は MODEL_EXTRA_BODY で出力上限を上げてください。";
    filtered():
        "The model's content filter stopped the text. Reword the conversation, or choose another model.",
        "모델의 콘텐츠 필터에 걸렸습니다. 표현을 바꾸거나 다른 모델을 고르세요.",
        "モデルのコンテンツフィルターに止められました。表現を変えるか、別のモデルを選んでください。";
    context_too_small():
        "The text does not fit the model's context, and I do not trim it. Give the model a larger context, or start again with /new.",
        "내용이 모델의 컨텍스트보다 길며, 임의로 자르지 않습니다. 컨텍스트를 늘리거나 /new 로 새로 시작하세요.",
        "内容がモデルのコンテキストに収まらず、勝手に削ることはしません。コンテキストを増やすか、/new でやり直してください。";
    newer_format():
        "The store was written by a newer oncepress. Upgrade this one.",
        "더 새로운 oncepress가 쓴 데이터입니다. 업그레이드하세요.",
        "新しい oncepress が書いたデータです。アップグレードしてください。";
    page_unreadable():
        "That page cannot be read. You can paste its text instead.",
        "그 페이지를 읽을 수 없습니다. 본문을 직접 붙여 넣어도 됩니다.",
        "そのページを読めません。本文を直接貼り付けることもできます。";
    file_unusable():
        "A file of this post is too large or cannot be read. Send the post again without it.",
        "이 글의 파일이 너무 크거나 읽을 수 없습니다. 그 파일을 빼고 다시 보내 주세요.",
        "この記事のファイルが大きすぎるか、読み取れません。そのファイルを除いて送り直してください。";
    rejected(service): "{service} refused the request.", "{service} 서비스가 요청을 거부했습니다.", "{service} がリクエストを拒否しました。";
    repository_moved():
        "The repository has moved. Set BLOG_REPO to its new name.",
        "저장소가 옮겨졌습니다. BLOG_REPO를 새 이름으로 바꾸세요.",
        "リポジトリが移動しています。BLOG_REPO を新しい名前にしてください。";
    token_expires(time, page):
        "🔑 My GitHub token expires on {time}, and then I cannot publish. Make a new one at {page} and set GITHUB_TOKEN to it.",
        "🔑 GitHub 토큰이 {time}에 만료되며, 그 뒤로는 글을 올릴 수 없습니다. {page} 에서 새로 만들어 GITHUB_TOKEN에 설정하세요.",
        "🔑 GitHub のトークンは {time} に期限が切れ、その後は公開できません。{page} で新しく作り、GITHUB_TOKEN に設定してください。";
}

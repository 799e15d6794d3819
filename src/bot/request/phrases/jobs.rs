//! Jobs and notices.

use super::Locale;
use crate::jobs::{JobState, NoticeState};

impl Locale {
    /// A label is stored in English, and a command is its own name in every language.
    pub(in crate::bot) fn job_name(self, label: &str) -> String {
        match label {
            "message" | "refusal" | "conflict" => self.a_message(),
            "edit" => self.an_edit(),
            "scheduled" => self.a_scheduled_post(),
            "build" => self.a_build_check(),
            "digest" => self.a_digest(),
            "preparing" => self.a_preparation(),
            "publish" | "mask" | "asis" | "newpost" => self.publish(),
            "delete" => self.delete(),
            "unpublish" => self.unpublish(),
            "republish" => self.publish_again(),
            "undo" => self.undo(),
            "translate" | "anyway" | "afresh" => self.translate(),
            _ if label.is_empty() || label.starts_with('/') => label.to_owned(),
            _ => self.a_tap(),
        }
    }

    pub(in crate::bot) fn job_state(self, state: JobState) -> String {
        match state {
            JobState::Queued => self.job_queued(),
            JobState::Running => self.job_running(),
            JobState::Waiting => self.job_waiting(),
            JobState::Failed => self.job_failed(),
            JobState::Done => self.job_done(),
            JobState::Cancelled => self.job_cancelled(),
        }
    }

    pub(in crate::bot) fn notice_state(self, state: NoticeState, attempts: u32) -> String {
        let state = match state {
            NoticeState::Queued => self.notice_queued(),
            NoticeState::Delivered => self.notice_delivered(),
            NoticeState::Failed => self.notice_failed(),
            NoticeState::Unknown => self.notice_unknown(),
            NoticeState::Seen => self.notice_seen(),
        };
        self.with_attempts(state, attempts)
    }
}

phrases! {
    job_queued(): "queued", "대기 중", "待機中";
    job_running(): "running", "실행 중", "実行中";
    job_waiting(): "waiting for its time", "예정 시각을 기다리는 중", "予定時刻を待機中";
    job_failed(): "failed", "실패", "失敗";
    job_done(): "done", "완료", "完了";
    job_cancelled(): "cancelled", "취소됨", "キャンセル済み";
    notice_queued(): "queued", "전송 대기", "送信待ち";
    notice_delivered(): "delivered", "전달됨", "配信済み";
    notice_failed(): "failed", "전송 실패", "送信失敗";
    notice_unknown():
        "sent, but Telegram did not confirm it (unknown)",
        "보냈지만 텔레그램의 확인을 받지 못함",
        "送信したが Telegram から確認なし";
    notice_seen(): "marked as seen", "확인함", "確認済み";
    with_attempts(state, attempts): "{state}, attempts: {attempts}", "{state}, 시도 {attempts}회", "{state}、試行 {attempts} 回";
    no_jobs():
        "Nothing is under way, and nothing has failed.",
        "진행 중이거나 실패한 작업이 없습니다.",
        "処理中の作業も、失敗した作業もありません。";
    queued_behind_post():
        "A post is under way. This runs after it, and the same post is never published twice.",
        "글을 처리하는 중입니다. 끝나면 이어서 실행하며, 같은 글을 두 번 발행하지는 않습니다.",
        "記事を処理中です。終わり次第実行します。同じ記事が二度公開されることはありません。";
    cancelled():
        "Cancelled. Finished text is in /drafts; otherwise the conversation is still open.",
        "취소했습니다. 완성된 글은 /drafts 에 있고, 없다면 대화가 그대로 열려 있습니다.",
        "キャンセルしました。書き終えた文章は /drafts にあり、なければ会話は開いたままです。";
    cancelled_unchecked():
        "Cancelled. I could not reach the repository to check whether the commit had already landed; /posts will show.",
        "취소했습니다. 저장소에 접근할 수 없어 커밋이 이미 올라갔는지는 확인하지 못했습니다. /posts 에서 확인하세요.",
        "キャンセルしました。リポジトリにアクセスできず、コミット済みかどうかは確認できていません。/posts で確認してください。";
    withdrawn_meanwhile():
        "That post was deleted or discarded while this request waited, so nothing was published.",
        "이 요청이 기다리는 동안 그 글을 삭제하거나 버렸으므로 발행하지 않았습니다.",
        "このリクエストの待機中にその記事が削除または破棄されたため、公開していません。";
    will_cancel(): "It will not run.", "실행하지 않겠습니다.", "実行しません。";
    too_late_to_cancel():
        "The commit is under way, so it is too late to cancel. You can undo it when it is done.",
        "이미 커밋하는 중이라 취소할 수 없습니다. 끝난 뒤에 되돌릴 수 있습니다.",
        "すでにコミット中のためキャンセルできません。完了後に元に戻せます。";
    nothing_to_do():
        "Nothing is waiting for that. /jobs shows what is under way.",
        "해당하는 작업이 없습니다. 진행 중인 작업은 /jobs 에서 볼 수 있습니다.",
        "対象の作業はありません。処理中のものは /jobs で確認できます。";
    marked_seen(): "Marked as seen.", "확인한 것으로 표시했습니다.", "確認済みにしました。";
    resent(state):
        "The message is now: {state}.",
        "메시지 상태: {state}.",
        "メッセージの状態: {state}。";
    stale_button(): "That button no longer works.", "더 이상 쓸 수 없는 버튼입니다.", "そのボタンはもう使えません。";
    conflict(update):
        "⚠️ Conflict: update {update} arrived again with other content. The first one stands, and the second was ignored. Send it again if it was yours.",
        "⚠️ 충돌: 업데이트 {update} 번이 다른 내용으로 다시 왔습니다. 처음 것만 처리했습니다. 직접 보낸 것이라면 다시 보내 주세요.",
        "⚠️ 競合: 更新 {update} が別の内容で再び届きました。最初のものだけを処理しています。ご自身のものなら送り直してください。";
    will_retry(): "I will try again by myself. Nothing is lost.", "잠시 뒤 자동으로 다시 시도합니다. 잃은 내용은 없습니다.", "しばらくして自動で再試行します。内容は失われていません。";
    work_is_kept():
        "Your text is kept. Retry goes on from where this stopped.",
        "글은 보관되어 있습니다. 다시 시도하면 멈춘 곳부터 이어집니다.",
        "文章は保存されています。再試行すると続きから再開します。";
    keeps_crashing():
        "This was interrupted too many times. The logs say why; the function may need more memory.",
        "작업이 너무 여러 번 중단되었습니다. 로그를 확인하세요. 함수의 메모리가 부족할 수 있습니다.",
        "処理が何度も中断されました。ログを確認してください。関数のメモリ不足かもしれません。";
    a_message(): "message", "메시지", "メッセージ";
    an_edit(): "edited message", "수정한 메시지", "編集したメッセージ";
    a_tap(): "button", "버튼", "ボタン";
    a_scheduled_post(): "scheduled post", "예약 발행", "予約公開";
    a_build_check(): "check of the site", "사이트 확인", "サイトの確認";
    a_digest(): "feed digest", "피드 모음", "フィードのまとめ";
    a_preparation(): "preparation", "사전 준비", "事前の準備";
    this_chat(): "this chat", "이 대화방", "このチャット";
    stopped_here(): "Stopped.", "중단되었습니다.", "中断しました。";
}

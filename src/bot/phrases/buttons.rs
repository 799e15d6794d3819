//! Button labels.

phrases! {
    apply(): "Apply", "적용", "適用";
    cancel(): "Cancel", "취소", "キャンセル";
    delete(): "Delete", "삭제", "削除";
    discard(): "Discard", "버리기", "破棄";
    draft_from_link(): "Draft a post from the link", "링크로 초안 쓰기", "リンクから下書きを作る";
    get_file(): "Get as .md", ".md 파일 받기", ".md で受け取る";
    keep_it(): "Keep it", "그대로 두기", "そのままにする";
    mark_seen(): "Mark as seen", "확인함", "確認済みにする";
    mask_and_publish(): "Mask and publish", "가리고 발행", "伏せて公開";
    not_now(): "Not now", "나중에", "あとで";
    open_link(): "Open", "열기", "開く";
    publish(): "Publish", "발행", "公開";
    publish_again(): "Publish again", "다시 발행", "再公開";
    publish_as_is(): "Publish as it is", "그대로 발행", "そのまま公開";
    resend(): "Resend", "다시 보내기", "再送";
    retry(): "Retry", "다시 시도", "再試行";
    retry_translation(): "Retry translation", "번역 다시 시도", "翻訳を再試行";
    show_draft(): "Show the draft", "초안 보기", "下書きを見る";
    translate(): "Translate", "번역", "翻訳";
    undo(): "Undo", "되돌리기", "元に戻す";
    unpublish(): "Unpublish", "비공개", "非公開";
    unschedule(): "Cancel the schedule", "예약 취소", "予約を取り消す";
}

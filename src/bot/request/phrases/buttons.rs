//! Button labels.

phrases! {
    add_photo(number): "Add photo {number}", "사진 {number} 넣기", "写真 {number} を追加";
    add_to_the_draft(): "Add the messages to the draft", "메시지를 초안에 반영", "メッセージを下書きに反映";
    apply(): "Apply", "적용", "適用";
    apply_as_is(): "Apply as it is", "그대로 적용", "そのまま適用";
    bring_back(): "Bring the notes back", "메모 다시 가져오기", "メモを呼び戻す";
    cancel(): "Cancel", "취소", "キャンセル";
    delete(): "🗑 Delete", "🗑 삭제", "🗑 削除";
    discard(): "Discard", "버리기", "破棄";
    draft_from_link(): "Draft a post from the link", "링크로 초안 쓰기", "リンクから下書きを作る";
    get_file(): "Get as .md", ".md 파일 받기", ".md で受け取る";
    keep(number): "Keep {number}", "{number} 그대로", "{number} を残す";
    keep_it(): "Keep it", "그대로 두기", "そのままにする";
    kept(number): "✓ {number}", "✓ {number}", "✓ {number}";
    leave(language): "Leave {language}", "{language} 그대로 두기", "{language} はそのまま";
    leave_as_is(): "Leave as it is", "그대로 두기", "そのままにする";
    mark_seen(): "Mark as seen", "확인함", "確認済みにする";
    mask(): "Mask", "가리기", "伏せる";
    mask_and_apply(): "Mask and apply", "가리고 적용", "伏せて適用";
    mask_and_publish(): "Mask and publish", "가리고 발행", "伏せて公開";
    new_post(): "New post from the messages", "메시지로 새 글 쓰기", "メッセージから新しい記事";
    not_now(): "Not now", "나중에", "あとで";
    open_link(): "Open", "열기", "開く";
    publish(): "Publish", "발행", "公開";
    publish_again(): "Publish again", "다시 발행", "再公開";
    publish_as_is(): "Publish as it is", "그대로 발행", "そのまま公開";
    publish_the_draft(): "Publish the draft", "초안 발행", "下書きを公開";
    resend(): "Resend", "다시 보내기", "再送";
    retry(): "Retry", "다시 시도", "再試行";
    retry_translation(): "Retry translation", "번역 다시 시도", "翻訳を再試行";
    review(title): "Review: {title}", "검토: {title}", "確認: {title}";
    show_draft(): "Show the draft", "초안 보기", "下書きを見る";
    translate(): "Translate", "번역", "翻訳";
    translate_afresh(language): "Translate {language} afresh", "{language} 새로 번역", "{language} を翻訳し直す";
    undo(): "↩️ Undo", "↩️ 되돌리기", "↩️ 元に戻す";
    unpublish(): "🙈 Unpublish", "🙈 비공개", "🙈 非公開";
    unschedule(): "Cancel the schedule", "예약 취소", "予約を取り消す";
    write_with(model): "Write with {model}", "{model} 모델로 쓰기", "{model} で書く";
    publish_what_is_ready(): "Publish what is ready", "준비된 언어만 올리기", "できた言語だけ公開";
}

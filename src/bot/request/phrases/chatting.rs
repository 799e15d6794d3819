//! The conversation, attachments, feeds and usage.

phrases! {
    noted(count): "Noted ({count}).", "메모했습니다 ({count}).", "メモしました（{count}）。";
    notes_on():
        "I will collect your messages without answering. /notes again brings the answers back.",
        "답하지 않고 메시지만 모읍니다. 다시 /notes 를 입력하면 대화로 돌아갑니다.",
        "返答せずにメッセージを集めます。もう一度 /notes で会話に戻ります。";
    notes_off(): "I will answer your messages again.", "다시 메시지에 답합니다.", "メッセージへの返答を再開します。";
    started_afresh(): "A new conversation has begun.", "새 대화를 시작합니다.", "新しい会話を始めます。";
    moved_on():
        "That message belongs to a conversation that has ended.",
        "그 메시지는 이미 끝난 대화에 속해 있습니다.",
        "そのメッセージは終了した会話のものです。";
    answer_cut_off(): "(The model's answer was cut off here.)", "(모델의 답변이 여기서 끊겼습니다.)", "（モデルの返答はここで途切れました。）";
    unsupported(kinds):
        "I cannot read this, so it was left out: {kinds}.",
        "읽을 수 없어서 뺐습니다: {kinds}.",
        "読み取れないため除きました: {kinds}。";
    message_too_large(limit):
        "That message is over {limit} KB, so I did not keep it. The conversation before it is unchanged.",
        "메시지가 {limit} KB를 넘어 저장하지 않았습니다. 이전 대화는 그대로 있습니다.",
        "メッセージが {limit} KB を超えたため保存していません。それまでの会話はそのままです。";
    conversation_full(messages, megabytes, photos):
        "A conversation holds {messages} messages, {megabytes} MB and {photos} photos, so I did not keep this one. Use /post or /new, then send it again.",
        "한 대화에는 메시지 {messages}개, {megabytes} MB, 사진 {photos}장까지 담을 수 있어 이 메시지는 저장하지 않았습니다. /post 나 /new 뒤에 다시 보내 주세요.",
        "1 つの会話はメッセージ {messages} 件、{megabytes} MB、写真 {photos} 枚までのため、これは保存していません。/post か /new のあとに送り直してください。";
    edit_changes_nothing():
        "That edit has no effect, since an edit never runs anything again. Send it as a new message, or reply to a post's message to revise the post.",
        "메시지를 수정해도 다시 실행하지 않으므로 반영되지 않았습니다. 새 메시지로 보내거나, 글을 고치려면 그 글의 메시지에 답장하세요.",
        "編集しても再実行はしないため、反映されていません。新しいメッセージで送るか、記事を直すならその記事のメッセージに返信してください。";
    edit_comes_too_late():
        "That message's conversation has ended, so the edit changes no draft or post. Reply to the draft's or the post's message to revise it.",
        "이미 끝난 대화의 메시지여서 수정해도 초안이나 글은 바뀌지 않습니다. 고치려면 초안이나 글의 메시지에 답장하세요.",
        "終了した会話のメッセージのため、編集しても下書きや記事は変わりません。直すには下書きか記事のメッセージに返信してください。";
    edited_post_is_gone():
        "That message's post has been deleted or discarded, so the edit has no effect. Send it as a new /write to publish it.",
        "그 메시지의 글은 삭제했거나 버려서 수정이 반영되지 않습니다. 발행하려면 /write 로 새로 보내세요.",
        "そのメッセージの記事は削除または破棄されたため、編集は反映されません。公開するには /write で送り直してください。";
    edit_clashes():
        "Those words have been changed since you sent them, so the edit has no effect. Reply to the draft's or the post's message to revise it.",
        "보낸 뒤에 그 부분이 바뀌어서 수정을 반영할 수 없습니다. 고치려면 초안이나 글의 메시지에 답장하세요.",
        "送信後にその部分が変更されたため、編集を反映できません。直すには下書きか記事のメッセージに返信してください。";
    only_words_are_revised():
        "An edit changes the title, description, tags and text. The other front matter stays as it was.",
        "수정으로는 제목, 설명, 태그, 본문만 바뀝니다. 다른 프런트매터 항목은 그대로입니다.",
        "編集で変わるのはタイトル・説明・タグ・本文です。ほかのフロントマターはそのままです。";
    notes_set_aside(count, days):
        "Notes set aside: {count}. They are kept for {days} days.",
        "메모 {count}개를 따로 두었습니다. {days}일 동안 보관합니다.",
        "メモ {count} 件をよけておきました。{days} 日間保管します。";
    notes_are_back(count, total):
        "Notes brought back: {count}. The conversation now has {total}.",
        "메모 {count}개를 가져왔습니다. 지금 대화에는 모두 {total}개가 있습니다.",
        "メモ {count} 件を戻しました。会話には合計 {total} 件あります。";
    notes_are_not_aside():
        "Those notes are no longer set aside: they were brought back, or have expired.",
        "따로 둔 메모가 없습니다. 이미 가져왔거나 보관 기간이 지났습니다.",
        "よけておいたメモはありません。すでに戻したか、保管期間を過ぎています。";
    notes_are_used():
        "Those messages have already gone into a draft or a post, or been set aside.",
        "그 메시지는 이미 초안이나 글에 쓰였거나 따로 두었습니다.",
        "そのメッセージはすでに下書きや記事に使われたか、よけてあります。";
    notes_do_not_fit():
        "Together with the open conversation they would be too many. Use /post or /new first.",
        "지금 대화와 합치면 한도를 넘습니다. 먼저 /post 나 /new 를 입력하세요.",
        "今の会話と合わせると上限を超えます。先に /post か /new を入力してください。";
    finish_the_post_first():
        "A post from some of these messages is unfinished. Retry or cancel it in /jobs first.",
        "이 메시지로 쓰던 글이 아직 끝나지 않았습니다. 먼저 /jobs 에서 다시 시도하거나 취소하세요.",
        "これらのメッセージから書いている記事が未完了です。先に /jobs で再試行かキャンセルをしてください。";
    file_too_large(name, limit):
        "{name} is over the limit ({limit}), so it was left out.",
        "{name}: 한도({limit})를 넘어 뺐습니다.",
        "{name} は上限（{limit}）を超えたため除きました。";
    not_utf8(name):
        "{name} is not UTF-8 text. Save it as UTF-8 and send it again.",
        "{name}: UTF-8 텍스트가 아닙니다. UTF-8로 저장해서 다시 보내 주세요.",
        "{name} は UTF-8 のテキストではありません。UTF-8 で保存して送り直してください。";
    unreadable_file(name, why): "I could not read {name}: {why}", "{name} 읽기 실패: {why}", "{name} を読めませんでした: {why}";
    no_speech(): "no speech was heard", "말소리가 들리지 않습니다", "音声を聞き取れませんでした";
    needs_model():
        "That needs a model. Set MODEL_API_KEY (Gemini), or MODEL_API_URL and MODEL_WRITER (any OpenAI-compatible server).",
        "모델이 필요합니다. MODEL_API_KEY(Gemini) 또는 MODEL_API_URL과 MODEL_WRITER(OpenAI 호환 서버)를 설정하세요.",
        "モデルが必要です。MODEL_API_KEY（Gemini）か、MODEL_API_URL と MODEL_WRITER（OpenAI 互換サーバー）を設定してください。";
    no_feeds():
        "No feeds yet. Add feeds = [\"https://…\"] to oncepress.toml.",
        "피드가 없습니다. oncepress.toml에 feeds = [\"https://…\"]를 추가하세요.",
        "フィードがありません。oncepress.toml に feeds = [\"https://…\"] を追加してください。";
    no_news(): "Nothing new in your feeds.", "피드에 새 글이 없습니다.", "フィードに新着はありません。";
    reply_to_draft():
        "Reply with your comment to draft a post.",
        "의견을 답장으로 보내면 초안을 씁니다.",
        "コメントを返信すると下書きを作ります。";
    read_usage():
        "Send /read with an address and your comment.",
        "/read 뒤에 주소와 의견을 적어 주세요.",
        "/read のあとに URL とコメントを書いてください。";
    source(): "Source", "출처", "出典";
    today(): "Today", "오늘", "今日";
    this_month(): "This month", "이번 달", "今月";
    no_usage(): "No model calls.", "모델 호출이 없습니다.", "モデルの呼び出しはありません。";
    model_usage(model, calls, input, output):
        "{model}: calls {calls}, tokens in {input}, out {output}",
        "{model}: 호출 {calls}회, 입력 {input} 토큰, 출력 {output} 토큰",
        "{model}: 呼び出し {calls} 回、入力 {input} トークン、出力 {output} トークン";
    budget_used(used, budget): "Budget: {used} of {budget} tokens used.", "예산: {budget} 토큰 중 {used} 사용.", "予算: {budget} トークン中 {used} を使用。";
    answer_abandoned():
        "The model is slow to answer, so I am going on with what you sent next. This message is kept.",
        "모델의 답이 늦어 다음 요청으로 넘어갑니다. 이 메시지는 보관됩니다.",
        "モデルの返答が遅いため、次の依頼に進みます。このメッセージは保存されています。";
}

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
        "Editing that message changes no post. Reply to the post's message to revise it, or send /write again.",
        "메시지를 수정해도 글은 바뀌지 않습니다. 글의 메시지에 답장해서 고치거나 /write 를 다시 보내세요.",
        "メッセージを編集しても記事は変わりません。記事のメッセージに返信して直すか、/write を送り直してください。";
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
}

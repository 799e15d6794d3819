//! Drafts, schedules and revisions.

phrases! {
    which_draft():
        "Nothing was published. Open the draft that you mean, and tap Publish.",
        "발행하지 않았습니다. 발행할 초안을 열고 발행을 누르세요.",
        "何も公開していません。公開したい下書きを開いて「公開」を押してください。";
    drafting(): "Writing a draft…", "초안을 쓰는 중…", "下書きを作成中…";
    revising(): "Revising…", "고치는 중…", "修正中…";
    draft_hint():
        "This draft is private. Reply to change it, or reply with /schedule and a time.",
        "아직 공개되지 않은 초안입니다. 고치려면 이 메시지에 답장하고, 예약하려면 /schedule 과 시각을 답장으로 보내세요.",
        "この下書きは非公開です。直すにはこのメッセージに返信を、予約するには /schedule と時刻を返信してください。";
    draft_or_new_post(title, count):
        "“{title}” is still a draft, and you have written more since (messages: {count}). What should I do?",
        "“{title}” 초안이 남아 있고, 그 뒤로 메시지 {count}개를 보내셨습니다. 어떻게 할까요?",
        "「{title}」が下書きのまま残っていて、その後のメッセージが {count} 件あります。どうしますか？";
    has_open_proposal():
        "A change to this draft has been proposed and not applied, so it is not in the text. /drafts has it.",
        "이 초안에 제안한 수정이 아직 적용되지 않아 본문에 들어 있지 않습니다. /drafts 에서 확인하세요.",
        "この下書きへの修正案は未適用のため、本文には入っていません。/drafts で確認できます。";
    messages_are_in_this_draft():
        "Your messages are in this draft, which has not been published.",
        "보낸 메시지는 이 초안에 담겼으며, 아직 발행하지 않았습니다.",
        "メッセージはこの下書きになっています。まだ公開していません。";
    is_a_draft_already():
        "That text is already a draft, which has been corrected or scheduled since. Nothing was published.",
        "그 글은 이미 초안으로 있고, 그 뒤에 고치거나 예약했습니다. 발행하지 않았습니다.",
        "その文章はすでに下書きにあり、その後に修正か予約がされています。公開はしていません。";
    may_be_cut_off():
        "Your message is as long as Telegram allows and no further part came, so check that the text is whole.",
        "메시지가 텔레그램 한도까지 찼는데 이어지는 부분이 오지 않았습니다. 글이 끝까지 들어 있는지 확인하세요.",
        "メッセージが Telegram の上限いっぱいで、続きが届いていません。最後まで入っているか確認してください。";
    later_version_is_kept():
        "That commit holds the version that you approved earlier. The later one is kept in /drafts.",
        "이 커밋에는 먼저 승인한 버전이 들어갔습니다. 나중 버전은 /drafts 에 보관했습니다.",
        "このコミットには先に承認された版が入っています。あとの版は /drafts に保存しました。";
    photos_left_out(numbers, total):
        "📷 Photos left out, which stay private: {numbers} (of {total}, in the order sent).",
        "📷 글에 넣지 않은 사진은 공개하지 않습니다: {numbers}번 (보낸 순서로 {total}장 중).",
        "📷 記事に入れなかった写真は公開しません: {numbers} 枚目（送った順で全 {total} 枚）。";
    too_many_photos(limit):
        "A post can be given at most {limit} photos, so nothing was changed.",
        "글 하나에 사진은 {limit}장까지여서 아무것도 바꾸지 않았습니다.",
        "1 つの記事の写真は {limit} 枚までのため、何も変更していません。";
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
        "⏰ “{title}” will be published at {moment}. Reply with /schedule and another time to move it.",
        "⏰ “{title}” 글을 {moment}에 발행합니다. /schedule 과 다른 시각으로 답장하면 옮길 수 있습니다.",
        "⏰「{title}」を {moment} に公開します。/schedule と別の時刻で返信すると変更できます。";
    overdue(moment):
        "This was due at {moment} and has not been published. /jobs shows whether it is still being tried.",
        "{moment}에 발행할 예정이었지만 아직 발행되지 않았습니다. 계속 시도 중인지는 /jobs 에서 확인하세요.",
        "{moment} に公開する予定でしたが、まだ公開されていません。再試行中かどうかは /jobs で確認できます。";
    not_scheduled(): "No time was set.", "예약하지 않았습니다.", "予約はしていません。";
    unscheduled(title):
        "“{title}” is no longer scheduled, and stays a draft.",
        "“{title}” 예약을 취소했습니다. 초안은 그대로 있습니다.",
        "「{title}」の予約を取り消しました。下書きは残っています。";
    time_has_passed(moment): "{moment} has already passed.", "{moment}: 이미 지난 시각입니다.", "{moment} はすでに過ぎています。";
    schedule_usage(zone):
        "Give a time in {zone}, or name a zone: /schedule 18:30, tomorrow 3pm, friday 9:00 UTC, 2030-01-31 9:00 or in 2h.",
        "{zone} 기준 시각을 적어 주세요. 시간대를 덧붙여도 됩니다: /schedule 18:30, 내일 오후 3시, 금요일 9시 UTC, 1월 31일 9시, 2시간 뒤",
        "{zone} の時刻を指定してください。タイムゾーンも付けられます: /schedule 18:30、明日の15時、金曜 9時 UTC、1月31日 9時、2時間後";
    would_change(title): "Changes to “{title}”", "“{title}” 변경 내용", "「{title}」の変更内容";
    revision_hint():
        "Nothing has changed yet. Reply to this message to refine it.",
        "아직 아무것도 바뀌지 않았습니다. 더 고치려면 이 메시지에 답장하세요.",
        "まだ何も変更していません。さらに直すにはこのメッセージに返信してください。";
    revision_usage():
        "Reply with what to change, in text or voice, with a photo to add, or with a .md file.",
        "바꿀 내용을 글이나 음성으로 답장하거나, 넣을 사진 또는 .md 파일을 보내 주세요.",
        "変更内容を文章か音声で返信するか、追加する写真や .md ファイルを送ってください。";
    no_difference():
        "That gave the same text as before, so nothing was changed. If something should change, say which words and how.",
        "이전과 같은 글이 나와서 아무것도 바꾸지 않았습니다. 고칠 곳이 있다면 어느 부분을 어떻게 바꿀지 알려 주세요.",
        "以前と同じ文章になったため、何も変更していません。直したい箇所があれば、どこをどう変えるか教えてください。";
    change_not_applied(): "The change was not made.", "수정을 반영하지 않았습니다.", "修正は反映していません。";
    preview_has_changed():
        "Nothing was committed, because the change is no longer just what that message showed.",
        "변경 내용이 앞서 보여 드린 것과 달라져 커밋하지 않았습니다.",
        "変更内容が先ほどの表示と異なるため、コミットしていません。";
    keeps_own_words(language):
        "{language}: the same change is made in the translation's own words.",
        "{language}: 번역문의 표현을 살려 같은 내용을 고칩니다.",
        "{language}: 訳文の言い回しを生かして同じ変更を加えます。";
    replaces_blocks(language):
        "⚠️ {language}: the lines above are translated again, and you may have worded them yourself.",
        "⚠️ {language}: 위 부분을 다시 번역합니다. 직접 다듬은 문장일 수 있습니다.",
        "⚠️ {language}: 上の部分を翻訳し直します。ご自身で直した文かもしれません。";
    translated_afresh(language):
        "⚠️ {language}: the whole text is translated afresh, and replaces what is there.",
        "⚠️ {language}: 전체를 새로 번역해 기존 글을 대체합니다.",
        "⚠️ {language}: 全体を翻訳し直し、今の文章を置き換えます。";
    will_leave(language):
        "{language}: left as it is, and outdated.",
        "{language}: 그대로 두며, 오래된 번역으로 남습니다.",
        "{language}: そのままにし、古い翻訳として残ります。";
    no_longer_matches(language):
        "❓ {language} no longer matches the source paragraph for paragraph, so I cannot place the change. Translate it afresh, or leave it? Apply leaves it.",
        "❓ {language} 번역은 원문과 문단이 맞지 않아 고칠 곳을 알 수 없습니다. 새로 번역할까요, 그대로 둘까요? 적용을 누르면 그대로 둡니다.",
        "❓ {language} は原文と段落が対応しないため、変更箇所を決められません。翻訳し直しますか、そのままにしますか？ 適用するとそのままになります。";
    could_not_translate(language):
        "⚠️ {language}: the change could not be translated, so it stays outdated.",
        "⚠️ {language}: 바뀐 부분을 번역하지 못해 오래된 번역으로 남습니다.",
        "⚠️ {language}: 変更を翻訳できなかったため、古い翻訳のまま残ります。";
    send_it_back():
        "Edit the text or its front matter, and send the file back. You will see the changes before they are made.",
        "본문이나 프런트매터를 고쳐서 파일을 다시 보내 주세요. 반영하기 전에 바뀔 내용을 보여 드립니다.",
        "本文やフロントマターを編集して送り返してください。反映する前に変更内容を表示します。";
    in_section(section): "Section: {section}", "섹션: {section}", "セクション: {section}";
    in_categories(categories):
        "Categories: {categories}",
        "카테고리: {categories}",
        "カテゴリー: {categories}";
    dated(date): "Date: {date}", "날짜: {date}", "日付: {date}";
    address_to_be(): "It will be at", "게시될 주소:", "公開先:";
    addresses_lost(addresses):
        "⚠️ This site cannot send readers on from the old address: {addresses}",
        "⚠️ 이 사이트에서는 예전 주소를 새 주소로 연결할 수 없습니다: {addresses}",
        "⚠️ このサイトでは元の URL から転送できません: {addresses}";
    reply_to_correct(language):
        "Reply to this message to correct the {language} text alone. Your wording stays through later revisions.",
        "이 메시지에 답장하면 {language} 번역만 고칩니다. 고친 표현은 나중에 원문을 수정해도 남습니다.",
        "このメッセージに返信すると {language} の訳だけを直せます。直した表現は、あとで原文を修正しても残ります。";
    no_translation_yet(language):
        "The model could not translate all of this draft into {language}. Try again in a moment.",
        "모델이 이 초안의 {language} 번역을 끝내지 못했습니다. 잠시 뒤에 다시 시도해 주세요.",
        "この下書きの {language} への翻訳を完了できませんでした。少し待ってからもう一度お試しください。";
    send_translation_back(language):
        "Edit it and send the file back to correct the {language} text alone.",
        "고쳐서 파일을 다시 보내면 {language} 번역만 바뀝니다.",
        "編集して送り返すと、{language} の訳だけが変わります。";
    keys_not_revised(keys):
        "⚠️ I cannot change these front-matter keys from the chat, so they stay as they are: {keys}",
        "⚠️ 다음 프런트매터 항목은 채팅에서 바꿀 수 없어 그대로 둡니다: {keys}",
        "⚠️ 次のフロントマターの項目はチャットから変更できないため、そのままです: {keys}";
    keys_follow_the_source(keys):
        "⚠️ In a translation I change only the title, description, tags and text, so these stay as they are: {keys}",
        "⚠️ 번역에서는 제목, 설명, 태그, 본문만 고칠 수 있어 다음 항목은 그대로 둡니다: {keys}",
        "⚠️ 訳文で直せるのはタイトル・説明・タグ・本文だけのため、次の項目はそのままです: {keys}";
    changes_no_file():
        "That would change none of the files, so nothing was done.",
        "바뀌는 파일이 없어 아무것도 하지 않았습니다.",
        "変更されるファイルがないため、何もしていません。";
}

//! What is wrong with a block's translation.

phrases! {
    use_it_anyway(): "Use it anyway", "그대로 쓰기", "このまま使う";
    kept_untranslated(blocks):
        "Left as in the original: {blocks}",
        "원문 그대로 둔 부분: {blocks}",
        "原文のままにした部分: {blocks}";
    worth_reading(blocks):
        "These translations may say less or more than the original, so they are worth a look: {blocks}",
        "다음 부분은 번역이 원문보다 내용이 적거나 많을 수 있으니 확인해 보세요: {blocks}",
        "次の部分は訳が原文より短すぎるか長すぎるかもしれないので、確認してください: {blocks}";
    flaw_missing(): "the model gave no translation of this.", "모델이 이 부분을 번역해 주지 않았습니다.", "モデルがこの部分を訳しませんでした。";
    flaw_shape():
        "the translation's headings, list or table differ from the original's.",
        "번역의 제목, 목록, 표 구조가 원문과 다릅니다.",
        "訳の見出し、リスト、表の構造が原文と違います。";
    flaw_code(code): "the translation lacks the code “{code}”.", "번역에 코드 “{code}” 부분이 없습니다.", "訳にコード「{code}」がありません。";
    flaw_links(): "the translation's links lead elsewhere.", "번역의 링크 주소가 원문과 다릅니다.", "訳のリンク先が原文と違います。";
    flaw_formula(): "the translation lacks a formula.", "번역에서 수식이 빠졌습니다.", "訳から数式が抜けています。";
    flaw_syntax():
        "the translation changed an address, a tag or a footnote mark.",
        "번역에서 주소, 태그, 각주 표시 중 하나가 바뀌었습니다.",
        "訳で URL、タグ、脚注記号のいずれかが変わっています。";
    flaw_figure(figure): "the translation changed or lost the number {figure}.", "번역에서 숫자 {figure} 값이 바뀌었거나 빠졌습니다.", "訳で数値 {figure} が変わったか抜けています。";
    flaw_repeated(): "the translation is that of another paragraph.", "다른 문단의 번역이 들어 있습니다.", "別の段落の訳になっています。";
    flaw_too_short(): "the translation seems to leave something out.", "번역에서 빠진 내용이 있는 것 같습니다.", "訳に抜けがあるようです。";
    flaw_too_long(): "the translation seems to add something.", "번역에 원문에 없는 내용이 있는 것 같습니다.", "訳に原文にない内容があるようです。";
    flaw_untranslated(): "the translation is not in that language.", "번역이 그 언어로 되어 있지 않습니다.", "訳がその言語になっていません。";
    posts_refused(titles, reason):
        "Skipped, because the model would not take them: {titles}. {reason}",
        "모델이 받지 않아 건너뛴 글: {titles}. {reason}",
        "モデルが受け付けなかったため、とばした記事：{titles}。{reason}";
}

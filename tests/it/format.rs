//! What an earlier release stored must keep working. A fixture is never edited: a new format adds another.

use crate::fakes::blog::TITLE;
use crate::world::{DAY, World, assert_has};
use jiff::Timestamp;
use oncepress::store::{Key, Record};

type Row = (String, String, Option<Timestamp>, String);

#[tokio::test]
async fn a_store_in_format_1_opens_whole() {
    let world = World::new().await;
    world.services().telegram.last_id = 900;
    for line in include_str!("format-1.jsonl").lines() {
        let (partition, sort, due, body): Row = serde_json::from_str(line).unwrap();
        let record = Record { key: Key::new(partition, sort), revision: "1".into(), body, due, expires: None };
        world.bot.gate.store.insert(record).await.unwrap();
    }
    assert_has(world.say("/drafts").await, &["Drafts: 2"]);
    assert_has(world.say("/usage").await, &["writer: calls 2"]);

    assert_has(world.say("/jobs").await, &["/write: failed", "scheduled: waiting", "message: queued", "unknown"]);

    world.tap("Retry").await;
    assert_has(world.say("/mask").await, &["비밀"]);
    world.wait(DAY).await;
    assert_has(world.asked("chat")[0].body.to_string(), &["열린 이야기", "아직 답하지 않은 말"]);
    assert_has(world.chat().join("\n"), &["✅ 손으로 쓴 글", &format!("✅ {TITLE}")]);
    assert_eq!(world.commits(), 2);
    assert!(world.asked("writer").is_empty());
}

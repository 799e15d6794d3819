//! The one model client against each provider's quirks.

use crate::fakes::blog;
use crate::fakes::door::Reply;
use crate::fakes::model::{Answer, TRANSCRIPT};
use crate::world::{World, assert_has};
use oncepress::failure::{Cause, Failure};
use oncepress::model::{Ending, Meter, Prompt, Role, Tally, Turn};
use serde_json::{Value, json};
use std::time::Duration;

async fn ask(reply: Reply, text: &str) -> Result<(String, Ending, Tally), Failure> {
    let world = World::new().await;
    world.model_does(move |_, _| Answer::Exactly(reply.clone()));
    let prompt = Prompt {
        role: Role::Chat,
        system: String::new(),
        turns: vec![Turn {
            text: text.into(),
            ..Turn::default()
        }],
        expected_tokens: 1,
    };
    let meter = Meter::default();
    let reply = world
        .bot
        .model
        .as_ref()
        .unwrap()
        .complete(&prompt, &meter, &mut |_| {})
        .await?;
    Ok((reply.text, reply.ending, meter.take()["chat"]))
}

fn stream(chunks: &[Value], separator: &str) -> Reply {
    Reply::events(
        chunks
            .iter()
            .map(|chunk| (Duration::ZERO, format!("data: {chunk}{separator}")))
            .collect(),
    )
}

fn delta(delta: Value, finish: Option<&str>, usage: Option<(u64, u64)>) -> Value {
    let usage =
        usage.map(|(input, output)| json!({ "prompt_tokens": input, "completion_tokens": output }));
    json!({ "choices": [{ "delta": delta, "finish_reason": finish }], "usage": usage })
}

async fn cause(reply: Reply) -> Cause {
    ask(reply, "hi").await.unwrap_err().cause
}

#[tokio::test]
async fn a_request_has_no_sampling_options_unless_configured() {
    let world = World::with(
        blog::vitepress(),
        &[("MODEL_EXTRA_BODY", r#"{"max_tokens":9}"#)],
    )
    .await;
    world.say("안녕").await;

    let body = world.asked("chat")[0].body.clone();
    assert_eq!(
        body.as_object().unwrap().keys().collect::<Vec<_>>(),
        [
            "model",
            "stream",
            "stream_options",
            "messages",
            "max_tokens"
        ]
    );
}

#[tokio::test]
async fn gemini_repeats_usage_wraps_errors_in_an_array_and_states_its_quota() {
    let chunks = [
        delta(json!({ "content": "a" }), None, Some((5, 1))),
        delta(json!({ "content": "b" }), Some("stop"), Some((5, 2))),
    ];
    assert_eq!(
        ask(stream(&chunks, "\r\n\r\n"), "hi").await.unwrap(),
        (
            "ab".into(),
            Ending::Complete,
            Tally {
                calls: 1,
                input: 5,
                output: 2
            }
        )
    );
    let blocked = Reply::ok(
        json!({ "choices": [{ "finish_reason": "content_filter: PROHIBITED_CONTENT" }] }),
    );
    assert_eq!(ask(blocked, "hi").await.unwrap().1, Ending::Filtered);

    let quota = |id| {
        Reply::json(
            429,
            json!([{ "error": { "details": [{ "violations": [{ "quotaId": id }] }, { "retryDelay": "34.5s" }] } }]),
        )
    };
    assert_eq!(
        cause(quota("RequestsPerMinute")).await,
        Cause::RateLimited(Duration::from_millis(34_500))
    );
    assert_eq!(
        cause(quota("GenerateRequestsPerDayPerProject")).await,
        Cause::DailyQuota
    );
    assert_eq!(
        cause(Reply::json(
            400,
            json!([{ "error": { "message": "API key not valid." } }])
        ))
        .await,
        Cause::BadCredentials
    );
}

#[tokio::test]
async fn openai_ends_with_empty_choices_and_can_fail_mid_stream() {
    let usage = json!({ "choices": [], "usage": { "prompt_tokens": 3, "completion_tokens": 4 } });
    let chunks = [delta(json!({ "content": "a" }), Some("stop"), None), usage];
    assert_eq!(
        ask(stream(&chunks, "\n\n"), "hi").await.unwrap().2.output,
        4
    );
    assert_eq!(
        cause(stream(
            &[
                chunks[0].clone(),
                json!({ "error": { "type": "server_error" } })
            ],
            "\n\n"
        ))
        .await,
        Cause::Unavailable
    );
    assert_eq!(
        cause(Reply::json(
            429,
            json!({ "error": { "code": "insufficient_quota" } })
        ))
        .await,
        Cause::DailyQuota
    );
}

#[tokio::test]
async fn anthropic_is_overloaded_with_529_and_states_its_wait_in_a_header() {
    assert_eq!(
        cause(Reply::json(
            529,
            json!({ "error": { "message": "Overloaded" } })
        ))
        .await,
        Cause::Unavailable
    );
    assert_eq!(
        cause(Reply::json(429, json!({})).header("retry-after", "7")).await,
        Cause::RateLimited(Duration::from_secs(7))
    );
}

#[tokio::test]
async fn ollama_thinks_in_its_own_field_and_cuts_a_long_prompt_silently() {
    let chunks = |read| {
        [
            delta(json!({ "reasoning": "hm", "content": "" }), None, None),
            delta(json!({ "content": "a" }), Some("stop"), Some((read, 1))),
        ]
    };
    assert_eq!(ask(stream(&chunks(10), "\n\n"), "hi").await.unwrap().0, "a");
    assert_eq!(
        ask(stream(&chunks(4096), "\n\n"), &"word ".repeat(9000))
            .await
            .unwrap_err()
            .cause,
        Cause::TooLarge
    );
}

#[tokio::test]
async fn llama_cpp_loads_with_503_and_may_leave_its_thinking_in_the_text() {
    assert_eq!(
        cause(Reply::json(
            503,
            json!({ "error": { "message": "Loading model" } })
        ))
        .await,
        Cause::Unavailable
    );
    let pieces = ["<th", "ink>hm</think>", "\n\na"]
        .map(|piece| delta(json!({ "content": piece }), None, None));
    let chunks = [
        &pieces[..],
        &[delta(json!({ "content": null }), Some("stop"), None)],
    ]
    .concat();
    assert_eq!(ask(stream(&chunks, "\n\n"), "hi").await.unwrap().0, "a");
}

#[tokio::test]
async fn voice_takes_geminis_own_route_or_the_transcription_endpoint() {
    for api in ["DOOR/model/v1beta/openai", "DOOR/model/v1"] {
        let world = World::with(blog::vitepress(), &[("MODEL_API_URL", api)]).await;
        let voice = world.services().telegram.upload("OggS");

        assert_has(
            world.send(json!({ "voice": voice })).await,
            &[&format!("🎙 {TRANSCRIPT}\n")],
        );
        assert_eq!(world.asked("chat")[0].last, TRANSCRIPT);
    }
}

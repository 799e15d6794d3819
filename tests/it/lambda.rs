//! The real `oncepress-lambda` binary, against the Runtime API.

use crate::fakes::blog::{self, NOTE};
use crate::fakes::door::{Door, Fault};
use crate::fakes::lambda::{Lambda, SECRET};
use crate::fakes::{github, model, table, telegram};
use crate::watch::{WatchedDoor, WatchedLambda};
use crate::world::{assert_has, assert_lacks};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::time::Duration;

const BINARY: &str = env!("CARGO_BIN_EXE_oncepress-lambda");

async fn deployed(settings: &[(&str, &str)]) -> (WatchedDoor, WatchedLambda) {
    let door = WatchedDoor::open(blog::vitepress()).await;
    let lambda = Lambda::new(&door, &[BINARY], settings).run_invocations(&door);
    (door, WatchedLambda(lambda))
}

fn message(door: &Door, text: &str) -> String {
    door.services()
        .telegram
        .message(jiff::Timestamp::now().as_second(), json!({ "text": text }))
        .to_string()
}

async fn until_result(door: &Door, lambda: &Lambda) {
    door.until(30, |services| services.telegram.tap("Delete").is_some())
        .await;
    lambda.settle().await;
}

#[tokio::test]
async fn the_webhook_makes_two_calls_and_an_idle_tick_one() {
    let door = WatchedDoor::open(blog::vitepress()).await;
    let lambda = WatchedLambda(Lambda::new(&door, &[BINARY], &[]));
    lambda.invoke(json!({ "task": "tick" })).await.unwrap();
    assert_eq!(
        lambda.post(&message(&door, "/post"), SECRET).await["statusCode"],
        200
    );

    assert_eq!(
        door.services().calls,
        ["dynamodb Query", "dynamodb PutItem", "lambda invoke"]
    );
}

#[tokio::test]
async fn a_wrong_secret_junk_and_a_worker_event_over_http_do_nothing() {
    let (door, lambda) = deployed(&[]).await;
    for secret in ["", "wrong", &SECRET[1..]] {
        assert_eq!(
            lambda.post(&message(&door, "/post"), secret).await["statusCode"],
            401
        );
    }
    let worker_event =
        json!({ "task": "work", "v": 1, "wake": { "chat": "5550001#77", "lane": "main" } })
            .to_string();
    for body in [
        "",
        "{",
        r#"{"message":{"date":1,"text":"a","from":{"id":77}}}"#,
        &worker_event,
    ] {
        assert_eq!(lambda.post(body, SECRET).await["statusCode"], 200);
    }
    assert!(door.services().calls.is_empty());
}

#[tokio::test]
async fn the_webhook_fails_closed_without_its_store() {
    let (door, lambda) = deployed(&[]).await;
    door.services().faults.stage(|_, _| Some(Fault::Deny));

    assert_eq!(
        lambda.post(&message(&door, "/post"), SECRET).await["statusCode"],
        503
    );
}

#[tokio::test]
async fn without_invoke_permission_the_job_runs_inline() {
    let (door, lambda) = deployed(&[]).await;
    door.services()
        .faults
        .stage(|call, _| call.starts_with("lambda").then_some(Fault::Deny));

    assert_eq!(
        lambda
            .post(&message(&door, "/write # 글\n\n본문이다."), SECRET)
            .await["statusCode"],
        200
    );
    assert_eq!(door.services().github.git.bot_commits().len(), 1);
}

#[tokio::test]
async fn a_worker_near_its_deadline_yields_to_the_tick_with_its_text_kept() {
    let (door, lambda) = deployed(&[]).await;
    *lambda.timeout.lock().unwrap() = Duration::from_secs(8);
    door.services().model.pace = |role| {
        (
            Duration::from_secs(if role == "translator" { 60 } else { 0 }),
            Duration::ZERO,
        )
    };
    for text in [NOTE, "/post"] {
        lambda.post(&message(&door, text), SECRET).await;
    }
    door.until(30, |services| {
        !services.model.asked("translator").is_empty()
    })
    .await;
    lambda.settle().await;
    assert_eq!(
        door.services()
            .calls
            .iter()
            .filter(|call| *call == "lambda invoke")
            .count(),
        2
    );

    door.services().model.pace = |_| Default::default();
    lambda.invoke(json!({ "task": "tick" })).await.unwrap();
    until_result(&door, &lambda).await;
    assert_eq!(door.services().model.asked("writer").len(), 1);
}

#[tokio::test]
async fn logs_follow_the_job_and_hold_no_secret_or_text() {
    let (door, lambda) = deployed(&[]).await;
    let mut seen = BTreeSet::new();
    door.services().faults.stage(move |call, _| {
        (["telegram", "github PATCH", "model translator", "dynamodb"]
            .iter()
            .any(|name| call.starts_with(name))
            && seen.insert(call.to_owned()))
        .then_some(Fault::LoseReply)
    });
    for text in ["/notes", NOTE, "/post"] {
        lambda.post(&message(&door, text), SECRET).await;
    }
    until_result(&door, &lambda).await;

    let lines: Vec<Value> = lambda
        .log()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let job = &lines
        .iter()
        .find(|line| line["message"] == "claimed" && line["label"] == "/post")
        .unwrap()["job"];
    let steps: BTreeSet<_> = lines
        .iter()
        .filter(|line| line["span"]["job"] == *job && line["ms"].is_u64())
        .filter_map(|line| line["step"].as_str())
        .collect();
    assert!(
        steps.is_superset(&["write", "translate", "commit"].into()),
        "{steps:?}"
    );
    assert_lacks(
        lambda.log(),
        &[telegram::TOKEN, github::TOKEN, model::KEY, SECRET, "배포"],
    );
}

#[tokio::test]
async fn the_policy_grants_exactly_the_calls_that_the_code_makes() {
    let (door, lambda) = deployed(&[]).await;
    for text in [NOTE, "/mask 비밀", "/posts", "/jobs", "/usage", "/post"] {
        lambda.post(&message(&door, text), SECRET).await;
    }
    until_result(&door, &lambda).await;
    lambda.invoke(json!({ "task": "tick" })).await.unwrap();

    let mut used = BTreeSet::from([("lambda:InvokeFunction".to_owned(), false)]);
    for (call, request) in &door.services().table_requests {
        let inner = request["TransactItems"]
            .as_array()
            .into_iter()
            .flatten()
            .flat_map(|item| item.as_object().unwrap().keys());
        let actions = inner.map(|kind| format!("{kind}Item")).chain(
            call.strip_prefix("dynamodb ")
                .filter(|name| !name.starts_with("Transact"))
                .map(str::to_owned),
        );
        used.extend(
            actions.map(|action| (format!("dynamodb:{action}"), request["IndexName"] == "due")),
        );
    }
    let statements =
        table::template()["Resources"]["BotRole"]["Properties"]["Policies"][0]["PolicyDocument"]["Statement"].take();
    let grants = statements.as_array().unwrap().iter().flat_map(|statement| {
        let is_index = statement["Resource"]
            .as_str()
            .unwrap()
            .ends_with("/index/due");
        statement["Action"]
            .as_array()
            .unwrap()
            .iter()
            .map(move |action| (action.as_str().unwrap().to_owned(), is_index))
    });
    assert_eq!(
        grants
            .filter(|(action, _)| !action.starts_with("logs:"))
            .collect::<BTreeSet<_>>(),
        used
    );
}

#[tokio::test]
async fn a_bad_setting_stops_start_up_by_name() {
    let (_door, lambda) = deployed(&[("BLOG_TIMEZONE", "Seoul")]).await;

    assert!(lambda.invoke(json!({ "task": "tick" })).await.is_err());
    assert_has(
        lambda.log(),
        &["BLOG_TIMEZONE is not valid. Give an IANA zone"],
    );
}

/// Sends one CloudFormation request, and returns the response that was put to its URL.
async fn cloudformation(
    door: &Door,
    lambda: &Lambda,
    kind: &str,
    id: Option<&Value>,
    (token, version): (&str, u32),
) -> Value {
    let (responses, mut received) = tokio::sync::mpsc::unbounded_channel();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    crate::fakes::door::serve(
        listener,
        axum::Router::new().fallback(async move |body: String| responses.send(body).unwrap()),
    );
    let properties = json!({ "Url": "https://bot.example.com/", "TelegramBotToken": token, "TelegramApiUrl": door.url, "Code": version });
    let request = json!({
        "RequestType": kind, "ResponseURL": url, "StackId": "s", "RequestId": "r", "LogicalResourceId": "Webhook",
        "PhysicalResourceId": id, "ResourceProperties": properties,
    });
    lambda.invoke(request).await.unwrap();
    serde_json::from_str(&received.recv().await.unwrap()).unwrap()
}

#[tokio::test]
async fn the_stack_registers_on_create_and_update_and_unregisters_on_delete() {
    let (door, lambda) = deployed(&[("ONCEPRESS_ROLE", "setup")]).await;
    let created = cloudformation(&door, &lambda, "Create", None, (telegram::TOKEN, 1)).await;
    let updated = cloudformation(
        &door,
        &lambda,
        "Update",
        Some(&created["PhysicalResourceId"]),
        (telegram::TOKEN, 2),
    )
    .await;
    cloudformation(
        &door,
        &lambda,
        "Delete",
        Some(&created["PhysicalResourceId"]),
        (telegram::TOKEN, 1),
    )
    .await;

    assert_eq!(
        (&created["Status"], &updated["Status"]),
        (&json!("SUCCESS"), &json!("SUCCESS"))
    );
    assert_eq!(door.services().telegram.webhook["secret_token"], SECRET);
    assert_eq!(door.services().telegram.menus.len(), 3);
    cloudformation(
        &door,
        &lambda,
        "Delete",
        Some(&updated["PhysicalResourceId"]),
        (telegram::TOKEN, 2),
    )
    .await;
    assert!(door.services().telegram.webhook["url"].is_null());
}

#[tokio::test]
async fn a_bad_token_fails_a_deploy_readably_but_never_a_rollback_or_a_delete() {
    let (door, lambda) = deployed(&[("ONCEPRESS_ROLE", "setup")]).await;
    let id = cloudformation(&door, &lambda, "Create", None, (telegram::TOKEN, 1)).await["PhysicalResourceId"].take();
    let refused = cloudformation(&door, &lambda, "Update", Some(&id), ("1:a-wrong-token", 1)).await;
    assert_eq!(
        (&refused["Status"], &refused["PhysicalResourceId"]),
        (&json!("FAILED"), &id)
    );
    assert_has(
        refused["Reason"].as_str().unwrap(),
        &["Telegram refused the token"],
    );

    door.services().faults.stage(|_, _| Some(Fault::Deny));
    for (kind, token) in [("Update", telegram::TOKEN), ("Delete", "junk")] {
        assert_eq!(
            cloudformation(&door, &lambda, kind, Some(&id), (token, 1)).await["Status"],
            "SUCCESS"
        );
    }
}

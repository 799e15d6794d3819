//! A real `sam deploy` against ministack on loopback. `.ci/deploy` starts that, builds the stack and runs this.

use crate::cli::Shell;
use crate::fakes::blog::{self, NOTE};
use crate::fakes::door::Door;
use crate::fakes::{github, model, telegram};
use crate::watch::WatchedDoor;
use crate::world::assert_has;
use serde_json::{Value, json};

fn emulator() -> String {
    let url = std::env::var("AWS_ENDPOINT_URL").expect("run .ci/deploy, which starts the emulator");
    assert!(
        url.starts_with("http://127.0.0.1:"),
        "this test runs only against an emulator on loopback"
    );
    url
}

async fn sam(arguments: &[&str]) -> Result<String, String> {
    let output = tokio::process::Command::new("sam")
        .args(arguments)
        .output()
        .await
        .unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() {
        Ok(printed)
    } else {
        Err(printed)
    }
}

async fn cloudformation(action: &str, stack: &str) -> String {
    let request = reqwest::Client::new()
        .post(emulator())
        .form(&[("Action", action), ("StackName", stack)]);
    request
        .send()
        .await
        .unwrap()
        .error_for_status()
        .unwrap()
        .text()
        .await
        .unwrap()
}

async fn deploy(door: &Door, stack: &str, token: &str, more: &str) -> Result<String, String> {
    let (url, github, key) = (&door.url, github::TOKEN, model::KEY);
    let parameters = format!(
        "TelegramBotToken={token} TelegramOwnerIds=77 TelegramApiUrl={url} GitHubToken={github} GitHubApiUrl={url} BlogRepo=owner/blog \
         ModelApiUrl={url}/model/v1 ModelApiKey={key} ModelWriter=writer ModelTranslator=translator ModelChat=chat {more}"
    );
    let template = std::env::var("BUILT_TEMPLATE").unwrap();
    let options = [
        "--resolve-s3",
        "--capabilities",
        "CAPABILITY_IAM",
        "--no-confirm-changeset",
    ];
    sam(&[
        &[
            "deploy",
            "--template-file",
            &template,
            "--stack-name",
            stack,
            "--parameter-overrides",
            &parameters,
        ],
        &options[..],
    ]
    .concat())
    .await
}

/// The registered address names a real AWS host, so only its first label is used, to find the function in the emulator.
async fn send(door: &Door, text: &str) {
    let (webhook, update) = {
        let telegram = &mut door.services().telegram;
        (
            telegram.webhook.clone(),
            telegram.message(jiff::Timestamp::now().as_second(), json!({ "text": text })),
        )
    };
    let registered = url::Url::parse(webhook["url"].as_str().unwrap()).unwrap();
    let url = format!(
        "{}/_aws/lambda-url/{}/",
        emulator(),
        registered.host_str().unwrap().split('.').next().unwrap()
    );
    let request = reqwest::Client::new().post(url).header(
        "x-telegram-bot-api-secret-token",
        webhook["secret_token"].as_str().unwrap(),
    );
    assert_eq!(request.json(&update).send().await.unwrap().status(), 200);
}

#[tokio::test]
#[ignore = "needs the AWS emulator: run .ci/deploy"]
async fn a_deployed_stack_publishes_keeps_its_data_pauses_and_cleans_up() {
    let door = WatchedDoor::open(blog::vitepress()).await;
    let aws = door
        .settings()
        .into_iter()
        .filter(|(name, _)| name.starts_with("AWS_"));
    let shell = Shell::new(
        aws.chain([("AWS_ENDPOINT_URL".into(), emulator())])
            .collect(),
    );
    assert_has(
        deploy(&door, "refused", "1:a-wrong-token", "")
            .await
            .unwrap_err(),
        &["ROLLBACK_COMPLETE"],
    );
    assert_has(
        cloudformation("DescribeStackEvents", "refused").await,
        &["Telegram refused the token"],
    );

    deploy(&door, "oncepress", telegram::TOKEN, "")
        .await
        .unwrap();
    send(&door, NOTE).await;
    send(&door, "/techpost").await;
    door.until(60, |services| services.telegram.tap("Delete").is_some())
        .await;
    assert!(
        door.services()
            .github
            .git
            .text(&format!("ja/{}", blog::NEW_POST))
            .is_some()
    );

    deploy(
        &door,
        "oncepress",
        telegram::TOKEN,
        "BlogTimezone=Asia/Seoul",
    )
    .await
    .unwrap();
    send(&door, "/techpost").await;
    door.until(60, |services| {
        services
            .telegram
            .shown
            .iter()
            .any(|text| text.contains("already published"))
    })
    .await;
    {
        let github = &mut door.services().github;
        github.builds.insert(github.git.head.clone(), "success");
    }
    door.until(150, |services| {
        services
            .telegram
            .shown
            .iter()
            .any(|text| text.contains("has been deployed"))
    })
    .await;

    assert_eq!(shell.run("doctor --stack oncepress", "").await.0, 0);
    assert_has(
        shell.run("jobs --stack oncepress", "").await.1,
        &["/techpost  done"],
    );
    let concurrency = async || {
        let reply = reqwest::get(format!(
            "{}/2019-09-30/functions/oncepress/concurrency",
            emulator()
        ))
        .await
        .unwrap();
        reply.json::<Value>().await.unwrap()["ReservedConcurrentExecutions"].as_i64()
    };
    assert_eq!(
        (shell.run("pause", "").await.0, concurrency().await),
        (0, Some(0))
    );
    door.services().telegram.pending.push(json!({}));
    assert_has(
        shell.run("resume --drop-pending", "").await.1,
        &[
            "Discarded 1 pending updates and 0 unstarted jobs",
            "Resumed",
        ],
    );
    assert_eq!(
        (concurrency().await, door.services().telegram.pending.len()),
        (None, 0)
    );

    // `sam delete` needs a field that the emulator leaves out.
    cloudformation("DeleteStack", "oncepress").await;
    door.until(60, |services| services.telegram.webhook["url"].is_null())
        .await;
    assert_eq!(door.services().github.git.bot_commits().len(), 1);
}

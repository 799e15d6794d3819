//! An embedded DynamoDB-compatible server, with the table that `template.yaml` declares.

use oncepress::store::DynamoDb;
use serde_json::{Value, json};

pub const NAME: &str = "oncepress";

pub fn template() -> Value {
    let text = include_str!("../../../template.yaml");
    let without_tags = regex::regex!(r"![A-Z]\w+ ").replace_all(text, "");
    serde_saphyr::from_str(&without_tags).unwrap()
}

/// Returns the server's address.
pub async fn start() -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(dynoxide::server::serve_on(
        listener,
        dynoxide::Database::memory().unwrap(),
    ));
    let mut table = json!({ "TableName": NAME });
    let declared = template()["Resources"]["Table"]["Properties"].take();
    for key in [
        "BillingMode",
        "AttributeDefinitions",
        "KeySchema",
        "GlobalSecondaryIndexes",
    ] {
        table[key] = declared[key].clone();
    }
    let (status, body) = forward(
        &url,
        "DynamoDB_20120810.CreateTable",
        table.to_string().into(),
    )
    .await;
    assert_eq!(status, 200, "{}", String::from_utf8_lossy(&body));
    url
}

pub async fn forward(url: &str, target: &str, body: Vec<u8>) -> (u16, Vec<u8>) {
    let signature = "AWS4-HMAC-SHA256 Credential=test/20300101/us-east-1/dynamodb/aws4_request, SignedHeaders=host, Signature=0";
    let request = reqwest::Client::builder()
        .no_proxy()
        .tls_built_in_root_certs(false)
        .build()
        .unwrap()
        .post(url);
    let request = request
        .header("x-amz-target", target)
        .header("content-type", "application/x-amz-json-1.0");
    let response = request
        .header("authorization", signature)
        .header("x-amz-date", "20300101T000000Z")
        .body(body)
        .send()
        .await
        .unwrap();
    let status = response.status().as_u16();
    (status, response.bytes().await.unwrap().into())
}

/// The real client, with dummy keys.
pub fn client(url: &str) -> DynamoDb {
    use aws_sdk_dynamodb::config::{BehaviorVersion, Credentials, Region, retry::RetryConfig};
    let config = aws_sdk_dynamodb::Config::builder()
        .behavior_version(BehaviorVersion::latest())
        .region(Region::new("us-east-1"))
        .credentials_provider(Credentials::new("test", "test", None, None, "test"))
        .retry_config(
            RetryConfig::standard().with_initial_backoff(std::time::Duration::from_millis(5)),
        )
        .http_client(aws_smithy_http_client::Builder::new().build_http())
        .endpoint_url(url);
    DynamoDb::new(
        aws_sdk_dynamodb::Client::from_conf(config.build()),
        NAME.into(),
    )
}

//! The leak guard. The credentials here are made up, and put together so that no scanner takes this file for a leak.

use crate::fakes::blog::{ARTICLE, NOTE};
use crate::fakes::model::{Answer, translate};
use crate::fakes::{github, telegram};
use crate::world::{World, assert_has, assert_lacks};
use oncepress::site::leaks::{Kind, Scanner};

const RANDOM: &str = "q7Lm2Zp9Vb4Rt6Yw1Kd8Hs3Jf5Gc0Na7Ue2X";

fn everything_github_got(world: &World) -> String {
    let git = &world.services().github.git;
    let blobs = git.blobs.values().map(|blob| String::from_utf8_lossy(blob).into_owned());
    blobs
        .chain(git.trees.values().flat_map(|tree| tree.keys().cloned()))
        .chain(git.commits.values().map(|commit| commit.message.clone()))
        .collect()
}

#[test]
fn credentials_and_addresses_are_found_and_their_stand_ins_pass() {
    let cases = [
        (format!("토큰은ghp_{RANDOM}이다"), Kind::Token),
        (format!("Authorization: Bearer {RANDOM}"), Kind::Token),
        (format!("-----BEGIN RSA {0}-----\n{RANDOM}\n-----END RSA {0}-----", "PRIVATE KEY"), Kind::PrivateKey),
        (format!("client-key-data: LS0tLS1CRUdJTi{RANDOM}"), Kind::PrivateKey),
        ("postgres://app:s3cr3t!@db.internal/x".into(), Kind::Password),
        ("password: \"k8$Lm2#pQ.z9!\"".into(), Kind::Password),
        ("DB_PASS=Summer2024!".into(), Kind::Password),
        ("비밀번호: Xk9.mP2vL8".into(), Kind::Password),
        ("<password>Xk9mP2vL8q</password>".into(), Kind::Password),
        ("curl -u admin:Xk9mP2vL8q http://localhost".into(), Kind::Password),
        ("mysql -u root -pXk9mP2vL8q".into(), Kind::Password),
        ("담당자는kim.cs@customer.co.kr입니다".into(), Kind::Email),
        ("from 52.78.10.4:22".into(), Kind::IpAddress),
        ("ec2-52-78-10-4.compute.amazonaws.com".into(), Kind::IpAddress),
        ("[2600:1f18:4a3::7]:443".into(), Kind::IpAddress),
    ];
    let scanner = Scanner::default();
    for (text, kind) in cases {
        let findings = scanner.scan(&text);
        assert_eq!(findings.iter().map(|finding| finding.kind).collect::<Vec<_>>(), [kind], "{text}");
        assert_eq!(scanner.scan(&scanner.mask(&text, &findings)), [], "{text}");
    }
}

#[test]
fn placeholders_documentation_addresses_and_code_pass() {
    let harmless = "me@example.com git@github.com icon@2x.png root@server.local 192.168.0.1 10.0.0.0/8 203.0.113.9 8.8.8.8 2001:db8::1 \
        Chrome/120.0.0.0 v1.22.3.4 ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx https://user:${PASSWORD}@host redis://:<password>@host \
        postgres://postgres:postgres@localhost token = base64UrlEncode(x) secretName: tls-cert-2024 x = W@x.transpose() \
        api_key = os.environ.get(\"K1\") password: process.env.DB_PASSWORD2 task-runner-for-the-big-build 12:30:45";

    assert_eq!(Scanner::default().scan(harmless), []);
}

#[tokio::test]
async fn a_private_word_is_masked_before_translation_in_the_text_title_and_file_name() {
    let world = World::new().await;
    world.say("/mask 한빛 상사, Acme Corp").await;
    world.say(NOTE).await;
    world.model_writes(
        &ARTICLE.replace("title: 가끔", "title: 한빛상사의").replace("지난주부터", "한빛 상사와 acme-corp 에서"),
    );

    assert_has(world.say("/post").await, &["Nothing has been committed", "a private word 한빛…"]);
    assert_eq!(world.buttons(), ["Mask and publish", "Publish as it is", "Discard"]);
    assert_has(world.crash_during(world.tap("Mask and publish")).await, &["✅ MASKED-1의"]);
    assert_lacks(everything_github_got(&world), &["한빛", "acme", &translate("한빛", "ja")]);
    assert_lacks(world.asked("translator").iter().map(|ask| ask.body.to_string()).collect::<String>(), &["한빛"]);
    assert_has(world.file("ja/blog/masked-1의-멈추는-배포.md"), &["MASKED-2", "MASKED-3"]);
}

#[tokio::test]
async fn a_translation_that_spells_out_a_private_word_is_masked_too() {
    let world = World::new().await;
    world.say("/mask acme").await;
    world.model_does(|ask, text| Answer::whole(text.replace(&translate("애크미", &ask.language), "Acme")));
    world.say("/write # 고객\n\n애크미에서 연락이 왔고 오래 이야기를 나누었다.").await;

    assert_lacks(everything_github_got(&world), &["Acme"]);
    assert_eq!(world.new_files().len(), 3);
}

#[tokio::test]
async fn the_owner_may_publish_as_it_is_or_discard() {
    let world = World::new().await;
    assert_lacks(world.say(&format!("/write # 키\n\n```sh\nexport T=ghp_{RANDOM}\n```")).await, &[RANDOM]);
    world.tap("Discard").await;
    world.say("/write # 연락처\n\n메일은 me@mysite.dev 이다.").await;
    world.tap("Publish as it is").await;

    assert_has(world.file("en/blog/연락처.md"), &["me@mysite.dev"]);
    assert_lacks(everything_github_got(&world), &[RANDOM]);
}

#[tokio::test]
async fn the_bots_own_secrets_reach_nothing_and_are_never_publishable() {
    let world = World::new().await;
    world.say(&format!("토큰이 {} 인데 안 돼", telegram::TOKEN)).await;
    world.send_file("a.md", format!("# 설정\n\n`{}` 를 넣었다.", github::TOKEN), "/write").await;
    assert_eq!(world.buttons(), ["Mask and publish", "Discard"]);
    world.tap("Mask").await;

    let stored: String = world.bot.gate.store.scan("").await.unwrap().into_iter().map(|record| record.body).collect();
    let asked: String = world.services().model.asked.iter().map(|ask| ask.body.to_string()).collect();
    assert_lacks(
        everything_github_got(&world) + &stored + &asked + &world.chat().concat(),
        &[telegram::TOKEN, github::TOKEN],
    );
    assert_eq!(world.commits(), 1);
}

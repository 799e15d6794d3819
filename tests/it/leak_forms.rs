//! What the leak guard takes for a secret. Every value is made up, and `§` stands where it goes.

use oncepress::site::text::leaks::{Kind, PrivateWord, Scanner};

const RANDOM: &str = "q7Lm2Zp9Vb4Rt6Yw1Kd8Hs3Jf5Gc0Na7Ue2X";
const HEX: &str = "9f3c1a7be2d4468bb05e7d21c6a9f0e3";
const CHOSEN: &str = "Haneul!2024";

fn masked(scanner: &Scanner, text: &str) -> String {
    scanner.masker(&scanner.scan(text), text).mask(text)
}

#[track_caller]
fn assert_caught(kind: Kind, value: &str, frames: &[&str]) {
    let scanner = Scanner::new(Vec::new());
    for frame in frames {
        let text = frame.replace('§', value);
        let findings: Vec<_> = scanner
            .scan(&text)
            .into_iter()
            .map(|finding| (finding.kind, finding.value))
            .collect();
        assert_eq!(findings, [(kind, value.to_owned())], "{text}");
        assert_eq!(scanner.scan(&masked(&scanner, &text)), [], "{text}");
    }
}

#[test]
fn tokens_are_known_by_their_shape_their_name_or_their_randomness() {
    assert_caught(
        Kind::Token,
        &format!("ghp_{RANDOM}"),
        &["토큰은§이다", "https://§@github.com/a/b"],
    );
    assert_caught(
        Kind::Token,
        RANDOM,
        &[
            "§",
            "Authorization: Bearer §",
            "Cookie: theme=dark; sid=§; a=b",
            "new Client('§')",
        ],
    );
    let frames = [
        "DD_API_KEY=§",
        "{\"appKey\": \"§\"}",
        "/v1/maps?key=§&q=1",
        "REST API 키는 § 입니다",
        "<add key=\"ApiKey\" value=\"§\"/>",
    ];
    assert_caught(Kind::Token, HEX, &frames);
    assert_caught(Kind::Token, HEX, &["$ echo $API_TOKEN\n§\n"]);
    assert_caught(Kind::Token, &format!("abc_{HEX}"), &["§"]);
    assert_caught(Kind::Token, "purple-otter-eats-rice", &["JWT_SECRET=§"]);
    assert_caught(
        Kind::PrivateKey,
        &format!(
            "-----BEGIN RSA {0}-----\n{RANDOM}\n-----END RSA {0}-----",
            "PRIVATE KEY"
        ),
        &["§"],
    );
    assert_caught(
        Kind::PrivateKey,
        &format!("LS0tLS1CRUdJTi{RANDOM}"),
        &["client-key-data: §"],
    );
}

#[test]
fn passwords_are_found_in_settings_code_and_commands() {
    let frames = [
        "DB_PASS=§",
        "password: \"§\"",
        "<password>§</password>",
        "Server=db;Pwd=§;Encrypt=true",
        "- name: DB_PASSWORD\n  value: §",
        "password: str = '§'",
        "ds.setPassword(\"§\");",
        "smtp.login(user, '§')",
        "mysqli_connect('db', 'kim', '§', 'shop');",
        "jwt.sign(claims, '§', { expiresIn: '1h' })",
        "requirepass §",
        "postgres://app:§@db.internal/x",
        "curl -u admin:§ http://localhost",
        "mysql -u root -p§ shop",
        "sshpass -p '§' ssh web",
        "CREATE USER app IDENTIFIED BY '§';",
        "echo 'deploy:§' | chpasswd",
        "| user | password |\n|---|---|\n| kim | § |",
    ];
    assert_caught(Kind::Password, CHOSEN, &frames);
    assert_caught(Kind::Password, "CorrectHorseBattery", &["DB_PASSWORD=§"]);
    assert_caught(
        Kind::Password,
        "aGFuZXVsMjAyNCE=",
        &["data:\n  password: §"],
    );
    assert_caught(Kind::Password, "amber.canal.violin", &["BACKUP_PASSWORD=§"]);
}

#[test]
fn passwords_are_found_in_three_languages_of_prose() {
    let frames = [
        "The password is §.",
        "I logged in as admin with § and it worked.",
        "We used § as the password.",
        "비밀번호는 §입니다.",
        "비번을 §로 바꿨다.",
        "パスワードは「§」です。",
        "パスワード：§",
    ];
    assert_caught(Kind::Password, CHOSEN, &frames);
    assert_caught(
        Kind::Password,
        "sunflower",
        &[
            "The wifi password is §.",
            "비밀번호는 §이다",
            "パスワードは§です",
        ],
    );
    assert_caught(
        Kind::Password,
        "4829",
        &[
            "현관 비밀번호는 §입니다",
            "暗証番号は§です",
            "비번 § 치고 들어간다",
        ],
    );
    assert_caught(
        Kind::Password,
        "quiet lantern river",
        &["The passphrase is \"§\"."],
    );
}

#[test]
fn people_and_machines_are_found_by_their_numbers_and_addresses() {
    for phone in [
        "010-2947-5831",
        "01029475831",
        "+82 10 2947 5831",
        "02-794-5831",
        "090-2947-5831",
        "(415) 867-5831",
    ] {
        assert_caught(Kind::Phone, phone, &["번호는 §입니다", "(§)"]);
    }
    assert_caught(Kind::Card, "4539 1488 0343 6467", &["§로 결제했다"]);
    assert_caught(Kind::IdNumber, "850712-1934628", &["§"]);
    assert_caught(Kind::IdNumber, "4829 1305 7746", &["マイナンバーは§です"]);
    assert_caught(Kind::IdNumber, "110-482-913057", &["신한은행 §"]);
    assert_caught(Kind::Email, "kim.cs@customer.co.kr", &["담당자는§입니다"]);
    assert_caught(Kind::IpAddress, "52.78.10.4", &["from §:22", "tcp/§"]);
    assert_caught(
        Kind::IpAddress,
        "52-78-10-4",
        &["ec2-§.compute.amazonaws.com"],
    );
    assert_caught(Kind::IpAddress, "2600:1f18:4a3::7", &["[§]:443"]);
}

#[test]
fn hashes_ids_placeholders_versions_and_talk_about_secrets_pass() {
    let harmless = [
        "me@example.com git@github.com icon@2x.png root@nas.lan x = W@x.transpose()",
        "192.168.0.1 10.0.0.0/8 203.0.113.9 8.8.8.8 2001:db8::1 Chrome/120.0.0.0 v1.22.13.14 PostgreSQL 9.6.2.1",
        "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx https://user:${PASSWORD}@host redis://:<password>@host",
        "postgres://postgres:postgres@localhost/app",
        "token = base64UrlEncode(x)\napi_key = os.environ.get(\"K1\")\npassword: process.env.DB_PASSWORD2",
        "secretName: tls-cert-2024\nPASSWORD_FILE=/run/secrets/db\npassword: string;\nself.password = password",
        "Access denied for user 'root' (using password: YES)",
        "The password is hashed with Argon2id, and the old password was wrong.",
        "비밀번호는 bcrypt로 해시하고 SHA-256 은 쓰지 않는다. パスワードは8文字以上です。",
        "commit §hex, request id: §random, https://docs.example.com/d/§random/edit",
        "\"integrity\": \"sha512-§random==\", ssh-ed25519 AAAAC3Nz§random",
        "gpg --recv-keys §hex, passphrase for key '/home/kim/.ssh/id_ed25519'",
        "4242 4242 4242 4242, 2027-01-02 12:30:45, 1798905600000, 978-89-6626-303-4",
    ];
    for text in harmless {
        let text = text.replace("§hex", HEX).replace("§random", RANDOM);
        assert_eq!(Scanner::new(Vec::new()).scan(&text), [], "{text}");
    }
}

#[test]
fn masking_reaches_every_occurrence_and_spelling() {
    let cases = [
        (
            "DB_PASSWORD=p@ss&W0rd9 `p@ss&W0rd9` p%40ss%26W0rd9 p@ss&amp;W0rd9 cEBzcyZXMHJkOQ==",
            "DB_PASSWORD=¤ `¤` ¤ ¤ ¤",
            "MASKED-PASSWORD-1",
        ),
        (
            "52.78.10.4, ip-52-78-10-4, Kim@Corp.co.kr kim%40corp.co.kr",
            "203.0.113.1, ip-203.0.113.1, ¤ ¤",
            "user1@example.com",
        ),
        (
            "한빛몰은 /%ED%95%9C%EB%B9%9B%EB%AA%B0 한빛몰으로",
            "¤는 /¤ ¤로",
            "A사",
        ),
        (
            "Acme Corp, ＡＣＭＥ ＣＯＲＰ, acme+corp, acme.corp, acme_corp",
            "¤, ¤, ¤, ¤, ¤",
            "X",
        ),
        (
            "X and Acme Corp at https://admin.acme-corp.co.kr/acme-corp",
            "X and ¤ at https://admin.example.com/¤",
            "Y",
        ),
    ];
    let word = |word: &str, stand_in: Option<&str>| PrivateWord {
        word: word.into(),
        stand_in: stand_in.map(Into::into),
    };
    let scanner = Scanner::new(vec![word("한빛몰", Some("A사")), word("acme corp", None)]);
    for (text, expected, stand_in) in cases {
        assert_eq!(masked(&scanner, text), expected.replace('¤', stand_in));
    }
}

//! From starting the process to its first 200, over TLS, beside Node.js.

use crate::deployment::{LAMBDA_BINARY, peak_megabytes};
use crate::fakes::door::Door;
use crate::fakes::lambda::{Lambda, SECRET};
use crate::tls;
use serde_json::json;
use std::path::Path;
use std::time::Instant;

const STARTS: usize = 21;

pub async fn run() {
    let bundle = bundle_baseline();
    let door = Door::open(Default::default()).await;
    let certificates = tempfile::tempdir().unwrap();
    let over_tls = tls::settings(&door.url, certificates.path()).await;
    let over_tls: Vec<_> = over_tls
        .iter()
        .map(|(name, value)| (*name, value.as_str()))
        .collect();
    let contenders = [
        ("oncepress", vec![LAMBDA_BINARY]),
        ("Node.js", vec!["node", &bundle]),
    ];
    let mut samples = [Vec::new(), Vec::new()];
    for _ in 0..STARTS {
        for ((_, command), samples) in contenders.iter().zip(&mut samples) {
            let lambda = Lambda::new(&door, command, &over_tls);
            let acknowledge = async || {
                let update = door
                    .services()
                    .telegram
                    .message(1, json!({ "text": "/post" }))
                    .to_string();
                let started = Instant::now();
                assert_eq!(lambda.post(&update, SECRET).await["statusCode"], 200);
                started.elapsed().as_secs_f64() * 1000.0
            };
            let cold = acknowledge().await;
            let warm = acknowledge().await;
            let calls = std::mem::take(&mut door.services().calls).len() as f64 / 2.0;
            samples.push([
                cold,
                warm,
                peak_megabytes(lambda.idle_processes()[0]),
                calls,
            ]);
        }
    }
    println!(
        "\n| Webhook, median of {STARTS} | Cold ms | Warm ms | Peak MB | Calls |\n|---|--:|--:|--:|--:|"
    );
    let medians = samples.map(|samples| {
        [0, 1, 2, 3].map(|column| median(samples.iter().map(|sample| sample[column]).collect()))
    });
    for ((name, _), [cold, warm, memory, calls]) in contenders.iter().zip(medians) {
        println!("| {name} | {cold:.1} | {warm:.1} | {memory:.1} | {calls} |");
    }
    let [cold, warm, memory] = [0, 1, 2].map(|column| medians[1][column] / medians[0][column]);
    println!("| Ratio | {cold:.1} | {warm:.1} | {memory:.1} | |");
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn bundle_baseline() -> String {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("node-baseline");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(
        folder.join("package.json"),
        include_str!("../node/package.json"),
    )
    .unwrap();
    std::fs::write(folder.join("front.ts"), include_str!("../node/front.ts")).unwrap();
    for command in [
        "npm install --silent",
        "npx esbuild front.ts --bundle --minify --platform=node --log-level=error --outfile=front.cjs",
    ] {
        let words: Vec<_> = command.split(' ').collect();
        assert!(
            std::process::Command::new(words[0])
                .args(&words[1..])
                .current_dir(&folder)
                .status()
                .expect("Node.js is needed")
                .success()
        );
    }
    folder.join("front.cjs").display().to_string()
}

//! TLS in front of the stand-ins, so that a cold start loads roots and shakes hands as it does on AWS.

use std::path::Path;
use std::sync::Arc;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

const SYSTEM_ROOTS: &str = "/etc/ssl/certs/ca-certificates.crt";
const NEW_CERTIFICATE: &str = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=benchmark -keyout key.pem -out own.pem \
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";

/// The settings that send both AWS calls to `door` over TLS, each to a host of its own.
pub async fn settings(door: &str, folder: &Path) -> Vec<(&'static str, String)> {
    let made = std::process::Command::new("openssl")
        .args(NEW_CERTIFICATE.split_whitespace())
        .current_dir(folder)
        .output()
        .expect("openssl is needed");
    assert!(made.status.success());
    let (own, roots) = (folder.join("own.pem"), folder.join("roots.pem"));
    let both = [Path::new(SYSTEM_ROOTS), &own].map(|file| std::fs::read(file).unwrap());
    std::fs::write(&roots, both.concat()).unwrap();

    let certificate = CertificateDer::from_pem_file(&own).unwrap();
    let key = PrivateKeyDer::from_pem_file(folder.join("key.pem")).unwrap();
    #[allow(deprecated, reason = "it is the provider that the function uses")]
    let provider = tokio_rustls::rustls::crypto::ring::default_provider();
    let config = ServerConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![certificate], key)
        .unwrap();
    let acceptor = TlsAcceptor::from(Arc::new(config));
    let mut settings = vec![
        ("SSL_CERT_FILE", roots.display().to_string()),
        ("NODE_EXTRA_CA_CERTS", own.display().to_string()),
    ];
    for name in ["AWS_ENDPOINT_URL_DYNAMODB", "AWS_ENDPOINT_URL_LAMBDA"] {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        settings.push((name, format!("https://{}", listener.local_addr().unwrap())));
        let door = door.trim_start_matches("http://").to_owned();
        tokio::spawn(forward(listener, acceptor.clone(), door));
    }
    settings
}

async fn forward(listener: TcpListener, acceptor: TlsAcceptor, door: String) {
    while let Ok((caller, _)) = listener.accept().await {
        let (acceptor, door) = (acceptor.clone(), door.clone());
        tokio::spawn(async move {
            let mut inside = TcpStream::connect(door).await?;
            inside.set_nodelay(true)?;
            caller.set_nodelay(true)?;
            let mut outside = acceptor.accept(caller).await?;
            tokio::io::copy_bidirectional(&mut outside, &mut inside).await
        });
    }
}

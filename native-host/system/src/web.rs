//! The host's own HTTP client, for downloads and remote rankers. A browser's traffic never uses it.

use std::sync::Arc;
use std::time::Duration;

use ureq::config::ConfigBuilder;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

const PATIENCE: Duration = Duration::from_secs(30);

/// A client that trusts the system's certificates, and takes its proxy from the environment.
pub fn client() -> ConfigBuilder<AgentScope> {
    // It lacks post-quantum key exchange. The provider that has it is a large C library to build.
    #[allow(deprecated)]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(cryptography);
    ureq::Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("waybill/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .timeout_connect(Some(PATIENCE))
}

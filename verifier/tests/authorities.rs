//! Timestamps by `openssl ts`, with each kind of key and signature.

#![allow(clippy::unwrap_used)]

use std::process::Command;

use waybill_verifier::time::{Roots, Token};

const P256: &str = "ec -pkeyopt ec_paramgen_curve:P-256";
const P384: &str = "ec -pkeyopt ec_paramgen_curve:P-384";
const PSS: &str = "-sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:digest";

/// A root, and a reply from an authority that it certified with `flags`.
fn stamp(root_key: &str, flags: &str, key: &str, digest: &str) -> (Roots, Vec<u8>) {
    let script = format!(
        "set -e; echo 01 > serial
        printf '[req]\\ndistinguished_name=dn\\n[dn]\\n[tsa]\\ndefault_tsa=t\\n[t]\\nserial=serial
            signer_digest={digest}\\ndefault_policy=1.2.3.4\\ndigests=sha256\\n' > conf
        new() {{ name=$1; shift; openssl req -config conf -x509 -nodes -days 2 -subj /CN=$name \
            -keyout $name.key -out $name.pem -newkey \"$@\"; }}
        new root {root_key} -addext basicConstraints=critical,CA:TRUE
        new tsa {key} {flags} -CA root.pem -CAkey root.key -addext extendedKeyUsage=critical,timeStamping
        openssl ts -query -data conf -sha256 -cert -out query
        openssl ts -reply -config conf -queryfile query -signer tsa.pem -inkey tsa.key -out reply"
    );
    let folder = tempfile::tempdir().unwrap();
    let ran = Command::new("sh").args(["-c", &script]).current_dir(&folder).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    let read = |name| std::fs::read(folder.path().join(name)).unwrap();
    (Roots::parse(&read("root.pem")).unwrap(), read("reply"))
}

fn check(reply: &[u8], roots: &Roots) -> Result<(), String> {
    Token::parse(reply).unwrap().check(roots)
}

#[test]
fn each_algorithm_takes_its_own_signature_and_no_other() {
    for (root_key, flags, key, digest) in [
        (P256, "-sha256", P384, "sha384"),
        (P384, "-sha256", P256, "sha384"),
        ("rsa:4096", "-sha512", P384, "sha512"),
        (P384, "-sha512", P256, "sha512"),
        ("ed25519", "", "rsa:2048", "sha256"),
        ("rsa:4096", "-sha384", "rsa:2048", "sha512"),
        ("rsa:2048", &format!("-sha256 {PSS}"), P256, "sha256"),
        ("rsa:2048", &format!("-sha384 {PSS}"), P256, "sha256"),
        ("rsa:2048", &format!("-sha512 {PSS}"), P256, "sha256"),
    ] {
        let (roots, mut reply) = stamp(root_key, flags, key, digest);
        assert_eq!(check(&reply, &roots), Ok(()), "{root_key} {flags} {key} {digest}");
        // A root of the same name and kind, with another key.
        let (namesake, _) = stamp(root_key, flags, P256, "sha256");
        assert!(check(&reply, &namesake).unwrap_err().contains("InvalidSignatureForPublicKey"));
        *reply.last_mut().unwrap() ^= 1;
        assert!(check(&reply, &roots).unwrap_err().contains("no signature"));
    }
}

#[test]
fn a_short_rsa_key_vouches_for_nothing() {
    for (root_key, key) in [("rsa:1024", P256), (P256, "rsa:1024")] {
        let (roots, reply) = stamp(root_key, "", key, "sha256");
        assert!(check(&reply, &roots).is_err());
    }
}

#[test]
fn another_certificate_for_the_signers_key_is_refused() {
    let (roots, mut reply) = stamp(P256, "", P256, "sha256");
    // The subject's name, which is the first place that has it.
    let name = reply.windows(5).position(|bytes| bytes == b"\x0c\x03tsa").unwrap();
    reply[name + 2] = b'T';
    assert!(check(&reply, &roots).unwrap_err().contains("signing-certificate attribute"));
}

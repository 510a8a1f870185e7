//! SSHSIG signatures, and the files that say whose are trusted.

use base64::prelude::*;
use ssh_key::private::Ed25519Keypair;
use ssh_key::{LineEnding, PrivateKey};
use waybill_system::keys::SigningKey;
use waybill_system::text_file::text_of;
use waybill_verifier::signature::{Namespace, Signer, check};
use waybill_verifier::trust::Trust;

use super::{Dice, Target, text};

const MESSAGE: &str = "{\"format\": 1}\n";
/// Each keeps a key from being trusted for bundles, whatever else its line has.
const CONDITIONS: &[&str] = &[
    "namespaces=\"git\"",
    "namespaces=\"*,!waybill-bundle\"",
    "namespaces=\"waybill-bundle\",valid-before=\"20200101\"",
    "valid-after=\"20990101\",namespaces=\"*\"",
    "cert-authority",
];

pub fn target() -> Target {
    let (key, stranger) = (key(1), key(2).signer());
    let (signer, armoured) = (key.signer(), key.sign(Namespace::Seal, MESSAGE.as_bytes()).unwrap());
    let expected = ["signature: ok", "signature: Mismatch", "signers: trusted", "signers: none"];
    Target::new(2000, &expected, move |dice| match dice.below(2) {
        0 => format!("signature: {}", forged(dice, &armoured, &signer)),
        _ => format!("signers: {}", listed(dice, &signer, &stranger)),
    })
}

/// The same key on every run.
pub fn key(seed: u8) -> SigningKey {
    let (key, file) =
        (Ed25519Keypair::from_seed(&[seed; 32]), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, PrivateKey::from(key).to_openssh(LineEnding::LF).unwrap()).unwrap();
    SigningKey::kept_at(file.path()).unwrap()
}

/// Changes an armoured signature, mostly under its armour.
pub fn mutated(dice: &Dice, armoured: &str) -> String {
    let encoded: String = armoured.lines().filter(|line| !line.starts_with('-')).collect();
    match BASE64_STANDARD.decode(encoded) {
        Ok(blob) if blob.len() > 10 && !dice.one_in(4) => {
            let (magic, fields) = blob.split_at(10);
            let encoded = BASE64_STANDARD.encode([magic, &mutated_fields(dice, fields)].concat());
            let lines: Vec<_> =
                encoded.as_bytes().chunks(70).map(String::from_utf8_lossy).collect();
            format!(
                "-----BEGIN SSH SIGNATURE-----\n{}\n-----END SSH SIGNATURE-----\n",
                lines.join("\n")
            )
        }
        _ => text::mutated(dice, armoured),
    }
}

/// SSH's strings each have their length before them, and may hold more strings.
fn mutated_fields(dice: &Dice, bytes: &[u8]) -> Vec<u8> {
    let (mut fields, mut rest) = (Vec::new(), bytes);
    while let Some((length, after)) = rest.split_first_chunk()
        && let Some((field, after)) = after.split_at_checked(u32::from_be_bytes(*length) as usize)
    {
        fields.push(field.to_vec());
        rest = after;
    }
    if fields.is_empty() || !rest.is_empty() || dice.one_in(6) {
        let names = [
            "sha256",
            "ssh-rsa",
            "sk-ssh-ed25519@openssh.com",
            "ecdsa-sha2-nistp256",
            "waybill-bundle",
        ];
        let mut bytes = if dice.one_in(6) { dice.pick(&names).as_bytes() } else { bytes }.to_vec();
        (usize::from(dice.one_in(6))..dice.few(3))
            .for_each(|_| text::mutate_bytes(dice, &mut bytes));
        return bytes;
    }
    let at = dice.below(fields.len());
    match dice.below(8) {
        0 => dice.rearrange(&mut fields),
        _ => fields[at] = mutated_fields(dice, &fields[at]),
    }
    fields
        .iter()
        .flat_map(|field| [&(field.len() as u32).to_be_bytes()[..], field].concat())
        .collect()
}

/// However it is respelt, a signature is good for one signer, one purpose and one message.
fn forged(dice: &Dice, armoured: &str, signer: &Signer) -> String {
    let armoured = (0..dice.few(3)).fold(armoured.to_owned(), |it, _| mutated(dice, &it));
    let checked =
        |namespace, message: &str| check(namespace, message.as_bytes(), armoured.as_bytes());
    let other = text::mutated(dice, MESSAGE);
    assert!(other == MESSAGE || checked(Namespace::Seal, &other).is_err());
    assert!(checked(Namespace::Bundle, MESSAGE).is_err());
    match checked(Namespace::Seal, MESSAGE) {
        Ok(found) => {
            assert!(found == *signer && found.fingerprint() == signer.fingerprint());
            "ok".into()
        }
        Err(error) => format!("{error:?}"),
    }
}

/// A key is trusted only if it is written out on a line that sets no condition.
fn listed(dice: &Dice, signer: &Signer, stranger: &Signer) -> &'static str {
    let starts = ["", "me ", "me namespaces=\"git,waybill-bundle\" ", "me namespaces=\"*\" "];
    let changed = text::mutated(dice, &format!("{}{signer}", dice.pick(&starts)));
    let barred = match dice.below(3) {
        0 => format!("{} {stranger}", dice.pick(&["#", "# me", "@revoked"])),
        _ => format!("me {} {stranger}", dice.pick(CONDITIONS)),
    };
    let file = [changed, barred].join(dice.pick(&["\n", "\r\n", " \n", "\n\n"]));
    let mut bytes: Vec<u8> = match dice.below(4) {
        0 => format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        1 => format!("\u{feff}{file}").into(),
        _ => file.clone().into(),
    };
    bytes.truncate(bytes.len() - dice.below(2));
    let Ok(trust) = Trust::given(&text_of(&bytes)) else { return "none" };
    assert!(!trust.includes(stranger), "{file:?}");
    if !trust.includes(signer) {
        return "another";
    }
    assert!(file.contains(signer.to_string().split(' ').nth(1).unwrap()), "{file:?}");
    "trusted"
}

//! A response encrypted for its verifier: a compact JWE with ECDH-ES and AES-GCM (RFC 7518).

use base64::prelude::*;
use ring::aead::{AES_128_GCM, AES_256_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
use ring::agreement::{ECDH_P256, EphemeralPrivateKey, UnparsedPublicKey, agree_ephemeral};
use ring::rand::SystemRandom;
use serde_json::json;
use waybill_shared::credential::PublicKey;
use waybill_shared::digest::Sha256;
use waybill_shared::openid::{Cipher, Encryption};
use waybill_system::random;

pub fn encrypt(text: String, to: &Encryption) -> Option<String> {
    let (name, algorithm) = match to.cipher {
        Cipher::A128Gcm => ("A128GCM", &AES_128_GCM),
        Cipher::A256Gcm => ("A256GCM", &AES_256_GCM),
    };
    let own = EphemeralPrivateKey::generate(&ECDH_P256, &SystemRandom::new()).ok()?;
    let public = PublicKey::from_point(own.compute_public_key().ok()?.as_ref())?;
    let mut header = json!({ "alg": "ECDH-ES", "enc": name, "epk": public.to_jwk() });
    if let Some(kid) = &to.kid {
        header["kid"] = kid.as_str().into();
    }
    let header = BASE64_URL_SAFE_NO_PAD.encode(header.to_string());
    let theirs = UnparsedPublicKey::new(&ECDH_P256, to.key.parse::<PublicKey>().ok()?.to_point());
    // One round of the Concat KDF, with no information on either party.
    let (number, length) = (|value: usize| (value as u32).to_be_bytes(), algorithm.key_len());
    let derive = |secret: &[u8]| {
        Sha256::of_parts(&[
            &number(1),
            secret,
            &number(name.len()),
            name.as_bytes(),
            &number(0),
            &number(0),
            &number(8 * length),
        ])
    };
    let key = LessSafeKey::new(
        UnboundKey::new(algorithm, &agree_ephemeral(own, &theirs, derive).ok()?.0[..length])
            .ok()?,
    );
    let (nonce, mut bytes) = (random::bytes(), text.into_bytes());
    let tag = key
        .seal_in_place_separate_tag(
            Nonce::assume_unique_for_key(nonce),
            Aad::from(&header),
            &mut bytes,
        )
        .ok()?;
    let [nonce, bytes, tag] =
        [&nonce[..], &bytes, tag.as_ref()].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part));
    Some(format!("{header}..{nonce}.{bytes}.{tag}"))
}

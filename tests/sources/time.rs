//! The log of seals, and timestamps from `openssl ts` as the authority.

use std::fs;

use super::*;

const TIMESTAMP: &str = "time/seal.tsr";
const RSA: &str = "rsa:2048";
const P256: &str = "ec -pkeyopt ec_paramgen_curve:P-256";

fn checked(user: &User, path: &str, root: &str, exit: i32) -> Value {
    user.run(&["verify", path, "--tsa-root", root, "--json"]).exits(exit).json()
}

#[test]
fn a_timestamp_is_checked_against_a_root_and_otherwise_called_unchecked() {
    for (key, digest) in
        [(RSA, "sha512"), (P256, "sha256"), ("ec -pkeyopt ec_paramgen_curve:P-384", "sha512")]
    {
        let Sample { user, run, .. } = &Sample::new();
        let url = authority(user, "tsa", key, digest);
        authority(user, "stranger", P256, "sha256");
        assert_eq!(
            codes(&checked(user, "full.zip", "tsa/root.pem", 1)["problems"]),
            ["timestamp_untrusted"]
        );
        user.run(&["export", run, "--tsa", &url, "-o", "full.zip"]).exits(0).says("Timestamped");

        assert_eq!(verdict(user, "full.zip", 0)["timestamp"]["checked"], false);
        user.run(&["verify", "full.zip"]).exits(0).says("unchecked");
        assert_eq!(checked(user, "full.zip", "tsa/root.pem", 0)["timestamp"]["checked"], true);
        let wrong = checked(user, "full.zip", "stranger/root.pem", 1);
        assert_eq!(codes(&wrong["problems"]), ["timestamp_untrusted"]);
        assert_eq!([&wrong["timestamp"]["checked"], &wrong["intact"]], [false, true]);
        user.run(&["verify", "full.zip", "--tsa-root", "sender.pub"]).exits(2).says("certificate");

        assert!(unpacked(user, "full.zip").read("report.html").contains("seal existed by"));
        let by_openssl = "openssl ts -verify -data bag/data/seal.json -in bag/time/seal.tsr -CAfile tsa/root.pem";
        shell(user, by_openssl).exits(0).says("Verification: OK");
    }
}

#[test]
fn a_timestamp_that_cannot_be_checked_later_is_said_to_be_so_at_once() {
    let Sample { user, run, .. } = &Sample::new();
    let url = authority(user, "tsa", "ec -pkeyopt ec_paramgen_curve:secp256k1", "sha256");
    user.run(&["export", run, "--tsa", &url, "-o", "full.zip"])
        .exits(0)
        .says("`verify --tsa-root` will fail");
}

#[test]
fn the_signer_cannot_move_or_backdate_a_timestamp() {
    let (sample, other) = (Sample::new(), Sample::new());
    let (user, url) = (&sample.user, authority(&sample.user, "tsa", P256, "sha256"));
    for sample in [&sample, &other] {
        sample.user.run(&["export", &sample.run, "--tsa", &url, "-o", "full.zip"]).exits(0);
    }
    let bag = sample.unzip("full.zip");
    let reply = fs::read(bag.path(TIMESTAMP)).unwrap();
    let mut backdated = reply.clone();
    let time = reply.windows(4).position(|at| at[0] == 0x18 && at[1] < 20 && at[2..] == *b"20");
    backdated[time.unwrap() + 4] = b'0';
    let mut resigned = reply.clone();
    *resigned.last_mut().unwrap() ^= 1;
    for (reply, code) in [
        (fs::read(other.unzip("full.zip").path(TIMESTAMP)).unwrap(), "timestamp_invalid"),
        (reply[..reply.len() / 2].to_vec(), "timestamp_invalid"),
        (backdated, "timestamp_untrusted"),
        (resigned, "timestamp_untrusted"),
    ] {
        bag.write(TIMESTAMP, reply).sign_again();
        assert_eq!(codes(&checked(user, "bag", "tsa/root.pem", 1)["problems"]), [code]);
    }
}

#[test]
fn an_authority_that_fails_loses_nothing() {
    let (user, site) = (User::new(), Site::start());
    let refusal = Reply::new(
        "application/timestamp-reply",
        b"\x30\x11\x30\x0f\x02\x01\x02\x30\x06\x0c\x04Busy\x03\x02\x07\x80".to_vec(),
    );
    let page = site.page("/", "<p>Seen today.");
    for (tsa, why) in [
        (
            site.reply("/refuses", refusal),
            "is a refusal: it does not take the hash; it says \"Busy\"",
        ),
        (site.page("/portal", "<p>Welcome"), "not an RFC 3161"),
        (format!("{}/absent", site.origin), "404"),
        ("http://tsa.invalid/".to_owned(), "looked up"),
    ] {
        let flags =
            ["capture", &page, "--via", "fetch", "--strict-network", "--tsa", &tsa, "-o", "a.zip"];
        user.run(&flags).exits(1).says("Wrote a.zip").says(why);
        assert!(verdict(&user, "a.zip", 0)["timestamp"].is_null());
        fs::remove_file(user.path("a.zip")).unwrap();
    }

    let url = authority(&user, "tsa", P256, "sha256");
    user.configure(&format!("[time]\ntsa = {url:?}"));
    let mut strict = user.isolated_agent(&[]);
    strict.call("register", json!({ "text": "Seen today." }));
    let first = strict.call("seal", json!({}));
    assert_eq!(codes(&first["warnings"]), ["timestamp_failed"]);
    assert!(!user.path("tsa/query").exists());
    user.configure("");
    let mut agent =
        Agent::start(&mut user.command(&["mcp", "--isolated", "--strict-network", "--tsa", &url]));
    let again = agent.call("seal", json!({ "run": first["run"] }));
    assert_eq!(again["root"], first["root"]);
    assert_eq!(
        checked(&user, string(&again["bundle"]["path"]), "tsa/root.pem", 0)["timestamp"]["time"],
        again["timestamp"]
    );
}

#[test]
fn every_seal_joins_a_log_that_only_grows() {
    let user = User::new();
    let mut agent = user.isolated_agent(&[]);
    let mut runs = Vec::new();
    for index in 0..5 {
        runs.push(agent.call("register", json!({ "text": "A page." }))["run"].take());
        agent.call("seal", json!({}));
        let bag = sealed(&user, &mut agent);
        assert_eq!(verdict(&user, "bag", 0)["log"], json!({ "index": index, "size": index + 1 }));
        fs::copy(bag.path("time/checkpoint.json"), user.path(&format!("{index}.json"))).unwrap();
    }
    let bag = unpacked(&user, "full.zip");
    bag.edit_json("time/inclusion.json", |inclusion| inclusion["index"] = 3.into()).sign_again();
    fails(&user, "bag", &["log_invalid"], "checkpoint");

    user.run(&["runs", "rm", string(&runs[1]), string(&runs[4])]).exits(0);
    assert_eq!(user.run(&["seals"]).exits(0).out.lines().count(), 5);
    user.run(&["seals", "--against", "1.json"]).exits(0).says("whole");

    let ledger = user.ledger();
    let remove = |seq: u8| ledger.execute("DELETE FROM seals WHERE seq = ?", [seq]);
    remove(5).unwrap_err();
    ledger.execute_batch("DROP TRIGGER seals_stay").unwrap();
    remove(5).unwrap();
    user.run(&["seals", "--against", "4.json"]).exits(1).says("does not lead");
    remove(4).unwrap();
    user.run(&["seals", "--check"]).exits(1).says(string(&runs[3]));
    remove(2).unwrap();
    user.run(&["seals", "--check"]).exits(1).says("entry 2");
}

//! The verifier as WASM, under Node.

use std::fs;

use crate::support::*;

#[test]
fn the_wasm_gives_the_commands_verdict_on_a_bundle() {
    let user = User::new();
    user.run(&["proof", "verifier", "-o", "verifier"]).exits(0);
    let read = |name: &str| fs::read(repository(&format!("tests/{name}"))).unwrap();
    fs::write(user.path("signer.pub"), read("cases/fuzz/signer.pub")).unwrap();
    fs::write(user.path("root.pem"), read("cases/fuzz/tsa-root.pem")).unwrap();
    let full = read("cases/fuzz/full.zip");
    let mut changed = full.clone();
    changed[full.len() / 2] ^= 1;
    for (zip, exit) in [
        (full[..full.len() - 1].to_vec(), 1),
        (full, 0),
        (changed, 1),
        (read("cases/fuzz/cited.zip"), 0),
        // Its signer and its authority are others.
        (read("fixtures/format-1/full.zip"), 1),
        (Vec::new(), 2),
    ] {
        fs::write(user.path("bundle.zip"), zip).unwrap();
        let flags =
            ["verify", "bundle.zip", "--signer", "signer.pub", "--tsa-root", "root.pem", "--json"];
        let by_wasm = Ran::from(user.program("node").arg(repository("tests/bundle/wasm.mjs")));
        assert_eq!(by_wasm.exits(0).json(), user.run(&flags).exits(exit).json());
    }
}

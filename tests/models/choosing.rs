//! `waybill models status`, and the `[models]` section.

use std::fs;

use serde_json::json;

use crate::support::*;

const XSMALL: &str = "nli-deberta-v3-xsmall";

#[test]
fn without_models_the_status_names_the_command() {
    let ran =
        User::new().run(&["models", "status", "--json"]).exits(0).says("waybill models fetch");
    assert_eq!((&ran.json()["ready"], &ran.json()["provider"]), (&json!(false), &json!(null)));
}

#[test]
fn a_runtime_without_cuda_serves_auto_and_fails_cuda() {
    let user = User::new().with_models();
    let status = user.run(&["models", "status", "--json"]).exits(0);
    assert_eq!(
        (&status.json()["ready"], &status.json()["provider"]),
        (&json!(true), &json!("cpu"))
    );
    assert_eq!(status.err, "");

    user.run(&["models", "status"]).exits(0).says("CUDA cannot be used by this build");
    user.configure("[models]\ndevice = 'cuda'");
    user.run(&["models", "status"]).exits(1).says("CUDA cannot be used").says("fetch --cuda");
}

/// With its telemetry on, the runtime keeps a device id and a queue of events in the home folder.
#[test]
fn the_runtime_leaves_nothing_behind() {
    let user = User::new().with_models();
    let files = || walkdir::WalkDir::new(user.path("")).into_iter().count();
    let before = files();
    Ran::from(user.command(&["models", "status"]).env_remove("ORT_DISABLE_TELEMETRY")).exits(0);
    assert_eq!(files(), before);
}

#[test]
fn a_local_folder_can_be_chosen() {
    let user = User::new().with_cached(|path| !path.contains(XSMALL));
    let folder = model_folder(&model_cache(), XSMALL);
    user.configure(&format!("[models]\ncross_encoder = '{}'", folder.display()));
    assert_eq!(user.run(&["models", "status", "--json"]).exits(0).json()["ready"], true);
}

#[test]
fn a_folder_that_holds_no_such_model_is_explained() {
    let user = User::new().with_models();
    let (real, own) = (model_folder(&model_cache(), "all-MiniLM-L6-v2"), user.path("own"));
    let fails = |words| user.run(&["models", "status"]).exits(1).says(words);
    user.configure(&format!("[models]\nembedder = '{}'", own.display()));
    fails("has no config.json");

    fs::create_dir(&own).unwrap();
    for file in ["config.json", "tokenizer.json"] {
        fs::copy(real.join(file), own.join(file)).unwrap();
    }
    fs::write(own.join("model.safetensors"), "version https://git-lfs").unwrap();
    fails("it has no safetensors");
    let weights = fs::read(real.join("model.safetensors")).unwrap();
    fs::write(own.join("model.safetensors"), &weights[..1 << 20]).unwrap();
    fails("cut short");
    fs::copy(model_folder(&model_cache(), XSMALL).join("config.json"), own.join("config.json"))
        .unwrap();
    fails("it is a Deberta model");
}

#[test]
fn a_library_that_is_no_runtime_is_explained() {
    let user = User::new().with_models();
    fs::write(user.path("library"), "text").unwrap();
    let mut status = user.command(&["models", "status"]);
    Ran::from(status.env("ORT_DYLIB_PATH", user.path("library"))).exits(1).says("ORT_DYLIB_PATH");
}

#[test]
fn wrong_settings_name_their_line() {
    let user = User::new();
    let remote = "[ranker.remote]\nservice = 'cohere'\nmodel = 'm'";
    for (config, words) in [
        ("[models]\ndevice = 'gpu'", "line 2: unknown variant `gpu`"),
        ("[models]\ncross_encoder = 'large'", "nli-deberta-v3-small"),
        ("[ranker]\nthreshold = 70", "line 2: a threshold is above 0"),
        (&format!("{remote}\nurl = 'http://ranker.invalid'"), "line 4: the url must be https"),
        (&format!("{remote}\nkey_env = 'sk-secret'"), "not the key"),
    ] {
        user.configure(config);
        assert!(!user.run(&["models", "status"]).exits(2).says(words).err.contains("sk-secret"));
    }
}

//! Compiles the extension to WASM and lists its files, so that the one binary carries them.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<(), Box<dyn Error>> {
    let workspace = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for source in ["extension", "shared", "Cargo.lock", "Cargo.toml"] {
        println!("cargo::rerun-if-changed={}", workspace.join(source).display());
    }

    let generated = out.join("generated");
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(compile(&workspace, &out)?)
        .out_name("waybill")
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(true)
        .generate(&generated)?;

    let mut list = String::from("&[");
    for file in fs::read_dir(workspace.join("extension/static"))?.chain(fs::read_dir(generated)?) {
        let file = file?;
        if file.file_type()?.is_file() {
            write!(list, "({:?}, include_bytes!({:?})),", file.file_name(), file.path())?;
        }
    }
    Ok(fs::write(out.join("extension_files.rs"), list + "]")?)
}

fn compile(workspace: &Path, out: &Path) -> Result<PathBuf, Box<dyn Error>> {
    // The outer build holds the lock on its own target folder.
    let target_dir = env::var_os("WAYBILL_EXTENSION_TARGET_DIR")
        .map_or_else(|| out.join("target"), PathBuf::from);
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--locked", "--package", "waybill-extension", "--profile", "extension"])
        .args(["--target", TARGET, "--target-dir"])
        .arg(&target_dir)
        .current_dir(workspace)
        // The outer build's flags are for the host's target, and its wrapper may be clippy.
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        let remedy = format!("if its target is missing, run `rustup target add {TARGET}`");
        return Err(format!("the extension did not compile; {remedy}").into());
    }
    Ok(target_dir.join(TARGET).join("extension/waybill_extension.wasm"))
}

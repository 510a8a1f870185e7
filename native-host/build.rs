//! Compiles the extension and the verifier to WASM and lists their files, for the binary to carry.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<(), Box<dyn Error>> {
    let workspace = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for source in ["extension", "verifier", "shared", "Cargo.lock", "Cargo.toml"] {
        println!("cargo::rerun-if-changed={}", workspace.join(source).display());
    }

    let compiled = compile(&workspace, &out)?;
    let extension = out.join("generated");
    bindgen(&compiled.join("waybill_extension.wasm"), "waybill")?.generate(&extension)?;
    list(&[workspace.join("extension/static"), extension], &out.join("extension_files.rs"))?;

    let verifier = out.join("verifier");
    bindgen(&compiled.join("waybill_verifier.wasm"), "verifier")?
        .typescript(true)
        .generate(&verifier)?;
    list(&[verifier], &out.join("verifier_files.rs"))
}

fn bindgen(module: &Path, name: &str) -> Result<Bindgen, Box<dyn Error>> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name(name).web(true)?;
    bindgen.omit_default_module_path(false).remove_name_section(true);
    Ok(bindgen)
}

/// Writes an expression with the name and content of each file in these folders.
fn list(folders: &[PathBuf], to: &Path) -> Result<(), Box<dyn Error>> {
    let mut list = String::from("&[");
    for folder in folders {
        for file in fs::read_dir(folder)? {
            let file = file?;
            if file.file_type()?.is_file() {
                write!(list, "({:?}, include_bytes!({:?})),", file.file_name(), file.path())?;
            }
        }
    }
    Ok(fs::write(to, list + "]")?)
}

/// One build compiles the shared crate once for both. The linker drops what each does not call.
fn compile(workspace: &Path, out: &Path) -> Result<PathBuf, Box<dyn Error>> {
    // The outer build holds the lock on its own target folder.
    let target_dir = env::var_os("WAYBILL_EXTENSION_TARGET_DIR")
        .map_or_else(|| out.join("target"), PathBuf::from);
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--locked", "--profile", "extension"])
        .args(["--package", "waybill-extension", "--package", "waybill-verifier"])
        .args(["--target", TARGET, "--target-dir"])
        .arg(&target_dir)
        .current_dir(workspace)
        // The outer build's flags are for the host's target, and its wrapper may be clippy.
        .env("CARGO_ENCODED_RUSTFLAGS", short_paths().join("\x1f"))
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        let remedy = format!("if its target is missing, run `rustup target add {TARGET}`");
        return Err(format!("the extension did not compile; {remedy}").into());
    }
    Ok(target_dir.join(TARGET).join("extension"))
}

/// Flags that keep the builder's home out of panic messages, and so out of the WASM.
fn short_paths() -> Vec<String> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo"))).unwrap_or_default();
    let registries =
        fs::read_dir(home.join("registry").join("src")).into_iter().flatten().flatten();
    registries.map(|folder| format!("--remap-path-prefix={}=", folder.path().display())).collect()
}

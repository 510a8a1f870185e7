//! A bundle that was unzipped, and perhaps zipped again, on its way to the reader.

use serde_json::json;

use crate::sample::*;

/// Zips `bag` with Python. A pipe as the output makes it write data descriptors.
const ZIPFILE: &str = r#"
import pathlib, sys, zipfile
method, zip64, before, slash = sys.argv[1:]
with zipfile.ZipFile(sys.stdout.buffer, "w", getattr(zipfile, method)) as z:
    z.comment = b"Forwarded"
    if before == "root/":
        z.writestr("/", "")
    for path in pathlib.Path("bag").rglob("*"):
        if path.is_file():
            name = (before + str(path)).replace("/", slash)
            with z.open(name, "w", force_zip64=zip64 == "zip64") as entry:
                entry.write(path.read_bytes())
"#;

fn zipfile(arguments: &str) -> String {
    format!(
        "'{}' rezip.py {arguments}",
        crate::support::repository(".tools/python/bin/python").display()
    )
}

#[test]
fn a_bundle_zipped_again_still_verifies() {
    let sample = Sample::new();
    sample.unzip("full.zip");
    std::fs::write(sample.user.path("rezip.py"), ZIPFILE).unwrap();
    let mut refused = Vec::new();
    for command in [
        "zip -qr again.zip bag".to_owned(),
        "zip -qr0 -X -D again.zip bag".to_owned(),
        "zip -qr9 -fz again.zip bag".to_owned(),
        "zip -qr -fd again.zip bag".to_owned(),
        "zip -qr - bag | cat > again.zip".to_owned(),
        "zip -qr0 - bag | cat > again.zip".to_owned(),
        "cd bag && zip -qr ../again.zip .".to_owned(),
        "mkdir 'Für Sie 10:30' && cp -r bag Für*/ && zip -qr again.zip Für*".to_owned(),
        "cp full.zip again.zip && touch .DS_Store && zip -q again.zip .DS_Store".to_owned(),
        zipfile("ZIP_DEFLATED plain '' / > again.zip"),
        zipfile("ZIP_STORED plain ./ / > again.zip"),
        zipfile("ZIP_DEFLATED zip64 証拠/ / > again.zip"),
        zipfile("ZIP_DEFLATED plain root/ / > again.zip"),
        zipfile("ZIP_DEFLATED plain '' '\\' > again.zip"),
        zipfile("ZIP_DEFLATED plain '' / | cat > again.zip"),
        zipfile("ZIP_STORED plain '' / | cat > again.zip"),
        zipfile("ZIP_DEFLATED zip64 '' / | cat > again.zip"),
    ] {
        shell(&sample.user, &format!("rm -f again.zip && {command}")).exits(0);
        let ran = sample.user.run(&["verify", "again.zip", "--json"]);
        if ran.code != 0 || ran.json()["root"] != sample.root {
            refused.push(format!("{command}: {}", ran.json()["problems"]));
        }
    }
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}

#[test]
fn what_an_archiver_adds_is_ignored_and_listed() {
    let sample = Sample::new();
    sample.unzip("full.zip").write(".DS_Store", "x").write("data/Thumbs.db", "x");
    let script = "mkdir -p __MACOSX/bag && echo x > __MACOSX/bag/._bagit.txt && zip -qr again.zip bag __MACOSX";
    shell(&sample.user, script).exits(0);
    let mut ignored = verdict(&sample.user, "again.zip", 0)["ignored"].take();
    ignored.as_array_mut().unwrap().sort_by_key(ToString::to_string);
    let expected =
        ["__MACOSX/bag/._bagit.txt", "bag/.DS_Store", "bag/data/Thumbs.db", "folder entries (10)"];
    assert_eq!(ignored, json!(expected));
    sample.user.run(&["verify", "again.zip"]).exits(0).says("Ignored").says("bag/.DS_Store");
    assert_eq!(verdict(&sample.user, "bag", 0)["ignored"], json!([".DS_Store", "data/Thumbs.db"]));
}

#[test]
fn a_folder_verifies_from_above_unless_something_lies_beside_the_bag() {
    let Sample { user, root, .. } = &Sample::new();
    shell(user, "unzip -q full.zip -d unpacked").exits(0);
    assert_eq!(&verdict(user, "unpacked", 0)["root"], root);
    shell(user, "echo 'Read me first' > unpacked/report.html").exits(0);
    fails(user, "unpacked", &["file_extra"], "report.html");
}

#[test]
fn a_zip_that_cannot_be_read_is_not_called_changed() {
    let sample = Sample::new();
    sample.unzip("full.zip");
    std::fs::write(sample.user.path("rezip.py"), ZIPFILE).unwrap();
    for command in ["zip -qr -P secret again.zip bag", &zipfile("ZIP_BZIP2 plain '' / > again.zip")]
    {
        shell(&sample.user, &format!("rm -f again.zip && {command}")).exits(0);
        sample.user.run(&["verify", "again.zip"]).exits(2).says("unzip it and verify the folder");
    }
}

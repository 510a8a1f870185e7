//! A sealed run, made without a browser, and ways to take its bundle apart.

use std::fs;
use std::path::{Path, PathBuf};

use base64::prelude::*;
use serde_json::{Value, json};
use waybill_shared::digest::Sha256;
use waybill_shared::merkle::{self, Tree};
use waybill_shared::record::{BundleIndex, Seal};

use crate::support::*;

pub const PAGE: &str = "The board met in Zürich. Revenue reached $4.7 million last year. \
    The vault code is xylophone. Costs fell by 3%. Staff numbers held.\n\nIBAN\tquetzal-0042";
pub const UNCITED: &str = "<p>A diagnosis of narcolepsy.</p>";
pub const PICTURE: &[u8] = b"\x89PNG\r\n\x1a\nmarmoset";
pub const TEXT_FILE: &str = "data/captures/001-news.example/text.txt";
pub const SIGNATURE: &str = "tagmanifest-sha256.txt.sig";

/// A user who has sealed three captures and two claims, exported them as `full.zip`, and saved
/// their public key as `sender.pub`.
pub struct Sample {
    pub user: User,
    pub run: String,
    pub root: Value,
}

impl Sample {
    pub fn new() -> Self {
        let user = User::new();
        let mut agent = user.isolated_agent(&[]);
        let page =
            agent.call("register", json!({ "text": PAGE, "source_url": "https://news.example/a" }));
        agent.call(
            "register",
            json!({ "text": UNCITED, "media_type": "text/html", "source_url": "https://clinic.example/" }),
        );
        let picture = BASE64_STANDARD.encode(PICTURE);
        agent.call("register", json!({ "base64": picture, "media_type": "image/png" }));
        agent.cite(&page, "Zürich. Revenue reached $4.7 million").unwrap();
        agent.cite(&page, "Revenue ... fell by 3%").unwrap();
        let sealed = agent.call("seal", json!({}));
        fs::copy(string(&sealed["bundle"]["path"]), user.path("full.zip")).unwrap();
        fs::write(user.path("sender.pub"), user.run(&["key"]).exits(0).out).unwrap();
        Self { run: string(&sealed["run"]).to_owned(), root: sealed["root"].clone(), user }
    }

    /// Writes `cited.zip`.
    pub fn export_cited(&self) {
        self.user.run(&["export", &self.run, "-o", "cited.zip", "--disclose", "cited"]).exits(0);
    }

    /// A fresh copy of a bundle's bag, as the folder `bag`.
    pub fn unzip(&self, zip: &str) -> Bag<'_> {
        let run = &self.run;
        shell(&self.user, &format!("rm -rf bag && unzip -q {zip} && mv waybill-{run} bag"))
            .exits(0);
        Bag(&self.user)
    }
}

/// The folder `bag`, in the hands of someone who may also have the signing key.
pub struct Bag<'a>(pub &'a User);

impl Bag<'_> {
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path("bag").join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn remove(&self, name: &str) -> &Self {
        fs::remove_file(self.path(name)).unwrap();
        self
    }

    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = self.read(name);
        assert!(text.contains(old), "no {old:?} in {text}");
        self.write(name, text.replacen(old, new, 1))
    }

    pub fn edit_json(&self, name: &str, edit: impl FnOnce(&mut Value)) -> &Self {
        let mut value = serde_json::from_str(&self.read(name)).unwrap();
        edit(&mut value);
        self.write(name, value.to_string())
    }

    /// Signs `name` with `ssh-keygen`. `key` is a path in the user's folder.
    pub fn sign(&self, name: &str, namespace: &str, key: &str) -> &Self {
        if namespace == "waybill-seal" {
            // The checkpoint was for the seal as it was.
            let _ = fs::remove_dir_all(self.path("time"));
        }
        let command =
            format!("ssh-keygen -Y sign -f {key} -n {namespace} < bag/{name} > bag/{name}.sig");
        shell(self.0, &command).exits(0);
        self
    }

    /// Makes the manifests fit the files, and signs the bag with the user's own key.
    pub fn sign_again(&self) -> &Self {
        let line =
            |name: &str| format!("{}  {name}\n", Sha256::of(fs::read(self.path(name)).unwrap()));
        let payload = files(&self.path("data"));
        let manifest: String = payload.iter().map(|name| line(&format!("data/{name}"))).collect();
        self.write("manifest-sha256.txt", manifest);
        let tags = files(&self.path(""))
            .into_iter()
            .filter(|name| !name.starts_with("data/") && !name.starts_with("tagmanifest"));
        self.write("tagmanifest-sha256.txt", tags.map(|name| line(&name)).collect::<String>());
        self.sign("tagmanifest-sha256.txt", "waybill-bundle", "waybill/signing_key")
    }

    /// What a dishonest signer would do: change the seal, make its root fit, and sign all again.
    pub fn reseal(&self, change: impl FnOnce(&mut Seal)) -> &Self {
        let mut seal: Seal = serde_json::from_str(&self.read("data/seal.json")).unwrap();
        change(&mut seal);
        seal.root = Seal::root_of(seal.format, &seal.captures, &seal.claims);
        self.write("data/seal.json", json!(seal).to_string());
        self.sign("data/seal.json", "waybill-seal", "waybill/signing_key").sign_again()
    }

    /// Makes the seal fit the claims as they are now.
    pub fn reseal_claims(&self) -> &Self {
        let index: BundleIndex = serde_json::from_str(&self.read("data/index.json")).unwrap();
        let claims = self.read("data/claims.jsonl");
        let salted = claims.lines().zip(&index.claim_salts);
        let leaves = salted.map(|(line, salt)| merkle::leaf(salt, &[line.as_bytes()]));
        self.reseal(|seal| seal.claims = Tree::from_iter(leaves).head())
    }
}

/// The names of the files under `folder`, at any depth.
pub fn files(folder: &Path) -> Vec<String> {
    let found = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    found
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.path().strip_prefix(folder).unwrap().to_str().unwrap().to_owned())
        .collect()
}

pub fn holds(bytes: &[u8], wanted: impl AsRef<[u8]>) -> bool {
    bytes.windows(wanted.as_ref().len()).any(|window| window == wanted.as_ref())
}

/// Whether any file in Waybill's home folder has these words as they stand.
pub fn is_on_disk(user: &User, words: &str) -> bool {
    let home = user.path("waybill");
    files(&home).iter().any(|name| holds(&fs::read(home.join(name)).unwrap(), words))
}

pub fn shell(user: &User, script: &str) -> Ran {
    Ran::from(user.program("sh").args(["-c", script]))
}

pub fn python(user: &User, arguments: &[&str]) -> Ran {
    Ran::from(user.program(repository(".tools/python/bin/python")).args(arguments))
}

/// Makes the key files `name` and `name.pub`.
pub fn make_key(user: &User, name: &str) {
    shell(user, &format!("ssh-keygen -q -t ed25519 -N '' -C 'a comment' -f {name}")).exits(0);
}

/// Verifies `path`, expecting this exit code, and checks the shape that every verdict has.
#[track_caller]
pub fn verdict(user: &User, path: &str, exit: i32) -> Value {
    let verdict = user.run(&["verify", path, "--json"]).exits(exit).json();
    assert_eq!(verdict["ok"], exit == 0, "{verdict}");
    assert_eq!(codes(&verdict["problems"]).is_empty(), exit == 0, "{verdict}");
    let fields = "/format /intact /signer/fingerprint /signer/trusted /root /disclosure \
        /claims/total /claims/grounded /claims/warned";
    assert!(fields.split(' ').all(|field| verdict.pointer(field).is_some()), "{verdict}");
    verdict
}

/// Asserts that `path` fails for exactly these causes, and that a person is told `words`.
#[track_caller]
pub fn fails(user: &User, path: &str, causes: &[&str], words: &str) -> Value {
    let verdict = verdict(user, path, 1);
    let mut found = codes(&verdict["problems"]);
    found.dedup();
    assert_eq!(found, causes, "{verdict}");
    assert_eq!(verdict["intact"], causes == ["passage_not_found"], "{verdict}");
    user.run(&["verify", path]).exits(1).says("FAILED").says(words);
    verdict
}

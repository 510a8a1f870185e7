//! Exactly which bytes `waybill models fetch` accepts.

/// A model on the Hugging Face Hub, at one revision.
#[derive(Debug, PartialEq)]
pub struct Pin {
    pub repository: &'static str,
    pub revision: &'static str,
    /// The size and SHA-256 of each of [`FILES`].
    pub files: [(u64, &'static str); 3],
}

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";
pub const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

pub const MINILM: Pin = Pin {
    repository: "sentence-transformers/all-MiniLM-L6-v2",
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    files: [
        (612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
        (466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
        (90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
    ],
};

pub const MULTILINGUAL: Pin = Pin {
    repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    files: [
        (645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
        (9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
        (470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
    ],
};

const DEBERTA_TOKENIZER: (u64, &str) =
    (8_656_624, "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964");

pub const NLI_XSMALL: Pin = Pin {
    repository: "cross-encoder/nli-deberta-v3-xsmall",
    revision: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    files: [
        (1053, "8d9f07bf7ba54a6fc3b1962483056f94c39dcf188db4cf61843e1c88f94b2342"),
        DEBERTA_TOKENIZER,
        (283_353_172, "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9"),
    ],
};

pub const NLI_SMALL: Pin = Pin {
    repository: "cross-encoder/nli-deberta-v3-small",
    revision: "fa2804872c3b4bd748f38c0185cc85775361e735",
    files: [
        (1052, "885d0dceae8fa5c136da9209121ec9eb11160488e840de3bc1f29353674e5712"),
        DEBERTA_TOKENIZER,
        (567_605_820, "ebc79588dd73ccfb6a3f6078519cfbf512c5305384c5ea1845bc71cd32216e86"),
    ],
};

/// It tells only whether a text is entailed.
pub const ENGLISH_READER: Pin = Pin {
    repository: "MoritzLaurer/deberta-v3-base-zeroshot-v2.0",
    revision: "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",
    files: [
        (1016, "a1c8011b852ae46d6ac26160d358fa595861d261352885f8f7bfcd2811030d9f"),
        (8_656_646, "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202"),
        (368_871_908, "6e8f2af78c828dcbd5243aac40fb87430376f0b8a9c288f4993df3ea3558d557"),
    ],
};

pub const MULTILINGUAL_READER: Pin = Pin {
    repository: "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    revision: "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    files: [
        (1093, "bc7b85f164a17c1b007d87fb99d3676f4a4d2e6511d2288dd3f5334dc0f34e6b"),
        (16_316_151, "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a"),
        (557_652_046, "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541"),
    ],
};

impl Pin {
    /// The repository's name without its owner.
    pub fn name(&self) -> &'static str {
        self.repository.rsplit('/').next().unwrap_or_default()
    }
}

pub const RUNTIME_VERSION: &str = "1.32.0";

/// The builds of ONNX Runtime for one platform.
pub struct Builds {
    /// The platform, as GitHub's release names it.
    pub release: &'static str,
    pub cpu: Wheel,
    pub cuda: Option<Wheel>,
}

/// A wheel for CPython 3.12, by platform tag and SHA-256. Only its C library is used.
#[derive(Clone, Copy)]
pub struct Wheel(pub &'static str, pub &'static str);

pub fn builds() -> Option<Builds> {
    let (release, cpu, cuda) = match (std::env::consts::OS, std::env::consts::ARCH) {
        ("linux", "x86_64") => (
            "linux-x64",
            Wheel(
                "manylinux_2_28_x86_64",
                "99e1074c4b2197accd5073052a465361be17b89c093b8ffb6e6bd8f986c52df8",
            ),
            Some(Wheel(
                "manylinux_2_28_x86_64",
                "09637f3e38a1addc308dec5ef825a36eeb786e9615f45ec76aa29909df5cdd36",
            )),
        ),
        ("linux", "aarch64") => (
            "linux-aarch64",
            Wheel(
                "manylinux_2_28_aarch64",
                "e36c187006e7a7c8b8d6d57f1a209dd63f52430dca6c282b177718ad6b841054",
            ),
            Some(Wheel(
                "manylinux_2_34_aarch64",
                "44c135429a1a24a5b7fa417dc0164164c34aadc1c6c03273a5b918a1339530f2",
            )),
        ),
        ("macos", "aarch64") => (
            "osx-arm64",
            Wheel(
                "macosx_14_0_arm64",
                "d52510bbbcc880c13b826f7d75cdf33ac5cf0bb864d960000fc29ce73f0cb83e",
            ),
            None,
        ),
        ("windows", "x86_64") => (
            "win-x64",
            Wheel("win_amd64", "efe7456952c243a05a53d5b8732953625144642c2f3989094277f6217f0c0c40"),
            Some(Wheel(
                "win_amd64",
                "d8bc5d7668872889d605c1e7253581e021db7dea41a142ad2ab78d6d96f3f289",
            )),
        ),
        ("windows", "aarch64") => (
            "win-arm64",
            Wheel("win_arm64", "64d394c69d561af3efd4d4f49dcac8f11d0ce135a20701c16d53b74056cd4cf8"),
            None,
        ),
        _ => return None,
    };
    Some(Builds { release, cpu, cuda })
}

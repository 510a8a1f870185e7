"""A verifier that follows docs/bundle-format.md step by step, and shares no code with Waybill.

Usage: verifier.py BAG_FOLDER KEY.pub. Prints the root, or exits with the step that failed.
"""

import hashlib
import json
import pathlib
import subprocess
import sys
import tempfile

bag, key = map(pathlib.Path, sys.argv[1:])
used = set()


def require(condition, step):
    if not condition:
        sys.exit(f"step {step} failed")


def read(name):
    used.add(name)
    return (bag / name).read_bytes()


def H(*parts):
    return hashlib.sha256(b"".join(parts)).digest()


def u64(number):
    return number.to_bytes(8, "big")


def leaf(salt, content):
    return H(b"\0", bytes.fromhex(salt), content)


def root_of(leaves):
    if len(leaves) < 2:
        return leaves[0] if leaves else H()
    half = 1 << (len(leaves) - 1).bit_length() - 1
    return H(b"\1", root_of(leaves[:half]), root_of(leaves[half:]))


def head_of(leaves):
    return {"size": len(leaves), "root": root_of(leaves).hex()}


def is_in(head, entry, content):
    """Walks down from the root, where the RFC's loop walks up."""

    def rebuild(index, size, path):
        if size == 1:
            return b"" if path else leaf(entry["salt"], content)
        if not path:
            return b""
        half, sibling = 1 << (size - 1).bit_length() - 1, bytes.fromhex(path[-1])
        if index < half:
            return H(b"\1", rebuild(index, half, path[:-1]), sibling)
        return H(b"\1", sibling, rebuild(index - half, size - half, path[:-1]))

    index, size = entry["index"], head["size"]
    return 0 <= index < size and rebuild(index, size, entry["path"]).hex() == head["root"]


def is_signed(name, namespace, *how):
    used.add(f"{name}.sig")
    command = ["ssh-keygen", "-Y", *how, "-n", namespace, "-s", bag / f"{name}.sig"]
    return subprocess.run(command, input=read(name), capture_output=True).returncode == 0


def whole_text(folder, capture):
    """The text of a full capture, as a map from offset to byte."""
    require(H(read(folder + "contents.json")).hex() == capture["contents"], 6)
    contents, text = json.loads(read(folder + "contents.json")), b""
    for artifact in contents["artifacts"]:
        content = read(folder + artifact["name"])
        require((H(content).hex(), len(content)) == (artifact["sha256"], artifact["bytes"]), 6)
        text = content if artifact["name"] == "text.txt" else text
    for name in contents.get("resources", []):
        require(H(read("resources/" + name)).hex() == name.split(".")[0], 6)
    leaves, start = [], 0
    for i, length in enumerate(contents["sentence_lengths"]):
        salt = H(bytes.fromhex(contents["seed"]), u64(i))[:16].hex()
        leaves.append(leaf(salt, u64(start) + text[start : start + length]))
        start += length
    require(start == len(text) and head_of(leaves) == capture["sentences"], 6)
    return dict(enumerate(text))


def cited_text(folder, capture):
    shown, end = {}, 0
    for sentence in json.loads(read(folder + "sentences.json")):
        start, text = sentence["start"], sentence["text"].encode()
        require(start >= end and is_in(capture["sentences"], sentence, u64(start) + text), 6)
        shown.update(enumerate(text, start))
        end = start + len(text)
    return shown


seal = json.loads(read("data/seal.json"))
info = read("bag-info.txt").splitlines()
is_second = b"Waybill-Format: 2" in info
require(seal["format"] == 1 and (is_second or b"Waybill-Format: 1" in info), 1)

TAGS = "tagmanifest-sha256.txt"
with tempfile.NamedTemporaryFile("w") as signers:
    print("sender", key.read_text(), file=signers, flush=True)
    require(is_signed(TAGS, "waybill-bundle", "verify", "-f", signers.name, "-I", "sender"), 2)

lines = (read(TAGS) + read("manifest-sha256.txt")).decode().splitlines()
listed = {name: digest for digest, name in (line.split("  ", 1) for line in lines)}
present = {path.relative_to(bag).as_posix() for path in bag.rglob("*") if path.is_file()}
require(present == {*listed, TAGS, f"{TAGS}.sig"}, 3)
require(all(H((bag / name).read_bytes()).hex() == listed[name] for name in listed), 3)

heads = [u64(seal[tree]["size"]) + bytes.fromhex(seal[tree]["root"]) for tree in ("captures", "claims")]
require(is_signed("data/seal.json", "waybill-seal", "check-novalidate"), 4)
require(H(b"waybill-seal", seal["format"].to_bytes(4, "big"), *heads).hex() == seal["root"], 4)

index = json.loads(read("data/index.json"))
claims = read("data/claims.jsonl").splitlines()
require(len(claims) == len(index["claim_salts"]), 5)
leaves, withheld = list(map(leaf, index["claim_salts"], claims)), index.get("withheld_claims", [])
require(not withheld or (is_second and index["disclosure"] == "cited" and len(withheld) == len(seal["withdrawn"])), 5)
for place, digest in zip(seal.get("withdrawn", []), withheld):
    leaves.insert(place, bytes.fromhex(digest))
require(head_of(leaves) == seal["claims"], 5)

texts, is_full = {}, index["disclosure"] == "full"
for entry in index["captures"]:
    folder = f"data/captures/{entry['folder']}/"
    record = read(folder + "capture.json")
    capture = json.loads(record)
    require(is_in(seal["captures"], entry, record) and capture["id"] not in texts, 6)
    texts[capture["id"]] = (whole_text if is_full else cited_text)(folder, capture)
require(not is_full or len(texts) == seal["captures"]["size"], 6)

require(all(name in used for name in present if name.startswith("data/")), 7)

for claim in map(json.loads, claims):
    require(claim["evidence"] and all(quote["passages"] for quote in claim["evidence"]), 8)
    for quote in claim["evidence"]:
        for passage in quote["passages"] + quote.get("row", []) + quote.get("column", []):
            start, words = passage["start"], passage["text"].encode()
            require(words and start + len(words) == passage["end"], 8)
            text = texts.get(quote["capture"], {})
            require(all(text.get(at) == byte for at, byte in enumerate(words, start)), 8)

print(seal["root"])

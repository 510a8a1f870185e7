# shellcheck shell=bash
# Installs what the other scripts need. Sourced by each, with $root set.
# Everything is said on standard error, since standard output may be an MCP channel.

tools="${root:?}/.tools"
conda_rust=1.96.0
# The standard libraries that need_rust provides, beside this machine's.
rust_targets=(wasm32-unknown-unknown)

say() { printf 'waybill: %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null 2>&1; }

# install_package DEBIAN FEDORA HOMEBREW
install_package() {
  local sudo=env
  [ "$(id -u)" = 0 ] || sudo=sudo
  if have apt-get; then
    say "installing $1 with apt-get"
    [ -n "${apt_updated:-}" ] || $sudo apt-get update -qq || true
    apt_updated=1
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$1" >/dev/null
  elif have dnf; then
    say "installing $2 with dnf"
    $sudo dnf install -y -q "$2"
  elif have brew; then
    say "installing $3 with Homebrew"
    brew install "$3"
  else
    say "install $1 with your package manager, then run this again"
    return 1
  fi
} >&2 </dev/null

# need COMMAND DEBIAN FEDORA HOMEBREW
need() { have "$1" || install_package "${@:2}"; }

rust_is_recent() {
  local wanted
  wanted=$(sed -n 's/^rust-version = "1\.\(.*\)"/\1/p' "$root/Cargo.toml")
  have cargo && [ "$(rustc --version 2>/dev/null | cut -d. -f2)" -ge "$wanted" ] 2>/dev/null
}

rust_is_ready() {
  rust_is_recent || return
  local target
  for target in "${rust_targets[@]}"; do
    [ -d "$(rustc --print target-libdir --target "$target")" ] || return
  done
}

need_rust() {
  need cc build-essential gcc gcc
  PATH="$tools/rust/bin:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
  rust_is_ready && return
  if have micromamba; then
    say "installing Rust $conda_rust for ${rust_targets[*]} into .tools/rust, with micromamba"
    local host target packages=("rust=$conda_rust")
    host="$(uname -m | sed s/arm64/aarch64/)-$([ "$(uname)" = Darwin ] && echo apple-darwin || echo unknown-linux-gnu)"
    for target in "$host" "${rust_targets[@]}"; do packages+=("rust-std-$target=$conda_rust"); done
    rm -rf "$tools/rust"
    micromamba create -q -y -p "$tools/rust" -c conda-forge --no-deps "${packages[@]}"
  else
    if ! have rustup; then
      say "installing Rust with rustup"
      need curl curl curl curl
      curl --proto '=https' -fsS https://sh.rustup.rs | sh -s -- -y --no-modify-path
    fi
    PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
    if ! rust_is_recent; then
      say "installing the current stable Rust with rustup"
      rustup toolchain install stable
      export RUSTUP_TOOLCHAIN=stable
    fi
    say "adding Rust's standard library for ${rust_targets[*]} with rustup"
    rustup target add "${rust_targets[@]}"
  fi
  hash -r
} >&2 </dev/null

need_browser() {
  [ -n "${WAYBILL_BROWSER:-}" ] && return
  local name
  for name in chromium chromium-browser google-chrome google-chrome-stable microsoft-edge brave-browser \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" /Applications/Chromium.app/Contents/MacOS/Chromium; do
    have "$name" && return
  done
  if grep -qs '^ID=ubuntu' /etc/os-release; then
    say "Ubuntu's Chromium is a Snap, which cannot start Waybill's host; install Chrome's or Edge's .deb"
    return 1
  fi
  install_package chromium chromium google-chrome
}

need_linters() {
  { cargo clippy --version && cargo fmt --version; } >/dev/null 2>&1 && return
  say "adding clippy and rustfmt with rustup"
  rustup component add clippy rustfmt
} >&2

# need_python_packages REQUIREMENTS FOLDER
need_python_packages() {
  cmp -s "$root/$1" "$tools/$2/.installed" && return
  say "installing the packages of $1 into .tools/$2"
  python3 -c 'import ensurepip' 2>/dev/null || install_package python3-venv python3 python
  python3 -m venv --clear "$tools/$2"
  "$tools/$2/bin/pip" install -q -r "$root/$1"
  cp "$root/$1" "$tools/$2/.installed"
}

# What checks the code, and the other implementations that tests compare with.
need_test_tools() {
  need ssh-keygen openssh-client openssh-clients openssh
  need zip zip zip zip
  need unzip unzip unzip unzip
  need sha256sum coreutils coreutils coreutils
  need openssl openssl openssl openssl
  need tesseract tesseract-ocr tesseract tesseract
  need shellcheck shellcheck ShellCheck shellcheck
  need npm npm npm node
  need python3 python3 python3 python
  if [ "$(uname)" = Linux ]; then need Xvfb xvfb xorg-x11-server-Xvfb xvfb; fi
  need_linters
  if ! cmp -s "$root/package-lock.json" "$root/node_modules/.installed"; then
    say "installing the packages of package.json into node_modules"
    (cd "$root" && npm ci --no-audit --no-fund --ignore-scripts --loglevel=error)
    cp "$root/package-lock.json" "$root/node_modules/.installed"
  fi
  need_python_packages tests/requirements.txt python
  # ReplayWeb.page is two built files, which need none of its package's many dependencies.
  local replayer=replaywebpage-2.5.3
  if [ ! -f "$tools/$replayer/ui.js" ]; then
    say "installing $replayer into .tools"
    mkdir -p "$tools/$replayer"
    (cd "$tools/$replayer" && npm pack --loglevel=error "${replayer%-*}@${replayer##*-}" &&
      tar -x -z -f "$replayer.tgz" --strip-components=1 package/sw.js package/ui.js)
  fi
} >&2

# The applications of the task suite, with their widgets bundled and their databases seeded.
need_applications() {
  local from="$root/e2e/tasks/apps" to="$tools/apps" sum project
  mkdir -p "$to"
  if ! cmp -s "$from/package-lock.json" "$to/node_modules/.installed"; then
    say "installing the packages of e2e/tasks/apps/package.json into .tools/apps"
    cp "$from/package.json" "$from/package-lock.json" "$to"
    (cd "$to" && npm ci --no-audit --no-fund --ignore-scripts --loglevel=error)
    cp "$from/package-lock.json" "$to/node_modules/.installed"
  fi
  need_python_packages e2e/tasks/apps/requirements.txt apps/python
  sum=$(cd "$from" && find . -type f -exec sha256sum {} + | sort | sha256sum)
  [ "$sum" = "$(cat "$to/built/.sum" 2>/dev/null)" ] && return
  say "bundling the widgets and seeding the databases in .tools/apps/built"
  rm -rf "$to/built"
  NODE_PATH="$to/node_modules" "$to/node_modules/.bin/esbuild" "$from"/widgets/pages/*.js \
    --bundle --minify --log-level=error --outdir="$to/built/widgets"
  for project in cms shop; do
    mkdir "$to/built/$project"
    (cd "$to/built/$project" && "$to/python/bin/python" -B "$from/django/run.py" "$project" prepare)
  done
  echo "$sum" >"$to/built/.sum"
} >&2

# ONNX Runtime and every pinned model, fetched by the product itself into a cache that tests share.
need_models() {
  mkdir -p "$tools/home"
  local model
  for model in xsmall small; do
    printf '[models]\ncross_encoder = "nli-deberta-v3-%s"\n' "$model" >"$tools/home/config.toml"
    PATH="$tools/python/bin:$PATH" WAYBILL_HOME="$tools/home" WAYBILL_CACHE="$tools/cache" \
      env -u ORT_DYLIB_PATH cargo run --locked --quiet --bin waybill -- models fetch >/dev/null
  done
} >&2

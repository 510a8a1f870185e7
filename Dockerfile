# `waybill serve` with Chromium. See docs/serve.md.

FROM rust:1.96-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates chromium chromium-sandbox fonts-noto-cjk fonts-noto-core tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home waybill \
    && install -d -o waybill -g waybill -m 700 /data
COPY --from=build /source/target/release/waybill /usr/local/bin/waybill
USER waybill
ENV WAYBILL_HOME=/data WAYBILL_CACHE=/data/cache
VOLUME /data
EXPOSE 8787
# tini passes signals on, and reaps the processes that a destroyed browser leaves.
ENTRYPOINT ["tini", "--", "waybill", "serve", "--listen", "0.0.0.0:8787"]

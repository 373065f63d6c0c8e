# A node's image. From the top of the checkout:
#
#   docker build -f deploy/Dockerfile -t umwelt .                     compiles it
#   docker build -f deploy/Dockerfile -t umwelt --target prebuilt .   takes build/bin/umwelt
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${BASE_IMAGE} AS runtime
COPY deploy/packages.txt /usr/share/umwelt/
RUN apt-get update -q \
 && sed -n 's/^run //p' /usr/share/umwelt/packages.txt \
  | DEBIAN_FRONTEND=noninteractive xargs apt-get install -y -q --no-install-recommends \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb \
 && useradd --uid 10001 --create-home --home-dir /var/lib/umwelt umwelt
COPY deploy/worlds/sample /world
USER 10001
WORKDIR /var/lib/umwelt
ENV UMWELT_LISTEN=0.0.0.0:7700 \
    UMWELT_ADMIN_LISTEN=0.0.0.0:7701 \
    UMWELT_PEER_LISTEN=0.0.0.0:7702 \
    UMWELT_HTTP_LISTEN=0.0.0.0:7703
EXPOSE 7700 7701 7702 7703 7704
HEALTHCHECK --interval=2s --timeout=2s --start-period=60s \
  CMD curl -fksS "http${UMWELT_TLS_CERT:+s}://127.0.0.1:${UMWELT_HTTP_LISTEN##*:}/readyz"
ENTRYPOINT ["umwelt"]
CMD ["serve", "/world"]

FROM runtime AS prebuilt
COPY build/bin/umwelt /usr/local/bin/

FROM ${BASE_IMAGE} AS compiler
WORKDIR /src
COPY deploy/packages.txt deploy/
RUN apt-get update -q \
 && sed -n 's/^build //p' deploy/packages.txt \
  | DEBIAN_FRONTEND=noninteractive xargs apt-get install -y -q --no-install-recommends
COPY CMakeLists.txt ./
COPY proto proto
COPY actors actors
COPY services services
COPY loadtest loadtest
COPY deploy/binary deploy/binary
COPY deploy/install deploy/install
RUN cmake -S . -B build -G Ninja -DUMWELT_TESTS=OFF \
 && cmake --build build --parallel "$(nproc)" --target umwelt

FROM runtime
COPY --from=compiler /src/build/bin/umwelt /usr/local/bin/

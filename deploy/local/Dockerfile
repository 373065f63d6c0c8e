# Stand-ins for the official images of PostgreSQL, HAProxy and Prometheus, from Debian's packages.
# They do only what compose.yaml asks of those.
ARG BASE_IMAGE

FROM ${BASE_IMAGE} AS services
RUN mkdir -p /etc/postgresql-common/createcluster.d \
 && echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.d/none.conf \
 && apt-get update -q \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends \
      haproxy postgresql-15 prometheus \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb \
 && install -d -o postgres -m 700 /var/lib/postgresql/data \
 && install -d -o nobody /prometheus

FROM services AS postgres
ENV PATH=/usr/lib/postgresql/15/bin:$PATH PGDATA=/var/lib/postgresql/data
COPY start-postgres /usr/local/bin/
USER postgres
STOPSIGNAL SIGINT
ENTRYPOINT ["start-postgres"]

FROM services AS prometheus
USER nobody
ENTRYPOINT ["prometheus"]

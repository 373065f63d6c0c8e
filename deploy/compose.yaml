# A cluster on one Docker engine. ./init writes the secrets that it needs into .env, and then
#
#   ./compose up -d
#
# runs it. docs/cluster.md has the settings.

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 20m, max-file: "5"}

services:
  postgres:
    <<: *service
    image: ${POSTGRES_IMAGE:-postgres:15-bookworm}
    # Each node keeps a few connections.
    command: [postgres, -c, max_connections=400]
    environment:
      POSTGRES_USER: umwelt
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/init to make the secrets}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server on the Unix socket.
      test: [CMD, pg_isready, -q, -h, 127.0.0.1, -U, umwelt]
      interval: 2s
      start_period: 60s

  node:
    <<: *service
    image: ${NODE_IMAGE:-umwelt}
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        BASE_IMAGE: ${BASE_IMAGE:-debian:bookworm-slim}
    environment:
      UMWELT_STORE: postgresql://umwelt@postgres/${DATABASE:-umwelt}
      PGPASSWORD: ${POSTGRES_PASSWORD:?run deploy/init to make the secrets}
      UMWELT_ADMIN_TOKEN: ${UMWELT_ADMIN_TOKEN:?run deploy/init to make the secrets}
      UMWELT_CLUSTER_SECRET: ${UMWELT_CLUSTER_SECRET:?run deploy/init to make the secrets}
      UMWELT_WEB_LISTEN: 0.0.0.0:7704
      # Passed through if set.
      UMWELT_WEB_ORIGIN:
      UMWELT_ISSUER:
      UMWELT_MAX_CHARACTERS:
      UMWELT_NO_REGISTRATION:
      # Nodes publish no port, so a caller from a private range is the proxy.
      UMWELT_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    volumes: ["${WORLD:-./worlds/sample}:/world:ro"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    # Longer than the slowest drain.
    stop_grace_period: 60s
    deploy:
      replicas: ${NODES:-3}
    depends_on:
      postgres: {condition: service_healthy}

  proxy:
    <<: *service
    image: ${HAPROXY_IMAGE:-haproxy:3.0}
    command: [haproxy, -W, -db, -f, /etc/umwelt/haproxy.cfg]
    # To read the private key. HAProxy then drops its privileges.
    user: root
    # The image's default stop signal would wait for every player to leave.
    stop_signal: SIGTERM
    environment:
      TLS_PEM: ${TLS_PEM:-}
      # Passed through if set. haproxy.cfg has the defaults.
      CONNECTIONS_PER_ADDRESS:
      UNLIMITED_ADDRESSES:
    volumes:
      - ./haproxy.cfg:/etc/umwelt/haproxy.cfg:ro
      - ${TLS_PEM:-/dev/null}:/etc/umwelt/tls.pem:ro
    ports:
      - ${GAME_ADDRESS:-127.0.0.1:7700}:7700
      - ${WEB_ADDRESS:-127.0.0.1:7704}:7704
      - ${ADMIN_ADDRESS:-127.0.0.1:7701}:7701
      - ${OBSERVATORY_ADDRESS:-127.0.0.1:7703}:7703

  prometheus:
    <<: *service
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v2.53.0}
    command: [--config.file=/etc/umwelt/prometheus.yaml, --storage.tsdb.path=/prometheus]
    volumes: ["./prometheus:/etc/umwelt:ro", "prometheus:/prometheus"]
    ports: ["${PROMETHEUS_ADDRESS:-127.0.0.1:9090}:9090"]

  grafana:
    <<: *service
    profiles: [grafana]
    image: ${GRAFANA_IMAGE:-grafana/grafana:11.1.0}
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/init to make the secrets}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/umwelt/umwelt.json
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/umwelt.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/umwelt.yaml:ro
      - ./grafana/umwelt.json:/etc/umwelt/umwelt.json:ro
    ports: ["${GRAFANA_ADDRESS:-127.0.0.1:3000}:3000"]

volumes:
  postgres:
  prometheus:

# Added to deploy/compose.yaml, so that the drill can read the store.
services:
  postgres:
    ports: ["127.0.0.1::5432"]

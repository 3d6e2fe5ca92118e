# Put POSTGRES_PASSWORD=<letters and digits> in deploy/.env, with any REELRANK_ settings, and run
#   docker compose -f deploy/compose.yaml up --build
# The log of `web` gives the link that creates the first admin. `--scale worker=3` adds workers.

x-reelrank: &reelrank
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    args: [TORCH_INDEX]
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file: .env
  environment:
    REELRANK_DATABASE_URL: postgresql://reelrank:${POSTGRES_PASSWORD:?}@database/reelrank
    REELRANK_REDIS_URL: redis://redis/0
  volumes:
    - data:/data
  depends_on:
    database: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *reelrank
    command: [serve, --no-worker]
    ports:
      - 127.0.0.1:8000:8000
  worker:
    <<: *reelrank
    command: [worker]
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: reelrank
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, reelrank]
      interval: 5s
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  data:
  database:

x-bead-grep: &bead-grep
  build: .
  environment:
    BEAD_GREP_DATABASE_URL: postgresql://beadgrep@postgres/beadgrep
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD, for example in a .env file}

services:
  postgres:
    image: postgres:18
    command: ["postgres", "-c", "shared_buffers=${POSTGRES_SHARED_BUFFERS:-1GB}", "-c", "log_min_error_statement=panic"]
    shm_size: 1gb
    restart: unless-stopped
    environment:
      POSTGRES_USER: beadgrep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD, for example in a .env file}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C.UTF-8
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      # Over TCP, since the image's first start runs a passing server on the socket alone.
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "beadgrep"]
      interval: 2s
      retries: 30

  migrate:
    <<: *bead-grep
    command: ["bead-vault", "db", "migrate"]
    depends_on:
      postgres:
        condition: service_healthy

  server:
    <<: *bead-grep
    hostname: bead-grep
    init: true
    restart: unless-stopped
    ports:
      - ${BEAD_GREP_LISTEN:-127.0.0.1:8750}:8750
    volumes:
      - home:/data
      - ${BEAD_GREP_VAULTS:-vaults}:/vaults
    depends_on:
      migrate:
        condition: service_completed_successfully

volumes:
  database:
  home:
  vaults:

# Goes over docker-compose.yml, whose `postgres` becomes the coordinator of two workers:
#     docker compose -f docker-compose.yml -f docker-compose.citus.yml up
# It has never been run. docs/citus.md says what has.
x-node: &node
  image: citusdata/citus:13.2.0
  command:
    - postgres
    - --shared_buffers=${POSTGRES_SHARED_BUFFERS:-1GB}
    - --log_min_error_statement=panic
    - --wal_level=logical
    - --citus.node_conninfo=sslmode=prefer
  shm_size: 1gb
  restart: unless-stopped
  environment:
    POSTGRES_USER: beadgrep
    POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD, for example in a .env file}
    POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C.UTF-8
    # The nodes log in to each other with it.
    PGPASSWORD: *password
  healthcheck:
    test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "beadgrep"]
    interval: 2s
    retries: 30

services:
  postgres:
    <<: *node
    volumes: !override ["coordinator:/var/lib/postgresql/data"]

  worker1:
    <<: *node
    volumes: ["worker1:/var/lib/postgresql/data"]

  worker2:
    <<: *node
    volumes: ["worker2:/var/lib/postgresql/data"]

  join:
    image: citusdata/citus:13.2.0
    environment:
      PGPASSWORD: *password
    command:
      - psql
      - --dbname=postgresql://beadgrep@postgres/beadgrep
      - --command=SELECT citus_set_coordinator_host('postgres', 5432), citus_add_node('worker1', 5432), citus_add_node('worker2', 5432)
    depends_on:
      postgres: &healthy
        condition: service_healthy
      worker1: *healthy
      worker2: *healthy

  migrate:
    command: ["bead-vault", "db", "distribute"]
    depends_on:
      join:
        condition: service_completed_successfully

volumes:
  coordinator:
  worker1:
  worker2:

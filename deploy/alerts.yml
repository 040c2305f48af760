# Prometheus rules. Scrape /metrics with any token as the bearer.
groups:
  - name: bead-grep
    rules:
      - alert: BeadGrepDatabaseDown
        expr: min(beadgrep_database_up) == 0
        for: 2m
        annotations:
          summary: A server cannot reach the database. `bead-vault doctor` says why.
      - alert: BeadGrepDown
        expr: absent(beadgrep_database_up)
        for: 2m
        annotations:
          summary: No server answers a scrape, or the scraper's token has ended.
      - alert: BeadGrepVaultsFailing
        expr: max(beadgrep_vaults_failing) > 0
        for: 15m
        annotations:
          summary: A vault's syncs fail. `bead-vault status --check` says which, and why.
      - alert: BeadGrepVaultBehind
        expr: max(beadgrep_oldest_sync_seconds) > 7200
        for: 15m
        annotations:
          summary: A git URL has not been synced for two hours.
      - alert: BeadGrepSyncsPileUp
        expr: max(beadgrep_syncs_waiting) > 0
        for: 10m
        annotations:
          summary: Syncs have been waiting to begin for ten minutes.
      - alert: BeadGrepSyncsSlow
        expr: histogram_quantile(0.9, sum by (le) (rate(beadgrep_sync_seconds_bucket[30m]))) > 100
        for: 30m
        annotations:
          summary: One sync in ten takes over 100 seconds.
      - alert: BeadGrepCallsQueue
        expr: histogram_quantile(0.9, sum by (le) (rate(beadgrep_queue_wait_seconds_bucket[5m]))) > 1
        for: 10m
        annotations:
          summary: One call in ten waits over a second for its turn.
      - alert: BeadGrepPoolFull
        expr: sum(beadgrep_pool_waiting) > 0
        for: 5m
        annotations:
          summary: Calls wait for a connection. Raise BEAD_GREP_POOL_SIZE, or add a standby.
      - alert: BeadGrepErrors
        expr: sum(rate(beadgrep_requests_total{status=~"5.."}[5m])) / sum(rate(beadgrep_requests_total[5m])) > 0.02
        for: 10m
        annotations:
          summary: Over 2% of requests fail on the server's side.

# docs/cluster.md says what to do about each alert. alerts_test.yaml tests them.
groups:
  - name: umwelt
    rules:
      - alert: NoNodes
        expr: absent(up{job="umwelt"} == 1)
        for: 30s
        labels: {severity: page}
        annotations: {summary: No node answers}

      - alert: NodeDown
        expr: up{job="umwelt"} == 0
        for: 1m
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.instance }} is listed but does not answer"}

      - alert: ShardsUnreachable
        expr: max(umwelt_shards_unreachable) > 0
        for: 30s
        labels: {severity: page}
        annotations: {summary: "Players cannot reach {{ $value }} of the shards"}

      - alert: LeaseLapsed
        expr: umwelt_lease_lapsed == 1
        for: 15s
        labels: {severity: page}
        annotations: {summary: "{{ $labels.instance }} cannot reach the database, and has paused"}

      - alert: CommitsFailing
        expr: rate(umwelt_commit_retries_total[30s]) > 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.instance }} cannot commit"}

      - alert: StoreWentBack
        expr: sum(increase(umwelt_store_rollbacks_total[1h])) > 0
        labels: {severity: page}
        annotations: {summary: The database has lost commits that were acknowledged}

      - alert: PeersUnreachable
        expr: umwelt_peers_unreachable > 0
        for: 30s
        labels: {severity: page}
        annotations: {summary: "{{ $labels.instance }} cannot reach {{ $value }} of its peers"}

      - alert: NodesEvicted
        expr: sum(increase(umwelt_nodes_evicted_total[10m])) > 0
        labels: {severity: ticket}
        annotations: {summary: A node has lost its shards without draining}

      - alert: ShardsFailing
        expr: increase(umwelt_shard_failures_total[10m]) > 3
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.instance }} keeps discarding shards"}

      - alert: CommandsSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(umwelt_command_seconds_bucket[5m]))) > 0.5
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: The p99 command latency is over 0.5 s}

      - alert: BeatsShed
        expr: >
          rate(umwelt_beats_skipped_total[5m])
            / (rate(umwelt_beats_total[5m]) + rate(umwelt_beats_skipped_total[5m])) > 0.1
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.instance }} is overloaded, so its creatures think less often"}

      - alert: WorldFilesDiffer
        expr: umwelt_world_files_differ == 1
        for: 30m
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.instance }} has world files that differ from the cluster's"}

      - alert: RulesFailing
        expr: increase(umwelt_rule_faults_total[10m]) > 0
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.instance }} had a rule throw, or quarantined an entity"}

      - alert: LogLinesDropped
        expr: increase(umwelt_log_lines_dropped_total[10m]) > 0
        labels: {severity: ticket}
        annotations: {summary: "Nothing is reading the log of {{ $labels.instance }} fast enough"}

# promtool test rules alerts_test.yaml
# Each alert must stay quiet in normal operation, and fire on its fault.
rule_files: [alerts.yaml]
evaluation_interval: 5s

tests:
  - name: all nodes go, one after the other
    interval: 5s
    input_series:
      - {series: 'up{job="umwelt",instance="a"}', values: 1x12 stale}
      - {series: 'up{job="umwelt",instance="b"}', values: 1x24 0x24}
    alert_rule_test:
      - {alertname: NoNodes, eval_time: 2m}
      - alertname: NoNodes
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "No node answers"}

  - name: one node drains and goes, and another hangs
    interval: 5s
    input_series:
      - {series: 'up{job="umwelt",instance="a"}', values: 1x12 0x2 stale}
      - {series: 'up{job="umwelt",instance="b"}', values: 1x24 0x24}
    alert_rule_test:
      - {alertname: NodeDown, eval_time: 2m30s}
      - alertname: NodeDown
        eval_time: 3m30s
        exp_alerts:
          - exp_labels: {severity: ticket, job: umwelt, instance: b}
            exp_annotations: {summary: "b is listed but does not answer"}

  - name: a failover is no outage, but a minute is
    interval: 5s
    input_series:
      - {series: 'umwelt_shards_unreachable{instance="a"}', values: 0 3 3 0x10 2x12 0x12}
    alert_rule_test:
      - {alertname: ShardsUnreachable, eval_time: 15s}
      - alertname: ShardsUnreachable
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "Players cannot reach 2 of the shards"}
      - {alertname: ShardsUnreachable, eval_time: 3m}

  - name: the database restarts, and later goes away
    interval: 5s
    input_series:
      - {series: 'umwelt_lease_lapsed{instance="a"}', values: 0 1 1 0x10 1x12 0x12}
    alert_rule_test:
      - {alertname: LeaseLapsed, eval_time: 15s}
      - alertname: LeaseLapsed
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: page, instance: a}
            exp_annotations: {summary: "a cannot reach the database, and has paused"}
      - {alertname: LeaseLapsed, eval_time: 3m}

  - name: one retry, and later no end of them
    interval: 5s
    input_series:
      - {series: 'umwelt_commit_retries_total{instance="a"}', values: 0 1x24 1+5x24}
    alert_rule_test:
      - {alertname: CommitsFailing, eval_time: 1m}
      - alertname: CommitsFailing
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: page, instance: a}
            exp_annotations: {summary: "a cannot commit"}

  - name: a peer dies and is evicted, and later two are cut off
    interval: 5s
    input_series:
      - {series: 'umwelt_peers_unreachable{instance="a"}', values: 0 1 1 0x10 2x12}
    alert_rule_test:
      - {alertname: PeersUnreachable, eval_time: 15s}
      - alertname: PeersUnreachable
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: page, instance: a}
            exp_annotations: {summary: "a cannot reach 2 of its peers"}

  - name: one eviction
    interval: 1m
    input_series:
      - {series: 'umwelt_nodes_evicted_total{instance="a"}', values: 0x5 1x20}
      - {series: 'umwelt_nodes_evicted_total{instance="b"}', values: 0x25}
    alert_rule_test:
      - {alertname: NodesEvicted, eval_time: 4m}
      - alertname: NodesEvicted
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: "A node has lost its shards without draining"}
      - {alertname: NodesEvicted, eval_time: 20m}

  - name: a shard fails once on one node, and each minute on another
    interval: 1m
    input_series:
      - {series: 'umwelt_shard_failures_total{instance="a"}', values: 0 1x20}
      - {series: 'umwelt_shard_failures_total{instance="b"}', values: 0x5 0+1x15}
    alert_rule_test:
      - {alertname: ShardsFailing, eval_time: 5m}
      - alertname: ShardsFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: ticket, instance: b}
            exp_annotations: {summary: "b keeps discarding shards"}

  - name: a tenth of the commands turn slow
    interval: 1m
    input_series:
      - {series: 'umwelt_command_seconds_bucket{le="0.1"}', values: 0+100x10 1090+90x15}
      - {series: 'umwelt_command_seconds_bucket{le="1"}', values: 0+100x26}
      - {series: 'umwelt_command_seconds_bucket{le="+Inf"}', values: 0+100x26}
    alert_rule_test:
      - {alertname: CommandsSlow, eval_time: 10m}
      - alertname: CommandsSlow
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: "The p99 command latency is over 0.5 s"}

  - name: one node sheds a few beats, and another half
    interval: 1m
    input_series:
      - {series: 'umwelt_beats_total{instance="a"}', values: 0+99x20}
      - {series: 'umwelt_beats_skipped_total{instance="a"}', values: 0+1x20}
      - {series: 'umwelt_beats_total{instance="b"}', values: 0+50x20}
      - {series: 'umwelt_beats_skipped_total{instance="b"}', values: 0+50x20}
    alert_rule_test:
      - {alertname: BeatsShed, eval_time: 5m}
      - alertname: BeatsShed
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: ticket, instance: b}
            exp_annotations: {summary: "b is overloaded, so its creatures think less often"}

  - name: files differ for longer than an upgrade takes
    interval: 1m
    input_series:
      - {series: 'umwelt_world_files_differ{instance="a"}', values: 1x40}
      - {series: 'umwelt_world_files_differ{instance="b"}', values: 0x40}
    alert_rule_test:
      - {alertname: WorldFilesDiffer, eval_time: 10m}
      - alertname: WorldFilesDiffer
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: ticket, instance: a}
            exp_annotations: {summary: "a has world files that differ from the cluster's"}

  - name: a failover loses commits, and two nodes notice
    interval: 1m
    input_series:
      - {series: 'umwelt_store_rollbacks_total{instance="a"}', values: 0x5 1x80}
      - {series: 'umwelt_store_rollbacks_total{instance="b"}', values: 0x5 1x80}
    alert_rule_test:
      - {alertname: StoreWentBack, eval_time: 5m}
      - alertname: StoreWentBack
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "The database has lost commits that were acknowledged"}
      - {alertname: StoreWentBack, eval_time: 70m}

  - name: a rule fails on one node, and the other's log stalls
    interval: 1m
    input_series:
      - {series: 'umwelt_rule_faults_total{instance="a"}', values: 0x5 1x20}
      - {series: 'umwelt_rule_faults_total{instance="b"}', values: 0x25}
      - {series: 'umwelt_log_lines_dropped_total{instance="a"}', values: 0x25}
      - {series: 'umwelt_log_lines_dropped_total{instance="b"}', values: 0x5 40+40x20}
    alert_rule_test:
      - {alertname: RulesFailing, eval_time: 5m}
      - {alertname: LogLinesDropped, eval_time: 5m}
      - alertname: RulesFailing
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: ticket, instance: a}
            exp_annotations: {summary: "a had a rule throw, or quarantined an entity"}
      - alertname: LogLinesDropped
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: ticket, instance: b}
            exp_annotations: {summary: "Nothing is reading the log of b fast enough"}

global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yaml]

scrape_configs:
  # Docker's DNS lists the address of each running node.
  - job_name: umwelt
    dns_sd_configs:
      - {names: [node], type: A, port: 7703, refresh_interval: 2s}

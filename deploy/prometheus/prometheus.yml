# For compose.yml. Elsewhere, change the addresses and keep the jobs' names, which the rules and dashboards use.

global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

alerting:
  alertmanagers:
    - static_configs: [{targets: ["alertmanager:9093"]}]

scrape_configs:
  - job_name: riftwatch-monitor
    static_configs: [{targets: ["monitor:9464"]}]

  # Compose's DNS gives one address for each running replica.
  - job_name: riftwatch-worker
    dns_sd_configs: [{names: [worker], type: A, port: 9464}]

  - job_name: riftwatch-feed
    dns_sd_configs: [{names: [feed], type: A, port: 9464}]

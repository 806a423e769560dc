apiVersion: 1

providers:
  - name: Riftwatch
    folder: Riftwatch
    type: file
    disableDeletion: true
    allowUiUpdates: false
    options:
      path: /var/lib/grafana/dashboards

apiVersion: 1

datasources:
  - name: Prometheus
    uid: riftwatch-prometheus
    type: prometheus
    access: proxy
    url: http://prometheus:9090
    isDefault: true

  # Queries give only a path, which Infinity appends to `url`.
  - name: Riftwatch monitor
    uid: riftwatch-monitor
    type: yesoreyeram-infinity-datasource
    access: proxy
    url: http://monitor:9464
    jsonData:
      allowedHosts:
        - http://monitor:9464
